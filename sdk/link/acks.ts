import { ACK_WINDOW } from "./packet.ts";

/** Stands in for the round trip until it has been measured. */
const FIRST_GUESS = 250;
// What one sample counts for, as in TCP.
const MEAN_WEIGHT = 1 / 8;
const DEVIATION_WEIGHT = 1 / 4;
const DEVIATIONS = 4;

/** A packet overtaken by more cannot be told from a duplicate. */
const SEEN_WINDOW = 64;
const SEEN_SLOTS = 2 * SEEN_WINDOW;

export class RoundTrip {
  mean = 0;
  #deviation = 0;
  #measured = false;

  add(sample: number): void {
    if (!this.#measured) {
      this.mean = sample;
      this.#deviation = sample / DEVIATIONS;
      this.#measured = true;
    }
    this.#deviation += (Math.abs(sample - this.mean) - this.#deviation) * DEVIATION_WEIGHT;
    this.mean += (sample - this.mean) * MEAN_WEIGHT;
  }

  /** The longest that a round trip is likely to take. */
  longest(): number {
    return this.#measured ? this.mean + DEVIATIONS * this.#deviation : FIRST_GUESS;
  }
}

/** The recent packets that were accepted. */
export class Seen {
  newest: number;
  newestAt: number;
  readonly #start: number;
  readonly #numbers = new Float64Array(SEEN_SLOTS);

  constructor(start: number, at: number) {
    this.newest = this.#start = start;
    this.newestAt = at;
  }

  has(number: number): boolean {
    return number <= this.#start || this.newest - number > SEEN_WINDOW || this.#numbers[slotOf(number)] === number;
  }

  add(now: number, number: number): void {
    this.#numbers[slotOf(number)] = number;
    if (number > this.newest) {
      this.newest = number;
      this.newestAt = now;
    }
  }

  /** Bit i is packet newest-1-i. */
  bitmap(): number {
    let bitmap = 0;
    for (let i = 0; i < ACK_WINDOW; i++) if (this.has(this.newest - 1 - i)) bitmap |= 1 << i;
    return bitmap >>> 0;
  }
}

/** The mask keeps the low bits of any whole double, also past 2^32. */
function slotOf(number: number): number {
  return number & (SEEN_SLOTS - 1);
}
