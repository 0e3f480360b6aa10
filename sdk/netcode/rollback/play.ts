import { Clock } from "../../link/clock.ts";
import type { Code } from "../../room/game.ts";
import type { Input } from "../../sim/input.ts";
import { NO_BYTES } from "../../wire/bytes.ts";
import { Reader } from "../../wire/reader.ts";
import { MESSAGE_LEAVE } from "../authority/authority.ts";
import { LONGEST_FRAME } from "../authority/pace.ts";
import type { Telemetry } from "../authority/telemetry.ts";
import { fail, type Listener, type Welcome } from "../client.ts";
import { ConfirmedRoom, type Seat } from "./confirmed.ts";
import { Effects } from "./effects.ts";
import { FrameLog } from "./framelog.ts";
import { Pace } from "./pace.ts";
import { readDown, readHead, readPast, readSealed, type Sealed } from "./packets.ts";
import { Prediction } from "./prediction.ts";
import { KEEP_SECONDS, MESSAGE_FRAME, MESSAGE_PIECE, MESSAGE_SNAPSHOT, type SnapshotHead } from "./rollback.ts";
import { Uplink } from "./uplink.ts";

/** How many seconds of frames may wait for a snapshot. */
const MAX_WAIT_SECONDS = 60;

/** Both of a client's rooms. */
export interface Rooms {
  confirmed: ConfirmedRoom;
  prediction: Prediction;
}

/** The part of a client that begins with the welcome. What reads the host's words throws if it cannot. */
export class Play implements Seat {
  readonly welcome: Welcome;
  readonly telemetry: Telemetry;
  readonly listener: Listener;
  readonly tell: Seat["tell"];
  readonly log: FrameLog;
  readonly effects: Effects;
  readonly uplink: Uplink;
  /** From the first snapshot on. */
  rooms: Rooms | undefined;
  /** The host's newest tick. */
  heard = 0;
  /** The snapshot that is arriving. */
  incoming: { head: SnapshotHead; pieces: Uint8Array[]; size: number } | undefined;

  readonly #code: Code;
  readonly #pace: Pace;
  readonly #arrival: Clock;
  /** The worst that the host has said of the inputs since the last frame. */
  #report: { input: number; early: number } | undefined;
  #released = false;

  constructor(welcome: Welcome, code: Code, telemetry: Telemetry, listener: Listener, tell: Seat["tell"]) {
    this.welcome = welcome;
    this.telemetry = telemetry;
    this.listener = listener;
    this.tell = tell;
    this.log = new FrameLog(welcome);
    this.effects = new Effects(welcome.player, telemetry, (news) => listener.event(news));
    this.uplink = new Uplink(this);
    this.#code = code;
    this.#pace = new Pace(welcome.tickHz);
    this.#arrival = new Clock(welcome.tickHz);
  }

