import type { Entity } from "../field/entity.ts";
import type { GameTypes } from "../field/game.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Controls } from "../netcode/authority/movement.ts";
import type { Play } from "../netcode/authority/play.ts";
import type { Launch } from "../netcode/authority/shots.ts";
import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { Request, SessionError } from "../seats/protocol.ts";
import type { Core, Status, StatusChange } from "../session/session.ts";
import { createWorld, type World, type WorldSpec } from "../sim/collide.ts";
import { Documents } from "./documents.ts";
import { Dispatcher, type Listener, type ListenOptions } from "./events.ts";
import { FrameClock } from "./frameclock.ts";
import type { Network } from "./network.ts";
import { mismatchWatcher, type PredictionStatus, statusOf } from "./predict.ts";
import { keep, type Room } from "./reload.ts";

/** With no frame for this long, listeners run as events arrive. */
const IDLE_AFTER = 1000;
/** Characters of a command's name that an error quotes. */
const MAX_QUOTED = 80;

export interface SendOptions {
  /** Those that the game will launch for the command, in order. They are drawn from the next frame on. */
  projectiles?: readonly Launch[];
}

/** The data of a `$refused` event: the server has dropped commands of this player's. */
export interface Refusal {
  message: string;
}

/** A seat in a room. It keeps its seat in the background, whether or not `frame` is called. */
export class Session<Game extends GameTypes = GameTypes> {
  /** The player's id. */
  readonly id: string;
  readonly room: Room;
  /** A spectator has no body, and sends neither inputs nor commands. */
  readonly spectator: boolean;
  /** The room's ticks in a second, and so the inputs that `frame` makes in one. */
  readonly tickHz: number;
  /** Read by each frame. A button held in any frame since the last input was made is set in the next. */
  input: Controls<Game>;

  readonly #core: Core;
  readonly #play: Play;
  readonly #documents: Documents;
  readonly #events = new Dispatcher();
  readonly #clock = new FrameClock();
  readonly #watchWorld: () => void;
  readonly #forget: () => void;
  readonly #closed: Promise<void>;
  #framedAt = performance.now();

  constructor(network: Network, play: Play, asked: Request) {
    const { core } = network;
    const { player, room, code, tickHz, spectator } = play.welcome;
    this.id = player;
    this.room = { id: room, code };
    this.tickHz = tickHz;
    this.spectator = spectator;
    this.input = play.schema.cleanInput({}) as Controls<Game>;
    this.#documents = new Documents(core);
    this.#core = core;
    this.#play = play;
    this.#watchWorld = mismatchWatcher(play);
    this.#forget = keep(network.addresses[0] ?? "", asked, core.request, this.room);
    play.replay();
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
    this.#watchWorld();
    const sent = core.playing() ? core.client.frame(this.#play, at, this.#clock.read(now, at), this.input) : 0;
    this.#dispatch(core.playing() ? this.viewTick : Infinity);
    return sent;
  }

  /** Everything to draw, good until the next frame. */
  entities(): Entity<Game>[] {
    return this.#play.drawn as Entity<Game>[];
  }

  /** The player's own body among the entities. */
  me(): Entity<Game> | undefined {
    return this.#play.me as Entity<Game> | undefined;
  }

  /**
   * Draws a projectile from the next frame on, and returns the id that the game's launch will get. Call it before the
   * frame that sends the firing input, once for each launch and in the same order.
   */
  predictProjectile(launch: Launch): string {
    return this.#play.predict(launch);
  }

  /**
   * Gives the game a command, exactly once and in order, after the inputs already made. It throws a `RangeError` for
   * what is not plain data, past 4 KiB, past 60 commands or 8 KiB in a second, and once the session has ended. It
   * returns the ids that the game's launches will get, one for each of `projectiles`.
   */
  send(name: string, data?: unknown, options?: SendOptions): string[] {
    try {
      if (!this.#core.playing()) throw new RangeError("the session has ended");
      return this.#core.client.send(this.#play, performance.now(), name, data, options?.projectiles ?? []);
    } catch (error) {
      throw new RangeError(`command "${String(name).slice(0, MAX_QUOTED)}" was refused: ${(error as Error).message}`);
    }
  }

  /**
   * Gives the session a world, in place of the server's from now on, and returns its hash. The own body is predicted
   * only while that equals the room's. It throws a `WorldError` that names the first bad value.
   */
  setWorld(world: WorldSpec): number {
    this.#play.copy.set(createWorld(world));
    this.#play.enterWorld();
    return this.world.hash;
  }

  /** Calls a listener with each event of a type, and returns its own undoing. */
  on(type: "$status", listener: Listener<StatusChange>, options?: ListenOptions<StatusChange>): () => void;
  on(type: "$players", listener: Listener<readonly Player[]>, options?: ListenOptions<readonly Player[]>): () => void;
  on(type: "$shared", listener: Listener<Game["shared"]>, options?: ListenOptions<Game["shared"]>): () => void;
  on(type: "$private", listener: Listener<Game["private"]>, options?: ListenOptions<Game["private"]>): () => void;
  on(type: "$refused", listener: Listener<Refusal>, options?: ListenOptions<Refusal>): () => void;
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

  /** The game's data for everyone, or `{}` while it has none. It is a new object after each change, as of a frame. */
  get shared(): Game["shared"] {
    return this.#documents.values.shared;
  }

  /** The game's data for this player alone, in the same way. */
  get private(): Game["private"] {
    return this.#documents.values.private;
  }

  /** The server's tick, as estimated at the last frame. */
  get tick(): number {
    return this.#play.timeline.present;
  }

  /** The tick at which the last frame drew other bodies. */
  get viewTick(): number {
    return this.#play.timeline.viewTick;
  }

  /** The one that the session was given, or else the room's. When `$restart` is heard, it is the new round's. */
  get world(): World {
    return this.#play.copy.world;
  }

  get prediction(): PredictionStatus {
    return statusOf(this.#play);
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
    this.#events.run(() => [...this.#documents.takeNews(), ...this.#core.takeEvents()], viewTick);
  }
}
