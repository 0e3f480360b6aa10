// The reliability layer over any datagram pipe. The sync lane is never resent, and its sender hears each packet's
// fate; the reliable lane is ordered and exactly-once. A link has no clock or socket.

import { appendLow, concat } from "../wire/bytes.ts";
import { expand } from "../wire/reader.ts";
import { RoundTrip, Seen } from "./acks.ts";
import { Budget, PACKET_COST } from "./budget.ts";
import {
  ACK_WINDOW,
  BITMAP_SIZE,
  COUNTER_BITS,
  COUNTER_SIZE,
  FLAGS_AT,
  FULL_BITMAP,
  HAS_BITMAP,
  HAS_SEGMENTS,
  HOLD_MASK,
  HOLD_UNIT,
  MAX_PACKET,
  type Packet,
  parsePacket,
} from "./packet.ts";
import { Inbox, type LinkError, Outbox, type Segment } from "./reliable.ts";

/** Unanswered packets that are remembered. */
const MAX_FLIGHT = 512;
/** The longest that a link stays quiet. */
const HEARTBEAT = 500;
/** How long one loss makes a lossless pipe count as lossy. */
const LOSS_MEMORY = 10_000;
/** What one packet counts for in the measure of loss. */
const LOSS_WEIGHT = 1 / 128;
/** A peer that is not sending holds an ack for more than this many periods, and at most one more. */
const HELD_PERIODS = 2;
/** Covers the peer's timers. */
const ACK_SLACK = 20;

/** The layer above a link. */
export interface Handler {
  /** The next message of the reliable lane. */
  message(message: Uint8Array): void;
  /** A sync payload. If it cannot be used, false leaves its packet unacknowledged, so that it counts as lost. */
  sync(payload: Uint8Array, now: number): boolean;
  /** Tells, once, what became of a packet that was sent. One given up for lost may still arrive. */
  fate(packet: number, delivered: boolean): void;
}

interface Options {
  /** How often the two ends send and read while all is well. */
  period: number;
  /** The longest reliable message that is accepted, in bytes. */
  maxMessage: number;
  /** Where both ends begin every counter. */
  start: number;
}

interface SentPacket {
  number: number;
  at: number;
  size: number;
  segments: readonly Segment[];
  /** Its fate has gone to the handler. */
  told: boolean;
  delivered: boolean;
}

/** One end. */
export class Link {
  period: number;
  /** Whether the pipe loses packets as a matter of course. */
  lossyPipe = false;
  /** The recent share of sent packets that never arrived. */
  loss = 0;
  /** The number of the last packet. */
  sent: number;
  readonly trip = new RoundTrip();

  readonly #handler: Handler;
  #flight: SentPacket[] = [];
  #lastSent = -Infinity;
  #lossAt = -Infinity;
  readonly #seen: Seen;
  #heardAt: number;
  /** Packets accepted since the last one sent. */
  #unacked = 0;
  #owesAck = false;
  readonly #out: Outbox;
  readonly #in: Inbox;
  #budget: Budget;

  /** The peer counts as heard just now. A caller that paces its sync payloads keeps the budget. */
  constructor(now: number, handler: Handler, { period, maxMessage, start }: Options, budget: Budget = new Budget(now)) {
    this.period = period;
    this.sent = start;
    this.#handler = handler;
    this.#seen = new Seen(start, now - HEARTBEAT);
    this.#heardAt = now;
    this.#out = new Outbox(start);
    this.#in = new Inbox(start, maxMessage);
    this.#budget = budget;
  }