  /** Takes a sync payload, and says whether it could be used. */
  takeSync(payload: Uint8Array, now: number): boolean {
    if (this.log.received === 0) return false; // the first snapshot's head is still on its way
    const down = readDown(payload, this.heard);
    if (!down) {
      this.telemetry.badPackets++;
      return false;
    }
    const { tick, early, frames } = down;
    if (tick > this.heard) {
      this.heard = tick;
      this.#arrival.observe(now, tick);
    }
    if (early !== undefined) {
      if (early < (this.#report?.early ?? Infinity)) this.#report = { input: tick + early, early };
      this.uplink.hostHas(tick + early - 2); // it may have been measured two ticks ago
    }
    this.#takeFrames(frames);
    return true;
  }

  takeMessage(kind: number | undefined, body: Uint8Array): void {
    const { log } = this;
    if (kind === MESSAGE_SNAPSHOT) {
      const head = readHead(body);
      this.incoming = { head, pieces: [], size: 0 };
      this.heard = Math.max(this.heard, head.tick);
      if (head.tick > log.received) log.skipTo(head.tick, head.commands);
      this.#takeFrames([]);
    } else if (kind === MESSAGE_PIECE) {
      this.#takePiece(body);
    } else if (kind === MESSAGE_FRAME) {
      const r = new Reader(body);
      const sealed = readSealed(r, r.long());
      if (!r.done() || log.received === 0) fail("a bad frame");
      this.#takeFrames([sealed]);
    } // any other kind is a later release's
  }

  /** The next packet's. Before a snapshot has begun there is nothing to say. */
  payload(withInputs: boolean): Uint8Array {
    if (this.log.received === 0) return NO_BYTES;
    return this.uplink.payload(withInputs, this.heard, this.rooms?.confirmed.told ?? 0);
  }

  /** Moves the clock on, makes the inputs that are due, and returns how many. */
  makeInputs({ confirmed }: Rooms, elapsed: number, roundTrip: number, controls: Partial<Input>): number {
    const [pace, { heard, welcome }] = [this.#pace, this];
    // After a longer gap the page was hidden, and the clock finds its lead again by the newest tick heard.
    pace.advance(elapsed > LONGEST_FRAME ? 0 : elapsed, welcome.spectator ? 0 : roundTrip, heard);
    // Besides the host's word, the picture must stay ahead of the confirmed room. That is all that paces a spectator.
    const report = welcome.spectator ? { input: Math.floor(pace.clock), early: Infinity } : this.#report;
    const ahead = Math.floor(pace.clock) - this.#inputDelay(confirmed) - heard - 1;
    if (report) pace.steer(report.input, Math.min(report.early, ahead), heard);
    this.#report = undefined;
    if (welcome.spectator) return 0;
    const made = this.uplink.makeInputs(confirmed.room.schema.cleanInput(controls), pace.clock, heard, confirmed.told);
    this.telemetry.inputsSent += made;
    return made;
  }

  draw({ confirmed, prediction }: Rooms, elapsed: number): void {
    this.telemetry.frames++;
    this.telemetry.jitterMs = this.#arrival.jitter;
    this.#run(() => {
      if (prediction.off) prediction.showConfirmed();
      else prediction.advance(this.#pace.clock - this.#inputDelay(confirmed), elapsed, this.#pace);
    });
  }

  /** Withdraws every guess, and leaves the confirmed room as the last picture. */
  release(): void {
    if (this.#released) return;
    this.#released = true;
    this.effects.undoUpTo(Infinity);
    if (!this.rooms) return;
    this.rooms.prediction.off = true;
    this.rooms.prediction.showConfirmed();
  }

  #inputDelay({ room }: ConfirmedRoom): number {
    return this.welcome.spectator ? 0 : room.config.rollback.inputDelay;
  }

  /** Decodes the frames that are now in sequence, and steps the confirmed room by them. */
  #takeFrames(arrived: readonly Sealed[]): void {
    const { log, uplink, telemetry, rooms } = this;
    const { tickHz } = this.welcome;
    for (const sealed of arrived) log.offer(sealed);
    while (log.next()) {
      telemetry.states++;
      if (uplink.inputAt(log.received)) telemetry.inputsApplied++;
    }
    this.#run(() => rooms?.confirmed.step());
    const waiting = log.received - Math.min(rooms?.confirmed.told ?? 0, this.incoming?.head.tick ?? Infinity);
    log.keep(Math.min(Math.max(waiting, KEEP_SECONDS * tickHz), MAX_WAIT_SECONDS * tickHz));
    uplink.settle();
  }

  #takePiece(piece: Uint8Array): void {
    const { incoming } = this;
    if (!incoming || incoming.size + piece.length > incoming.head.size) fail("a piece of no snapshot");
    const { head, pieces } = incoming;
    pieces.push(piece);
    incoming.size += piece.length;
    if (incoming.size < head.size) return;
    const snapshot = new Uint8Array(head.size);
    let at = 0;
    for (const part of pieces) {
      snapshot.set(part, at);
      at += part.length;
    }
    this.incoming = undefined;
    const events = readPast(snapshot.subarray(0, head.past));
    this.#run(() => {
      const confirmed = this.rooms?.confirmed ?? new ConfirmedRoom(this, this.#code, head);
      confirmed.load(head, events, snapshot.subarray(head.past));
      this.rooms ??= { confirmed, prediction: new Prediction(this, confirmed, this.uplink) };
    });
    this.#takeFrames([]);
  }

  /** Runs the game, unless the session has closed. If that fails, it gives the seat up. */
  #run(game: () => void): void {
    try {
      if (!this.#released) game();
    } catch (error) {
      this.tell(Uint8Array.of(MESSAGE_LEAVE));
      this.listener.ended({
        code: "fault",
        message: `this client cannot run the room's game: ${(error as Error).message}`,
      });
    }
  }
}
