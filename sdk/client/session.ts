import type { Entity } from "../field/entity.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Play } from "../netcode/authority/play.ts";
import type { Launch } from "../netcode/authority/shots.ts";
import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { SessionError } from "../seats/protocol.ts";
import type { Core, Status, StatusChange } from "../session/session.ts";
import { cleanInput, type Input } from "../sim/input.ts";
import { Dispatcher, type Listener, type ListenOptions } from "./events.ts";
import { FrameClock } from "./frameclock.ts";
import type { Network } from "./network.ts";
import { keep, type Room } from "./reload.ts";

/** With no frame for this long, listeners run as events arrive. */
const IDLE_AFTER = 1000;
/** Characters of a command's name that an error quotes. */
const MAX_QUOTED = 80;

/** Whether the own body is predicted, and if not, why. */
export interface PredictionStatus {
  active: boolean;
  reason: "no_preset" | "no_body" | undefined;
}

/** A seat in a room. It keeps its seat in the background, whether or not `frame` is called. */
export class Session {
  /** The player's id. */
  readonly id: string;
  readonly room: Room;
  /** The room's ticks in a second, and so the inputs that `frame` makes in one. */
  readonly tickHz: number;
  /** Read by each frame. A button held in any frame since the last input was made is set in the next. */
  input: Input = cleanInput({});

  readonly #core: Core;
  readonly #play: Play;
  readonly #events = new Dispatcher();
  readonly #clock = new FrameClock();
  readonly #forget: () => void;
  readonly #closed: Promise<void>;
  #framedAt = performance.now();

  constructor(network: Network, play: Play) {
    const { core } = network;
    const { player, room, code, tickHz } = play.welcome;
    this.id = player;
    this.room = { id: room, code };
    this.tickHz = tickHz;
    this.#core = core;
    this.#play = play;
    this.#forget = keep(network.addresses[0] ?? "", core.request, this.room);
    core.client.draw(play, this.#framedAt, 0);
    this.#closed = new Promise((resolve) => {
      network.onChange = (): void => {
        const untilIdle = this.#framedAt + IDLE_AFTER - performance.now();
        if (core.ending) {
          network.onChange = (): void => {};
          this.#forget();
          resolve();
          // Nothing more will arrive, and there may be no more frames.
          if (untilIdle > 0) setTimeout(() => this.#dispatch(Infinity), untilIdle);
        }
        if (untilIdle <= 0) this.#dispatch(Infinity);
      };
    });
    network.onChange();
  }

  /**
   * Sends the inputs that are due, moves the picture on, and runs the listeners. It returns how many inputs it sent,
   * which is 0 once closed. `now` is normally the timestamp of requestAnimationFrame.
   */
  frame(now?: number): number {
    const core = this.#core;
    const at = performance.now();
    this.#framedAt = at;
    const sent = core.playing() ? core.client.frame(this.#play, at, this.#clock.read(now, at), this.input) : 0;
    this.#dispatch(core.playing() ? this.viewTick : Infinity);
    return sent;
  }

  /** Everything to draw, good until the next frame. */
  entities(): Entity[] {
    return this.#play.drawn;
  }

  /** The player's own body among the entities. */
  me(): Entity | undefined {
    return this.#play.me;
  }

  /**
   * Draws a projectile from the next frame on, and returns the id that the game's launch will get. Call it before the
   * frame that sends the firing input, once for each launch and in the same order.
   */
  predictProjectile(launch: Launch): string {
    return this.#play.shots.predict(launch, this.#play.own.sent + 1);
  }

  /**
   * Gives the game a command, exactly once and in order, after the inputs already made. It throws a `RangeError` for
   * what is not plain data, past 4 KiB, past 60 commands or 8 KiB in a second, and once the session has ended.
   */
  send(name: string, data?: unknown): void {
    try {
      if (!this.#core.playing()) throw new RangeError("the session has ended");
      this.#core.client.send(this.#play, performance.now(), name, data);
    } catch (error) {
      throw new RangeError(`command "${String(name).slice(0, MAX_QUOTED)}" was refused: ${(error as Error).message}`);
    }
  }

  /** Calls a listener with each event of a type, and returns its own undoing. */
  on(type: "$status", listener: Listener<StatusChange>, options?: ListenOptions<StatusChange>): () => void;
  on(type: "$players", listener: Listener<readonly Player[]>, options?: ListenOptions<readonly Player[]>): () => void;
  on<Data = unknown>(type: string, listener: Listener<Data>, options?: ListenOptions<Data>): () => void;
  on<Data>(type: string, listener: Listener<Data>, options?: ListenOptions<Data>): () => void {
    return this.#events.add(type, listener, options);
  }

  /** Gives the seat up, after the commands already sent. It resolves once closed, which takes two seconds at most. */
  leave(): Promise<void> {
    this.#forget();
    this.#core.leave(performance.now());
    return this.#closed;
  }

  /** The room's, in seat order. */
  get players(): readonly Player[] {
    return this.#core.client.players();
  }

  /** The server's tick, as estimated at the last frame. */
  get tick(): number {
    return this.#play.timeline.present;
  }

  /** The tick at which the last frame drew other bodies. */
  get viewTick(): number {
    return this.#play.timeline.viewTick;
  }

  get prediction(): PredictionStatus {
    const { own } = this.#play;
    if (own.active()) return { active: true, reason: undefined };
    return { active: false, reason: own.movement ? "no_body" : "no_preset" };
  }

  /** A copy of what has been measured and counted so far. */
  get telemetry(): Telemetry {
    return { ...this.#core.client.telemetry };
  }

  get status(): Status {
    return this.#core.status;
  }

  /** Why the session closed, once it has. */
  get error(): SessionError | undefined {
    return this.#core.ending;
  }

  #dispatch(viewTick: number): void {
    this.#events.run(() => this.#core.takeEvents(), viewTick);
  }
}
