// A packet is a sequence number, an ack and a byte of flags; then, as the flags say, an ack bitmap and reliable
// segments; then the sync payload.

import { readLow, readVarint } from "../wire/bytes.ts";

/** The most bytes that a transport takes. */
export const MAX_PACKET = 1176;
export const COUNTER_SIZE = 2;
export const COUNTER_BITS = 16;
export const FLAGS_AT = 4;
const HEADER_SIZE = 5;
export const BITMAP_SIZE = 4;
export const MAX_SYNC = MAX_PACKET - HEADER_SIZE - BITMAP_SIZE;

/** Without it, all of the packets that it would cover arrived. */
export const HAS_BITMAP = 0x80;
export const HAS_SEGMENTS = 0x40;
/** How long the ack was held. All ones is too long to say. */
export const HOLD_MASK = 0x3f;
/** Milliseconds. */
export const HOLD_UNIT = 2;
export const ACK_WINDOW = 32;
export const FULL_BITMAP = 0xffff_ffff;

/** Its counters are their low bits. */
export interface Packet {
  number: number;
  ack: number;
  hold: number;
  bitmap: number;
  segments: { number: number; data: Uint8Array }[];
  sync: Uint8Array;
}

/** Returns nothing for a malformed packet. */
export function parsePacket(bytes: Uint8Array): Packet | undefined {
  const flags = bytes[FLAGS_AT] ?? 0;
  let at = flags & HAS_BITMAP ? HEADER_SIZE + BITMAP_SIZE : HEADER_SIZE;
  if (bytes.length < at || bytes.length > MAX_PACKET) return undefined;
  const segments: Packet["segments"] = [];
  for (let more = (flags & HAS_SEGMENTS) !== 0; more; ) {
    const [code, from] = readVarint(bytes, at + COUNTER_SIZE) ?? [0, 0];
    const to = from + Math.floor(code / 2);
    if (to === from || to > bytes.length) return undefined;
    segments.push({ number: readLow(bytes, at, COUNTER_SIZE), data: bytes.subarray(from, to) });
    more = code % 2 === 1;
    at = to;
  }
  return {
    number: readLow(bytes, 0, COUNTER_SIZE),
    ack: readLow(bytes, COUNTER_SIZE, COUNTER_SIZE),
    hold: flags & HOLD_MASK,
    bitmap: flags & HAS_BITMAP ? readLow(bytes, HEADER_SIZE, BITMAP_SIZE) : FULL_BITMAP,
    segments,
    sync: bytes.subarray(at),
  };
}
