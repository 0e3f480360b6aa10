import { textOf } from "./bytes.ts";
import { DELTA_WIDTHS, LONG_SIZE_BITS, WORD_BITS } from "./writer.ts";

/** Keeps every number exact in a double. */
const MAX_NUMBER_BITS = 52;

/**
 * Unpacks what a Writer packed. After any bad or missing bits it yields zeros and is no longer `ok`, so a decoder
 * checks once, at its end.
 */
export class Reader {
  /** Whether everything so far was there and made sense. */
  ok = true;
  readonly #bytes: Uint8Array;
  /** Bits. */
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Says whether all was well and only padding is left. */
  done(): boolean {
    return this.ok && this.#left() < 8;
  }

  /** Marks the input as bad, and yields what a bad read does. */
  fail(): 0 {
    this.ok = false;
    return 0;
  }

  low(n: number): number {
    if (!this.ok || n > this.#left()) return this.fail();
    let value = 0;
    for (let left = n, weight = 1; left > 0; ) {
      const used = this.#at & 7;
      const taken = Math.min(left, 8 - used);
      value += (((this.#bytes[this.#at >> 3] as number) >> used) & ((1 << taken) - 1)) * weight;
      weight *= 1 << taken;
      left -= taken;
      this.#at += taken;
    }
    return value;
  }

  bool(): boolean {
    return this.low(1) === 1;
  }

  uint(): number {
    let n = 0;
    while (this.ok && !this.bool()) n++;
    return this.#number(n);
  }

  long(): number {
    return this.#number(this.low(LONG_SIZE_BITS));
  }

  /** Reads the amount to add to the base, wrapping. */
  delta(): number {
    let size = 0;
    while (size < DELTA_WIDTHS.length && this.bool()) size++;
    const zigzag = this.low(DELTA_WIDTHS[size] ?? WORD_BITS);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** Reads a text of at most `limit` bytes. */
  text(limit: number): string {
    return textOf(this.bytes(limit));
  }

  /** Reads a length, and that many bytes. */
  bytes(limit: number): Uint8Array {
    const length = this.uint();
    return new Uint8Array(length > limit || 8 * length > this.#left() ? this.fail() : length).map(() => this.low(8));
  }

  /** Returns the bytes after the one being read. */
  rest(): Uint8Array {
    return this.#bytes.subarray((this.#at + 7) >> 3);
  }

  #left(): number {
    return this.#bytes.length * 8 - this.#at;
  }

  #number(n: number): number {
    if (n >= MAX_NUMBER_BITS) return this.fail();
    const low = this.low(n);
    return this.ok ? 2 ** n + low - 1 : 0;
  }
}

/** Returns the first counter from `from` on whose low `n` bits are `low`. */
export function following(low: number, n: number, from: number): number {
  const span = 1 << n;
  return from + ((((low - from) % span) + span) % span);
}

/** Returns the counter nearest to `near` whose low `n` bits are `low`. */
export function expand(low: number, n: number, near: number): number {
  return following(low, n, near - (1 << (n - 1)));
}