  /** Says that the link now runs over another pipe, on which nothing is in flight. */
  reconnect(now: number): void {
    for (const packet of this.#flight) this.#settle(packet, false);
    this.#flight = [];
    this.#lastSent = -Infinity;
    this.#heardAt = now;
    this.#budget = new Budget(now);
  }

  /** Says whether it pays to repeat what matters before a loss is known. */
  lossy(now: number): boolean {
    return this.lossyPipe || now - this.#lossAt < LOSS_MEMORY;
  }

  /**
   * Has the next packet carry the oldest few bytes of the reliable lane that are not acknowledged, so that a loss
   * delays them by a packet and not by a timeout.
   */
  repeat(): void {
    this.#out.repeat();
  }

  /** How long the peer has not been heard. */
  silence(now: number): number {
    return now - this.#heardAt;
  }

  /** Adds a message to the reliable lane. The caller bounds the backlog. */
  queue(message: Uint8Array): void {
    this.#out.queue(message);
  }

  /** The bytes of the reliable lane that are not acknowledged. */
  backlog(): number {
    return this.#out.backlog;
  }

  /** Says whether a packet should go even without a sync payload: for the reliable lane, as an ack or a heartbeat. */
  due(now: number): boolean {
    this.#expire(now);
    const quiet = now - this.#lastSent;
    if (quiet >= HEARTBEAT) return true;
    if (this.#owesAck && (quiet > HELD_PERIODS * this.period || this.#unacked >= ACK_WINDOW / 2)) return true;
    if (!this.#out.ready()) return false;
    if (this.#budget.available(now) > 0) return true;
    this.#budget.limited = true;
    return false;
  }

  /** Builds the next packet: the sync payload, and what fits of the reliable lane. */
  send(now: number, sync: Uint8Array): Uint8Array<ArrayBuffer> {
    const forgotten = this.#flight.length === MAX_FLIGHT && this.#flight.shift();
    if (forgotten) this.#settle(forgotten, false);
    const head: number[] = [];
    appendLow(head, ++this.sent, COUNTER_SIZE);
    appendLow(head, this.#seen.newest, COUNTER_SIZE);
    head.push(0);
    const bitmap = this.#seen.bitmap();
    if (bitmap !== FULL_BITMAP) appendLow(head, bitmap, BITMAP_SIZE);
    const available = this.#budget.available(now);
    const segments =
      available > 0 && this.#out.ready()
        ? this.#out.write(head, MAX_PACKET - sync.length, available - sync.length)
        : [];
    const hold = Math.min(Math.floor(Math.max(0, now - this.#seen.newestAt) / HOLD_UNIT), HOLD_MASK);
    head[FLAGS_AT] = hold | (bitmap === FULL_BITMAP ? 0 : HAS_BITMAP) | (segments.length > 0 ? HAS_SEGMENTS : 0);
    const size = head.length + sync.length + PACKET_COST;
    this.#flight.push({ number: this.sent, at: now, size, segments, told: false, delivered: false });
    this.#budget.spend(size);
    this.#lastSent = now;
    this.#unacked = 0;
    this.#owesAck = false;
    return concat(head, sync);
  }

  /** Takes a packet from the pipe, and calls the handler with what is new in it. */
  receive(now: number, bytes: Uint8Array): LinkError | undefined {
    const packet = parsePacket(bytes);
    if (!packet) return "malformed";
    const number = expand(packet.number, COUNTER_BITS, this.#seen.newest);
    const ack = expand(packet.ack, COUNTER_BITS, this.sent);
    if (ack > this.sent) return "malformed";
    if (this.#seen.has(number)) return undefined;
    this.#budget.pause = Math.max(this.#budget.pause, this.silence(now));
    this.#heardAt = now;
    this.#acknowledge(now, ack, packet);
    const { segments, sync } = packet;
    const error = this.#in.receive(segments, (message) => this.#handler.message(message));
    if (!error && (sync.length === 0 || this.#handler.sync(sync, now))) {
      this.#unacked++;
      this.#seen.add(now, number);
      // An ack of a bare ack would go back and forth for ever.
      this.#owesAck ||= sync.length > 0 || segments.length > 0;
    }
    return error;
  }

  /** Takes the peer's word on what has reached it. */
  #acknowledge(now: number, ack: number, { bitmap, hold }: Packet): void {
    const flight = this.#flight;
    for (const packet of flight) {
      const behind = ack - packet.number;
      if (behind < 0) break;
      if (packet.delivered || behind > ACK_WINDOW || (behind > 0 && ((bitmap >>> (behind - 1)) & 1) === 0)) continue;
      packet.delivered = true;
      this.#budget.delivered += packet.size;
      this.#out.acknowledge(packet.segments);
      this.#settle(packet, true);
      if (behind === 0 && hold !== HOLD_MASK) {
        const sample = Math.max(0, now - packet.at - hold * HOLD_UNIT);
        this.trip.add(sample);
        this.#budget.observe(now, packet.at, sample, this.period);
      }
    }
    // A packet that was given up stays until no ack can name it, so that a round trip which has suddenly grown is
    // still measured.
    for (
      let oldest = flight[0];
      oldest && (oldest.delivered || oldest.number <= ack - ACK_WINDOW);
      oldest = flight[0]
    ) {
      this.loss -= this.loss * LOSS_WEIGHT;
      if (!oldest.delivered) {
        this.loss += LOSS_WEIGHT;
        this.#lossAt = now;
        this.#settle(oldest, false);
      }
      flight.shift();
    }
  }

  /** Gives up the packets whose acks are overdue. */
  #expire(now: number): void {
    const patience = this.trip.longest() + (HELD_PERIODS + 1) * this.period + ACK_SLACK;
    for (const packet of this.#flight) {
      if (now - packet.at <= patience) break;
      this.#settle(packet, false);
    }
  }

  #settle(packet: SentPacket, delivered: boolean): void {
    if (packet.told) return;
    packet.told = true;
    if (!delivered) this.#out.resend(packet.segments);
    this.#handler.fate(packet.number, delivered);
  }
}
