// Packs numbers and text into bits, least significant bit first. Counters pass 2^32, so they are kept in doubles.

import { bytesOf } from "./bytes.ts";

export const LONG_SIZE_BITS = 6;
export const WORD_BITS = 32;
/** The payload widths of a delta's short sizes. The last size is a whole word. */
export const DELTA_WIDTHS: readonly number[] = [2, 8, 14, 22];

export class Writer {
  readonly #bytes: number[] = [];
  /** Bits. */
  #at = 0;

  /** Returns what was written, padded with zeros. */
  bytes(): Uint8Array {
    return new Uint8Array(this.#bytes);
  }

  /** Writes the low `n` bits of a whole number. */
  low(value: number, n: number): void {
    for (let left = n, rest = value; left > 0; ) {
      const used = this.#at & 7;
      const taken = Math.min(left, 8 - used);
      const index = this.#at >> 3;
      this.#bytes[index] = (this.#bytes[index] ?? 0) | ((rest & ((1 << taken) - 1)) << used);
      rest = Math.floor(rest / (1 << taken));
      left -= taken;
      this.#at += taken;
    }
  }

  /** Writes one bit, and returns it so that an optional part reads as one `if`. */
  bool(on: boolean): boolean {
    this.low(on ? 1 : 0, 1);
    return on;
  }

  /** Writes a number that is usually small: 0 takes one bit, and each doubling takes two more. */
  uint(value: number): void {
    const n = topBit(value + 1);
    this.low(0, n);
    this.bool(true);
    this.low(value + 1, n);
  }

  /** Writes a number that is usually large: its size, then its bits. */
  long(value: number): void {
    const n = topBit(value + 1);
    this.low(n, LONG_SIZE_BITS);
    this.low(value + 1, n);
  }

  /** Writes a word as its wrapping difference from one that the reader has. */
  delta(word: number, base: number): void {
    const difference = (word - base) | 0;
    const zigzag = ((difference << 1) ^ (difference >> 31)) >>> 0;
    this.low(zigzag, DELTA_WIDTHS.find((width) => !this.bool(zigzag >= 1 << width)) ?? WORD_BITS);
  }

  /** Writes a length and that many bytes. */
  text(text: string): void {
    const bytes = bytesOf(text);
    this.uint(bytes.length);
    for (const byte of bytes) this.low(byte, 8);
  }
}

function topBit(value: number): number {
  let n = 0;
  for (let rest = value; rest >= 2; rest /= 2) n++;
  return n;
}
