import type { Entity } from "../field/entity.ts";
import type { GameTypes } from "../field/game.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Controls } from "../netcode/authority/movement.ts";
import type { Launch } from "../netcode/authority/shots.ts";
import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { Mismatch } from "../netcode/rollback/rollback.ts";
import type { SessionError } from "../seats/protocol.ts";
import type { Status, StatusChange } from "../session/session.ts";
import { createWorld, type World, type WorldSpec } from "../sim/collide.ts";
import { Dispatcher, type Listener, type ListenOptions } from "./events.ts";
import { FrameClock } from "./frameclock.ts";
import type { Confirmed, Model, Seat, Sync } from "./model.ts";
import type { PredictionStatus } from "./predict.ts";
import type { Room } from "./reload.ts";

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
  /** The room's model. Offline it is "rollback". */
  readonly sync: Sync;
  /** A spectator has no body, and sends neither inputs nor commands. */
  readonly spectator: boolean;
  /** The room's ticks in a second, and so the inputs that `frame` makes in one. */
  readonly tickHz: number;
  /** Read by each frame. A button held in any frame since the last input was made is set in the next. */
  input: Controls<Game>;

  readonly #seat: Seat;
  readonly #model: Model;
  readonly #events = new Dispatcher();
  readonly #clock = new FrameClock();
  readonly #closed: Promise<void>;
  #framedAt = performance.now();

  constructor(seat: Seat, model: Model) {
    this.id = seat.id;
    this.room = seat.room;
    this.sync = model.sync;
    this.tickHz = seat.tickHz;
    this.spectator = seat.spectator;
    this.input = model.schema.cleanInput({}) as Controls<Game>;
    this.#seat = seat;
    this.#model = model;
    this.#closed = new Promise((resolve) => {
      const onChange = (): void => {
        const untilIdle = this.#framedAt + IDLE_AFTER - performance.now();
        if (seat.error) {
          seat.watch(() => {});
          resolve();
          // Nothing more will arrive, and there may be no more frames.
          if (untilIdle > 0) setTimeout(() => this.#dispatch(Infinity), untilIdle);
        }
        if (untilIdle <= 0) this.#dispatch(Infinity);
      };
      seat.watch(onChange);
      onChange();
    });
  }

  /**
   * Sends the inputs that are due, moves the picture on, and runs the listeners. It returns how many inputs it sent,
   * which is 0 once closed. `now` is normally the timestamp of requestAnimationFrame.
   */
  frame(now?: number): number {
    const at = performance.now();
    this.#framedAt = at;
    const sent = this.#seat.playing() ? this.#model.frame(at, this.#clock.read(now, at), this.input) : 0;
    this.#dispatch(this.#seat.playing() ? this.viewTick : Infinity);
    return sent;
  }

  /** Everything to draw, good until the next frame. */
  entities(): Entity<Game>[] {
    return this.#model.entities() as Entity<Game>[];
  }

  /** The player's own body among the entities. */
  me(): Entity<Game> | undefined {
    return this.#model.me() as Entity<Game> | undefined;
  }

  /**
   * Draws a projectile from the next frame on, and returns the id that the game's launch will get. Call it before the
   * frame that sends the firing input, once for each launch and in the same order.
   */
  predictProjectile(launch: Launch): string {
    return this.#model.predictProjectile(launch);
  }

  /**
   * Gives the game a command, exactly once and in order, after the inputs already made. It throws a `RangeError` for
   * what is not plain data, past 4 KiB, past 60 commands or 8 KiB in a second, and once the session has ended. It
   * returns the ids that the game's launches will get, one for each of `projectiles`.
   */
  send(name: string, data?: unknown, options?: SendOptions): string[] {
    try {
      if (!this.#seat.playing()) throw new RangeError("the session has ended");
      return this.#model.send(name, data, options?.projectiles ?? []);
    } catch (error) {
      throw new RangeError(`command "${String(name).slice(0, MAX_QUOTED)}" was refused: ${(error as Error).message}`);
    }
  }

  /**
   * Gives the session a world, in place of the server's from now on, and returns its hash. The own body is predicted
   * only while that equals the room's. It throws a `WorldError` that names the first bad value.
   */
  setWorld(world: WorldSpec): number {
    this.#model.setWorld(createWorld(world));
    return this.world.hash;
  }

  /** Calls a listener with each event of a type, and returns its own undoing. */
  on(type: "$status", listener: Listener<StatusChange>, options?: ListenOptions<StatusChange>): () => void;
  on(type: "$players", listener: Listener<readonly Player[]>, options?: ListenOptions<readonly Player[]>): () => void;
  on(type: "$shared", listener: Listener<Game["shared"]>, options?: ListenOptions<Game["shared"]>): () => void;
  on(type: "$private", listener: Listener<Game["private"]>, options?: ListenOptions<Game["private"]>): () => void;
  on(type: "$refused", listener: Listener<Refusal>, options?: ListenOptions<Refusal>): () => void;
  on(type: "$mismatch", listener: Listener<Mismatch>, options?: ListenOptions<Mismatch>): () => void;
  on<Type extends keyof Game["events"] & string>(
    type: Type,
    listener: Listener<Game["events"][Type]>,
    options?: ListenOptions<Game["events"][Type]>,
  ): () => void;
  on<Data = unknown>(type: string, listener: Listener<Data>, options?: ListenOptions<Data>): () => void;
  on<Data>(type: string, listener: Listener<Data>, options?: ListenOptions<Data>): () => void {
    return this.#events.add(type, listener, options);
  }

  /** Gives the seat up, after the commands already sent. It resolves once closed, which takes two seconds at most. */
  leave(): Promise<void> {
    this.#seat.leave();
    return this.#closed;
  }

  /** The room's, in seat order. */
  get players(): readonly Player[] {
    return this.#model.players;
  }

  /** The game's data for everyone, or `{}` while it has none. It is a new object after each change, as of a frame. */
  get shared(): Game["shared"] {
    return this.#model.documents.shared;
  }

  /** The game's data for this player alone, in the same way. */
  get private(): Game["private"] {
    return this.#model.documents.private;
  }

  /** The server's tick, as estimated at the last frame. Under rollback it is the predicted one. */
  get tick(): number {
    return this.#model.tick;
  }

  /** The tick at which the last frame drew other bodies. */
  get viewTick(): number {
    return this.#model.viewTick;
  }

  /** What will not be taken back. Without rollback, that is all. */
  get confirmed(): Confirmed<Game> {
    return this.#model.confirmed as Confirmed<Game>;
  }

  /** The one that the session was given, or else the room's. When `$restart` is heard, it is the new round's. */
  get world(): World {
    return this.#model.world;
  }

  get prediction(): PredictionStatus {
    return this.#model.prediction;
  }

  /** A copy of what has been measured and counted so far. */
  get telemetry(): Telemetry {
    return { ...this.#seat.telemetry };
  }

  get status(): Status {
    return this.#seat.status;
  }

  /** Why the session closed, once it has. */
  get error(): SessionError | undefined {
    return this.#seat.error;
  }

  #dispatch(viewTick: number): void {
    this.#events.run(() => this.#model.takeNews(), viewTick);
  }
}

/** Tells the development overlay of a session that is about to be handed to the page. */
export function announced<Game extends GameTypes>(session: Session<Game>): Session<Game> {
  globalThis.dispatchEvent?.(new CustomEvent("sametick:session", { detail: session }));
  return session;
}
