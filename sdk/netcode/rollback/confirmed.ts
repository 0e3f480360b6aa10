import type { Code } from "../../room/game.ts";
import { Room } from "../../room/room.ts";
import { hashOf } from "../../value/hash.ts";
import { bytesOf, concat } from "../../wire/bytes.ts";
import { Writer } from "../../wire/writer.ts";
import type { Telemetry } from "../authority/telemetry.ts";
import type { Listener, Welcome } from "../client.ts";
import type { Effects } from "./effects.ts";
import type { FrameLog } from "./framelog.ts";
import { causeOf } from "./mismatch.ts";
import {
  KEEP_SECONDS,
  MESSAGE_ASK,
  MESSAGE_HASH,
  MESSAGE_MISMATCH,
  type Mismatch,
  type PastEvent,
  type SnapshotHead,
} from "./rollback.ts";

/** How often the state is compared with the server's, in a second. */
const HASH_HZ = 4;

/** What the parts of a client share, from the welcome on. */
export interface Seat {
  readonly welcome: Welcome;
  readonly log: FrameLog;
  readonly effects: Effects;
  readonly telemetry: Telemetry;
  readonly listener: Listener;
  /** Adds a message to the reliable lane. */
  tell(message: Uint8Array): void;
}

/** The room that only the host's frames step. Its methods throw if the game cannot be run. */
export class ConfirmedRoom {
  readonly room: Room;
  /** Opens another room of the same match, with what the game's `init` leaves outside its state. */
  readonly open: () => Room;
  /** The last tick whose events were heard. */
  told = 0;
  /** Counts the times that the room has changed. */
  version = 0;
  readonly #seat: Seat;
  /** The number of the last snapshot that was loaded. */
  #loaded = 0;
  /** The states of the recent hashed ticks. */
  readonly #hashed = new Map<number, Uint8Array>();

  constructor(seat: Seat, code: Code, { seed, options }: SnapshotHead) {
    const header = { id: seat.welcome.room, code: seat.welcome.code, seed, options };
    this.#seat = seat;
    this.open = () => new Room(code, header);
    this.room = this.open();
  }

  /** Steps the room by the frames that it has not had. */
  step(): void {
    const { room } = this;
    const { log, effects } = this.#seat;
    for (let next = log.at(room.tick + 1); next && !next.halts; next = log.at(room.tick + 1)) {
      const tick = room.tick + 1;
      const { events, closed } = room.step(next.frame);
      if (room.tick !== tick) break; // it has closed
      this.version++;
      if (tick <= this.told) continue; // it has run before, from a state that was wrong
      this.told = tick;
      effects.confirm(tick, events);
      if (!closed && tick % Math.floor(room.config.tickHz / HASH_HZ) === 0) this.#sendHash();
    }
  }

  /** Puts the room to a snapshot. */
  load(head: SnapshotHead, events: readonly PastEvent[], snapshot: Uint8Array): void {
    const { log, telemetry, tell } = this.#seat;
    this.room.restore(snapshot);
    this.#hearPast(head.tick, events);
    if (head.mismatch) this.#describe(head.tick, snapshot);
    this.#loaded = head.number;
    this.#hashed.clear();
    this.told = Math.max(this.told, head.tick);
    this.version++;
    telemetry.snapshots++;
    if (head.tick < log.received && !log.at(head.tick + 1)) tell(Uint8Array.of(MESSAGE_ASK));
  }

  #sendHash(): void {
    const { tick, config } = this.room;
    const snapshot = this.room.snapshot();
    for (const old of this.#hashed.keys())
      if (old <= tick - (KEEP_SECONDS * config.tickHz) / 2) this.#hashed.delete(old);
    this.#hashed.set(tick, snapshot);
    const w = new Writer();
    w.low(MESSAGE_HASH, 8);
    w.uint(this.#loaded);
    w.long(tick);
    const hash = (hashOf(snapshot).match(/../g) ?? []).map((byte) => Number.parseInt(byte, 16));
    this.#seat.tell(concat(w.bytes(), hash.reverse()));
  }

  /** Hears the events of the ticks that a snapshot has passed over. */
  #hearPast(tick: number, events: readonly PastEvent[]): void {
    const { effects } = this.#seat;
    for (let from = 0, to = 1; to <= events.length; to++) {
      const at = events[from]?.tick ?? 0;
      if (events[to]?.tick === at) continue;
      if (at > this.told) effects.confirm(at, events.slice(from, to));
      from = to;
    }
    effects.confirm(tick, []);
  }

  /** Tells the server and the page how the own state of a tick differed from the server's. */
  #describe(tick: number, snapshot: Uint8Array): void {
    const { welcome, telemetry, listener, tell } = this.#seat;
    const data: Mismatch = { player: welcome.player, tick, ...causeOf(snapshot, this.#hashed.get(tick)) };
    tell(concat([MESSAGE_MISMATCH], bytesOf(JSON.stringify(data))));
    telemetry.mismatches++;
    listener.event({ type: "$mismatch", data, tick: 0 });
  }
}
