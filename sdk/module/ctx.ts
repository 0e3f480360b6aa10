import type { FixedMath } from "../sim/fixed.ts";
import type { FullConfig } from "./config.ts";
import type { Entities } from "./entities.ts";
import type { Projectiles, Rewind, RoomWorld } from "./shots.ts";
import type { Declared, RoomTypes } from "./types.ts";

/** Why a player left: by choice, by a lost connection, by signing in elsewhere, by a kick, or with the room's end. */
export type LeaveReason = "left" | "dropped" | "superseded" | "revoked" | "closing";

/** Someone who holds a seat. State keeps their id instead. */
export interface Player<Game extends RoomTypes = RoomTypes> {
  /** Never reused in a room. */
  readonly id: string;
  /** The lowest number from 1 that was free when they joined. */
  readonly seat: number;
  /** The same for one account in every room. */
  readonly uid: string;
  readonly guest: boolean;
  /** Their own text. Show it as text. */
  readonly name: string;
  /** Their connection is silent or gone, and the seat is held for them. */
  readonly away: boolean;
  /** What the studio's backend said of them when they signed in. */
  readonly data: Readonly<Record<string, unknown>>;
  /** Only ever true in `onAdmit`. */
  readonly spectator: boolean;
  /** A whole number, and 0 for none. */
  team: number;
  /** The id of the entity that their input moves and their client predicts. Empty is the first that they own. */
  body: string;
  /** The id of the entity that the view radius lies around. Empty is their body. */
  viewpoint: string;
  /** Makes their inputs' stick, axes and buttons read 0, in their prediction too. */
  frozen: boolean;
  /** Plain data that only they are sent, as changes, in up to 64 KiB. It starts as `{}`. */
  private: Declared<Game, "private">;
}

/** Who hears an event: a player, a list of them, or a team. */
export type Audience<Game extends RoomTypes = RoomTypes> =
  string | Player<Game> | readonly (string | Player<Game>)[] | { team: number };

/** A hook's access to its room. */
export interface Ctx<Game extends RoomTypes = RoomTypes> {
  /** The tick being stepped, from 1. It is 0 in the first `init`, and never goes back. */
  readonly tick: number;
  /** Ticks since the room opened or last restarted. */
  readonly frame: number;
  /** This run of the tick is final. Only a client's guesses under rollback are not. */
  readonly confirmed: boolean;
  /** A tick's length in seconds. */
  readonly dt: number;
  readonly room: { readonly id: string; readonly code: string };
  /** The round's, as `setup` left it, with the preset's parameters too. Each read makes a copy, so keep it for the hook. */
  readonly config: Readonly<FullConfig<Game>>;
  /** The round's options, or `{}`. They come from the client that made the room, so check them in `setup`. */
  readonly options: Readonly<Declared<Game, "options">>;
  /**
   * All that the game remembers, as plain data: numbers, strings, booleans, and arrays, objects, typed arrays, maps and
   * sets of them. It starts each round as `{}`, so fill it in `init`. A variable outside it is lost in a restore.
   */
  state: Declared<Game, "state">;
  /** State that everyone is sent, as changes, in up to 64 KiB. It starts each round as `{}`. */
  shared: Declared<Game, "shared">;
  /** In seat order. The array is this hook's own, so it may be sorted. */
  readonly players: Player<Game>[];
  readonly entities: Entities<Game>;
  readonly projectiles: Projectiles<Game>;
  readonly rewind: Rewind<Game>;
  readonly world: RoomWorld;
  /** Fixed-point maths on integers, at the round's `config.fixedScale`. */
  readonly math: FixedMath;

  player(id: string): Player<Game> | undefined;
  /** A team's players, in seat order. */
  team(team: number): Player<Game>[];
  /** The next number of the room's seeded stream, from 0 up to but not including 1. So is `Math.random()`. */
  random(): number;
  /** The next random number, from `low` up to but not including `high`. */
  between(low: number, high: number): number;
  /** Writes a line to the server's log, as `console.log` does. */
  log(...values: unknown[]): void;
  /** Tells players something, once and in order. Past 256 events or 64 KiB in a tick it throws a `RangeError`. */
  emit<Type extends keyof Declared<Game, "events"> & string>(
    type: Type,
    data?: Declared<Game, "events">[Type],
    to?: Audience<Game>,
  ): void;
  /**
   * `emit` to everyone, for what a page shows or plays. Under rollback the source, such as an entity's id, keeps one
   * source's effect from being taken for another's.
   */
  effect<Type extends keyof Declared<Game, "events"> & string>(
    source: string,
    type: Type,
    data?: Declared<Game, "events">[Type],
  ): void;
  /** Removes a player at the end of the tick, after its events. */
  kick(player: string | Player<Game>): void;
  /** Ends the room at the end of the tick, after its events. */
  close(): void;
  /** Keeps new players out, or lets them in again. */
  lock(on: boolean): void;
  /** Describes the room to those who look for one, in up to 4 KiB of plain data. */
  setMetadata(data: unknown): void;
  /** Sends up to 64 KiB of plain data to the studio's backend, such as a match's result. */
  report(name: string, data?: unknown): void;
  /**
   * Begins another round at the end of the tick: state is emptied, every entity goes, and `init` and each `onJoin` run
   * again. Connections, seats and teams stay. Without options, it keeps those that it has.
   */
  restart(options?: Declared<Game, "options">): void;
}
