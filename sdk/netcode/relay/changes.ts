// Packs a group's words as differences from a baseline. Sums wrap at 32 bits, as an Int32Array's do.

import type { Reader } from "../../wire/reader.ts";
import { WORD_BITS, type Writer } from "../../wire/writer.ts";
import {
  BODIES,
  DISABLED_COLUMN,
  FLAGS_WORD,
  type Group,
  INDEX_WORD,
  JUMPS_WORD,
  MAX_COMPONENT,
  MAX_VELOCITY_WORD,
  POSE_WORDS,
  POSITION_STEPS,
  unpackVelocity,
  VELOCITY_STEPS,
  wordAt,
} from "./words.ts";

const ORDER_BITS = 5;
const MAX_ORDER = 31;
/** The most milliseconds that a position is predicted over. */
const MAX_ELAPSED = 4000;
/** Turns the sum of two velocities, times milliseconds, into the steps of position that their mean covers. */
const TRAVEL_DIVISOR = (2 * VELOCITY_STEPS * 1000) / POSITION_STEPS;
/** The most that stands before a column's rows. */
const COLUMN_BITS = 8;

/** The values that a word may take, and the bits of the largest difference between two. */
type Span = readonly [least: number, most: number, width: number];

const POSITION: Span = [-Infinity, Infinity, WORD_BITS];
const INDEX: Span = [0, 3, 3];
const COMPONENT: Span = [-MAX_COMPONENT, MAX_COMPONENT, 11];
const VELOCITY: Span = [-MAX_VELOCITY_WORD, MAX_VELOCITY_WORD, 15];
const DISABLED: Span = [0, 1, 2];
const JUMPS: Span = [0, 255, 9];

const poseSpan = (word: number): Span => (word < INDEX_WORD ? POSITION : word === INDEX_WORD ? INDEX : COMPONENT);
const holds = ([least, most]: Span, word: number): boolean => word >= least && word <= most;
const zigzag = (difference: number): number => ((difference << 1) ^ (difference >> 31)) >>> 0;
const bitsOf = (word: number): number => WORD_BITS - Math.clz32(word);

function spanOf(group: Group, column: number): Span {
  if (column >= group.poseColumn) return poseSpan(column - group.poseColumn);
  return column === DISABLED_COLUMN ? DISABLED : VELOCITY;
}

/** Says whether every word is within its range, and so reads as a finite state. */
export function valid(group: Group, words: Int32Array): boolean {
  for (let i = 0; i < group.head; i++) {
    if (i !== FLAGS_WORD && !holds(i === JUMPS_WORD ? JUMPS : poseSpan(i), words[i] as number)) return false;
  }
  for (let column = 0, at = group.head; at < group.size; column++) {
    const span = spanOf(group, column);
    for (let row = 0; row < group.rows; row++) if (!holds(span, words[at++] as number)) return false;
  }
  return true;
}

/** Which axis of the bodies' positions a column is, or -1. */
function axisOf(group: Group, column: number): number {
  const axis = column - group.poseColumn;
  return group.kind === BODIES && axis >= 0 && axis < INDEX_WORD ? axis : -1;
}

/** How far a body's offset from the root moves along an axis, at the mean of its old and new velocities. */
function travel(group: Group, words: Int32Array, base: Int32Array, axis: number, row: number, elapsed: number): number {
  const at = wordAt(group, axis, row);
  const sum = unpackVelocity(base[at] as number) + unpackVelocity(words[at] as number);
  const root = (words[axis] as number) - (base[axis] as number);
  return Math.trunc((sum * Math.min(elapsed, MAX_ELAPSED)) / TRAVEL_DIVISOR) - root;
}

/** One way to write a column. */
interface Coding {
  /** Less what the velocities predict. */
  travelled: boolean;
  /** Less the row before. */
  chained: boolean;
  /** How many low bits of each row are written plainly. */
  order: number;
  codes: number[];
  /** The bits of the codes' sizes. */
  cost: number;
}

function codingOf(residuals: number[], travelled: boolean, chained: boolean): Coding {
  const codes = residuals.map((residual, row) => zigzag(chained ? residual - (residuals[row - 1] ?? 0) : residual));
  const cost = codes.reduce((sum, code) => sum + bitsOf(code), 0);
  return { travelled, chained, order: Math.min(Math.floor(cost / codes.length), MAX_ORDER), codes, cost };
}

function rowBits({ codes, order }: Coding): number {
  return codes.reduce((sum, code) => sum + 2 * bitsOf(Math.floor(((code >>> order) + 1) / 2)) + 1 + order, 0);
}

/** Writes words against a baseline that is `elapsed` milliseconds older. A full update's is all zeros. */
export function encode(w: Writer, group: Group, words: Int32Array, base: Int32Array, elapsed: number): void {
  if (!w.bool(words.some((word, i) => word !== base[i]))) return;
  for (let i = 0; i < group.head; i++) w.delta(words[i] as number, base[i] as number);
  for (let column = 0; column < group.poseColumn + POSE_WORDS; column++) {
    const at = wordAt(group, column, 0);
    const plain = Array.from(words.subarray(at, at + group.rows), (word, row) => word - (base[at + row] as number));
    if (!w.bool(plain.some((residual) => residual !== 0))) continue;
    const axis = axisOf(group, column);
    const unchained = codingOf(plain, false, false);
    const codings = [unchained, codingOf(plain, false, true)];
    if (axis >= 0) {
      const travelled = plain.map((residual, row) => residual - travel(group, words, base, axis, row, elapsed));
      codings.push(codingOf(travelled, true, false), codingOf(travelled, true, true));
    }
    let best = codings.reduce((least, next) => (next.cost < least.cost ? next : least));
    const [, , width] = spanOf(group, column);
    if (COLUMN_BITS - (axis < 0 ? 1 : 0) + rowBits(best) > COLUMN_BITS + group.rows * (width + 2)) {
      best = { ...unchained, order: Math.min(width, MAX_ORDER) };
    }
    if (axis >= 0) w.bool(best.travelled);
    w.bool(best.chained);
    w.low(best.order, ORDER_BITS);
    for (const code of best.codes) {
      w.uint(code >>> best.order);
      w.low(code, best.order);
    }
  }
}

/** Reads what `encode` wrote. It takes the same bits whatever the baseline, so any record can be stepped over. */
export function decode(r: Reader, group: Group, words: Int32Array, base: Int32Array, elapsed: number): void {
  words.set(base);
  if (!r.bool()) return;
  for (let i = 0; i < group.head; i++) (words[i] as number) += r.delta();
  for (let column = 0; column < group.poseColumn + POSE_WORDS; column++) {
    if (!r.bool()) continue;
    const axis = axisOf(group, column);
    const travelled = axis >= 0 && r.bool();
    const chained = r.bool();
    const order = r.low(ORDER_BITS);
    const weight = 2 ** order;
    for (let row = 0, previous = 0; row < group.rows; row++) {
      const code = r.uint() * weight + r.low(order);
      if (code > 0xffff_ffff) r.fail();
      const residual = previous + ((code >>> 1) ^ -(code & 1));
      const predicted = travelled ? travel(group, words, base, axis, row, elapsed) : 0;
      (words[wordAt(group, column, row)] as number) += predicted + residual;
      if (chained) previous = residual;
    }
  }
}
