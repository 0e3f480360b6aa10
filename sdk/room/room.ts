// The port of Go's package room, for rollback and offline play. It runs a module in the page's own engine, and gives the
// snapshots and the events that the server gives with that module in its sandbox. It has no clock or socket.

import type { Entity } from "../field/entity.ts";
import type { Schema } from "../field/schema.ts";
import type { FullConfig } from "../module/config.ts";
import type { Ctx } from "../module/ctx.ts";
import type { World } from "../sim/collide.ts";
import { type Difference, differences } from "../value/diff.ts";
import { hashOf } from "../value/hash.ts";
import { readMarked, readMessage } from "../value/revive.ts";
import { sameSchema } from "./config.ts";
import { contextOf } from "./ctx.ts";
import { isRestricted } from "./fields.ts";
import { type Frame, type Header, Outcome } from "./frame.ts";
import type { GameSource } from "./game.ts";
import { share } from "./mail.ts";
import type { Seat } from "./players.ts";
import { OF_ROOM, readSnapshot, writeSnapshot } from "./snapshot.ts";
import { type Log, Stage } from "./stage.ts";
import { State } from "./state.ts";
import { Ticker } from "./tick.ts";

/** One match of a game. */
export class Room {
  readonly #stage: Stage;
  readonly #ctx: Ctx;
  readonly #state: State;
  readonly #ticker: Ticker;

  /** Runs the module's top level, its `setup` and its `init`. It throws if one of them fails. */
  constructor(game: GameSource, header: Header = {}, log?: Log) {
    this.#stage = new Stage(game, header, log);
    this.#ctx = contextOf(this.#stage, header);
    this.#state = new State(this.#stage, this.#ctx);
    this.#ticker = new Ticker(this.#stage, this.#ctx, this.#state);
    this.#ticker.begin();
    share(this.#stage, this.#ctx);
    const [fault] = this.#stage.outcome.faults;
    if (fault) throw new Error(`fault in ${fault.hook} at tick 0: ${fault.message}`, { cause: fault.cause });
  }

  /** The last tick stepped. */
  get tick(): number {
    return this.#stage.tick;
  }

  /** The round's, with its defaults filled in. */
  get config(): Readonly<FullConfig> {
    return this.#stage.round.config;
  }

  get schema(): Schema {
    return this.#stage.round.schema;
  }

  get world(): World {
    return this.#stage.round.world;
  }

  /** That of the round's preset, or 0 without one. */
  get topSpeed(): number {
    return this.#stage.round.movement?.topSpeed ?? 0;
  }

  /** In seat order, and good until the next step. Each has their private data, encoded as `shared` is. */
  get players(): readonly Readonly<Seat>[] {
    return this.#stage.players.seats;
  }

  /** `ctx.shared`, encoded. It is the same object for as long as it has not changed. */
  get shared(): Uint8Array {
    return this.#stage.shared;
  }

  /** A copy of every entity, in the order of their spawn. A projectile is as it was launched. */
  entities(): Entity[] {
    const { schema } = this;
    return this.#stage.table.list().map((row) => schema.entityOf(row.id, row, row.numbers as unknown as number[]));
  }

  /** The id of the entity that a player's input moves. */
  bodyOf(player: string): string | undefined {
    return this.#stage.bodyOf(this.#stage.players.find(player))?.id;
  }

  /** Says what the room now keeps from some players, as Go's `CheckSync` does. */
  secret(): string | undefined {
    const holder = this.players.find((seat) => !isBlank(seat.private));
    if (holder) return `player ${holder.id} has private data`;
    const hidden = this.#stage.table.list().find(isRestricted);
    return hidden && `entity "${hidden.id}" has a visibleTo`;
  }

  /** Runs one tick. Once the room has closed, it does nothing more. */
  step(frame: Frame): Outcome {
    const stage = this.#stage;
    if (stage.outcome.closed) this.#rest(stage.outcome.faulted);
    else this.#ticker.step(frame);
    return stage.outcome;
  }

  /** Encodes the whole room. It throws, naming the field, if the state holds something that could not be restored. */
  snapshot(): Uint8Array {
    return writeSnapshot(this.#stage, this.#state);
  }

  /** A digest of the snapshot, as 16 hex digits. */
  hash(): string {
    return hashOf(this.snapshot());
  }

  /** Puts the room back to a snapshot of the same game. If it throws, the room is as it was. */
  restore(snapshot: Uint8Array): void {
    try {
      readSnapshot(this.#stage, this.#state, snapshot);
    } catch (cause) {
      throw new Error(`restore: ${(cause as Error).message}`, { cause });
    }
    this.#rest(false);
    share(this.#stage, this.#ctx);
  }

  /** Restores it to where another room of the same game now is, and encodes nothing. If it throws, it is as it was. */
  copyFrom(other: Room): void {
    const [stage, theirs] = [this.#stage, other.#stage];
    if (!sameSchema(stage.round, theirs.round)) throw new Error("copy: its fields or axes are not this room's");
    if (other === this) return;
    try {
      this.#state.copyFrom(other.#state);
    } catch (error) {
      other.snapshot(); // which names the field
      throw error;
    }
    for (const name of OF_ROOM) (stage as Record<typeof name, unknown>)[name] = theirs[name];
    stage.round = theirs.round;
    stage.shared = theirs.shared;
    stage.random.words.set(theirs.random.words);
    stage.players.seats = theirs.players.seats.map((seat) => seat.copy());
    stage.table.copyFrom(theirs.table);
    this.#rest(false);
  }

  /** Leaves the room between two ticks, with nothing put off. */
  #rest(faulted: boolean): void {
    const stage = this.#stage;
    stage.next = undefined;
    stage.outcome = new Outcome(stage.tick);
    stage.outcome.closed = stage.closing !== "" && stage.tick > 0;
    stage.outcome.faulted = faulted;
  }
}

/** It is for private data that a script has only looked at. */
function isBlank(encoded: Uint8Array): boolean {
  const data = readMessage(encoded) ?? {};
  return Object.getPrototypeOf(data) === Object.prototype && Object.keys(data).length === 0;
}

/** Compares two snapshots field by field. */
export function diff(a: Uint8Array, b: Uint8Array): Difference[] {
  return differences(readMarked(a), readMarked(b));
}
