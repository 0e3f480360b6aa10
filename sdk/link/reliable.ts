// The reliable lane is a stream of messages, each after its length. The stream is cut into numbered segments as
// packets have room, so a long message is fragmented and short ones share a segment.

import { appendLow, appendVarint, concat, MAX_VARINT_SIZE, NO_BYTES, readVarint } from "../wire/bytes.ts";
import { expand } from "../wire/reader.ts";
import { COUNTER_BITS, COUNTER_SIZE, type Packet } from "./packet.ts";

/** Segments in flight. */
const SEGMENT_WINDOW = 64;
/** Bytes, at most. */
const SEGMENT_HEADER = 4;
const MAX_SEGMENT = 1024;
/** Keeps a tight budget from cutting the stream into crumbs. */
const MIN_SEGMENT = 128;
/** How many bytes are sent again before they are known to be lost. */
const MAX_REPEAT = 256;

/** A malformed packet is dropped, and the link goes on. After a message that is too long, it cannot. */
export type LinkError = "malformed" | "too long";

export interface Segment {
  number: number;
  data: Uint8Array;
  /** A lost one has not been sent again yet. */
  fate: "sent" | "lost" | "acked";
}

export class Outbox {
  /** The bytes that are not acknowledged. */
  backlog = 0;
  /** The end of the stream, which is in no segment yet. */
  #uncut = NO_BYTES;
  readonly #segments: Segment[] = [];
  #next: number;

  constructor(start: number) {
    this.#next = start;
  }

  ready(): boolean {
    const segments = this.#segments;
    return (this.#uncut.length > 0 && segments.length < SEGMENT_WINDOW) || segments.some((s) => s.fate === "lost");
  }

  queue(message: Uint8Array): void {
    const framed = concat(appendVarint([], message.length), message);
    this.#uncut = concat(this.#uncut, framed);
    this.backlog += framed.length;
  }

  /** Appends segments to a packet, up to a length: lost ones first, then a new one of about the allowed size. */
  write(packet: number[], limit: number, allowed: number): Segment[] {
    const written: Segment[] = [];
    let lastLengthAt = 0;
    let left = allowed;
    const put = (segment: Segment): void => {
      if (written.push(segment) > 1) packet[lastLengthAt] = (packet[lastLengthAt] ?? 0) | 1;
      segment.fate = "sent";
      appendLow(packet, segment.number, COUNTER_SIZE);
      lastLengthAt = packet.length;
      appendVarint(packet, 2 * segment.data.length).push(...segment.data);
      left -= segment.data.length;
    };
    for (const segment of this.#segments) {
      if (segment.fate === "lost" && packet.length + SEGMENT_HEADER + segment.data.length <= limit) put(segment);
    }
    const uncut = this.#uncut;
    const room = limit - packet.length - SEGMENT_HEADER;
    const size = Math.min(uncut.length, MAX_SEGMENT, Math.max(left, MIN_SEGMENT), room);
    if (size > 0 && size >= Math.min(uncut.length, MIN_SEGMENT) && this.#segments.length < SEGMENT_WINDOW) {
      const segment: Segment = { number: this.#next++, data: uncut.slice(0, size), fate: "sent" };
      this.#uncut = uncut.subarray(size);
      this.#segments.push(segment);
      put(segment);
    }
    return written;
  }

  resend(segments: readonly Segment[]): void {
    for (const segment of segments) if (segment.fate === "sent") segment.fate = "lost";
  }

  /** Treats the oldest segments in flight as lost. */
  repeat(): void {
    let bytes = 0;
    for (const segment of this.#segments) {
      bytes += segment.data.length;
      if (bytes <= MAX_REPEAT) this.resend([segment]);
    }
  }

  acknowledge(segments: readonly Segment[]): void {
    for (const segment of segments) segment.fate = "acked";
    while (this.#segments[0]?.fate === "acked") {
      this.backlog -= this.#segments[0].data.length;
      this.#segments.shift();
    }
  }
}

export class Inbox {
  /** The segment that the stream needs next. */
  #next: number;
  /** Segments that overtook it. */
  readonly #early = new Map<number, Uint8Array>();
  /** The start of a message. */
  #stream = NO_BYTES;
  readonly #limit: number;
  #broken = false;

  constructor(start: number, limit: number) {
    this.#next = start;
    this.#limit = limit;
  }

  receive(segments: Packet["segments"], hear: (message: Uint8Array) => void): LinkError | undefined {
    for (const segment of segments) {
      if (this.#broken) break;
      const number = expand(segment.number, COUNTER_BITS, this.#next);
      if (number >= this.#next + SEGMENT_WINDOW) return "malformed";
      if (number >= this.#next) this.#early.set(number, segment.data.slice());
      for (let data = this.#early.get(this.#next); data; data = this.#early.get(this.#next)) {
        this.#stream = concat(this.#stream, data);
        this.#early.delete(this.#next++);
      }
      this.#deliver(hear);
    }
    return this.#broken ? "too long" : undefined;
  }

  #deliver(hear: (message: Uint8Array) => void): void {
    for (;;) {
      const stream = this.#stream;
      const head = readVarint(stream, 0);
      this.#broken = head ? head[0] > this.#limit : stream.length >= MAX_VARINT_SIZE;
      if (!head || this.#broken) return;
      const [length, from] = head;
      if (from + length > stream.length) return;
      this.#stream = stream.subarray(from + length);
      hear(stream.subarray(from, from + length));
    }
  }
}
