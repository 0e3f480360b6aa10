// A state packet is a header, then records in the order of their handles. A record that starts with a 1 is a delta
// for the next handle, with the baseline and mask of the delta before it. Any other starts with a 0 and an op.

import { AXES, at, BITS, MAX_NAME, stepOf, TABLE, VX, type Words } from "../../field/field.ts";
import { floatOf, wordOf } from "../../wire/bytes.ts";
import { dequantise } from "../../wire/quantise.ts";
import type { Reader } from "../../wire/reader.ts";
import { playerId } from "./authority.ts";

export const OP_END = 0;
export const OP_DELTA = 1;
export const OP_FULL = 2;
export const OP_REMOVE = 3;
export const OP_BITS = 2;

/** Always stands for the client's own body. */
export const OWN_HANDLE = 0;

// A mask has a bit for each field of the table, and then these.
export const PART_KIND = TABLE.length;
export const PART_OWNER = PART_KIND + 1;
export const PART_DATA = PART_OWNER + 1;
export const PART_LAUNCH = PART_DATA + 1;
export const PART_ADDED = PART_LAUNCH + 1;
const MASK_BITS = PART_ADDED + 1;
/** The fields that usually change. The rest take one bit when none has. */
const COMMON_BITS = 8;

/** How many kinds of a room travel as numbers, from 1. */
export const MAX_KINDS = 63;
/** How many times an entity may be sent after its baseline. */
export const MAX_SENDS_PAST_BASELINE = 64;
/** The oldest baseline whose velocity predicts a position. */
const MAX_RECKON_TICKS = 64;

/** The words of an entity that sets no field. */
export const INITIAL_WORDS: Words = TABLE.map(({ unit, initial }) => (unit === BITS ? initial : wordOf(initial)));

export function readMask(r: Reader): number {
  return r.low(COMMON_BITS) | (r.bool() ? r.low(MASK_BITS - COMMON_BITS) << COMMON_BITS : 0);
}

export function has(mask: number, bit: number): boolean {
  return ((mask >> bit) & 1) === 1;
}

/** Reads a text that is often a player's id. */
export function readName(r: Reader): string {
  return r.bool() ? playerId(r.uint() + 1) : r.text(MAX_NAME);
}

export function readSigned(r: Reader): number {
  const zigzag = r.uint();
  return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
}

/** How each field travels. */
export class Grid {
  /** 0 where a field travels exactly. */
  readonly #steps: readonly number[];

  constructor(precision: number) {
    this.#steps = TABLE.map(({ unit }) => stepOf(unit, precision));
  }

  /** Turns words as they travelled into fields. */
  stored(words: Words): number[] {
    return this.#steps.map((step, i) => {
      const word = at(words, i);
      if (step !== 0) return dequantise(word, step);
      return this.isRaw(i) ? floatOf(word) : word;
    });
  }

  /** Says whether a full record has a field as its 32 bits, and not as a delta from 0. */
  isRaw(i: number): boolean {
    return this.#steps[i] === 0 && TABLE[i]?.unit !== BITS;
  }

  /** What a field's delta is taken from: its baseline, which for a quantised position has moved on at its velocity. */
  expected(i: number, base: Words, age: number, tickHz: number): number {
    if (i >= AXES || this.#steps[i] === 0 || age > MAX_RECKON_TICKS) return at(base, i);
    return at(base, i) + Math.trunc(((at(base, VX + i) | 0) * age) / tickHz);
  }
}
