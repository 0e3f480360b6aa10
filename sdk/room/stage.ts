// All that a room holds. The files beside this one work on it.

import { Writer } from "../value/write.ts";
import { NO_BYTES } from "../wire/bytes.ts";
import type { Round } from "./config.ts";
import { type Header, Outcome } from "./frame.ts";
import { Game, type GameSource } from "./game.ts";
import { Handles } from "./handles.ts";
import { NO_STRIKES, Players, type Seat } from "./players.ts";
import { Stream } from "./random.ts";
import { refuse } from "./refuse.ts";
import { type Row, Table } from "./table.ts";

/** Hears a script's `console.log`, on confirmed ticks only. */
export type Log = (...values: unknown[]) => void;

export class Stage {
  // What a snapshot holds, with the script's own state.
  tick = 0;
  /** The tick before the round's first. */
  startedAt = 0;
  round: Round;
  readonly random: Stream;
  locked = false;
  metadata = NO_BYTES;
  reports = 0;
  faults = NO_STRIKES;
  /** What players are told, once the room is to close. */
  closing = "";
  readonly players = new Players(this);
  readonly table: Table;

  readonly game: Game;
  readonly handles: Handles;
  readonly messages = new Writer();
  /** `ctx.shared` as last accepted. */
  shared = NO_BYTES;

  // The tick that is being stepped.
  outcome = new Outcome(0);
  confirmed = true;
  launches = 0;
  /** Of the events for everyone. */
  toldEvents = 0;
  toldBytes = 0;
  /** The round that begins at its end. */
  next: Round | undefined = undefined;

  // The hook that is running.
  /** Numbers it. It is 0 while none is. */
  run = 0;
  initing = false;
  admitting = false;
  /** Whom it runs for, and who is to blame for its fault. */
  acting: Seat | undefined = undefined;
  /** In `onInput` and `onCommand`: the number of that input or command, and its launches so far. */
  readonly shot = { fired: false, command: false, number: 0, index: 0 };
  /** `ctx.players`, once it has asked. */
  seated: unknown[] | undefined = undefined;

  readonly log: Log;

  constructor(source: GameSource, header: Header, log: Log | undefined) {
    this.random = new Stream(BigInt(header.seed ?? 0));
    this.log = (...values) => void (this.confirmed && log?.(...values));
    this.game = new Game(source, {
      log: this.log,
      random: () => this.within("Math.random").random.next(),
      now: () => (this.run === 0 ? 0 : Math.floor((this.tick * 1000) / this.round.config.tickHz)),
    });
    this.round = this.game.setUp(header.options ?? NO_BYTES);
    this.table = new Table(this.round.schema.fields.length);
    this.handles = new Handles(this.table, this.round.schema, this);
  }

  /** Refuses a call from outside a hook. */
  within(call: string): this {
    if (this.run === 0) throw new TypeError(`${call} needs a room, so it works only in hooks that are given ctx`);
    return this;
  }

  checkWritable(call: string): void {
    if (this.admitting) refuse(`${call}: onAdmit changes nothing; do this in onJoin`);
  }

  /** The entity that a player's input moves. */
  bodyOf(seat: Seat | undefined): Row | undefined {
    if (!seat) return undefined;
    const chosen = seat.body === "" ? undefined : this.table.find(seat.body);
    return chosen?.t0 === 0 ? chosen : this.table.ownedBy(seat.id);
  }

  /** How long a projectile has flown at a tick. */
  secondsOf(row: Row, tick: number = this.tick): number {
    return (tick - row.t0) / this.round.config.tickHz;
  }

  close(message: string): void {
    this.closing ||= message;
  }
}
