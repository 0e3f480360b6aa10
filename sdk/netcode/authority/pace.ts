import { SECOND } from "../../link/time.ts";

/** The most time that a frame makes inputs for. After a longer gap the page was hidden, and play just goes on. */
export const LONGEST_FRAME = 250;
// How much faster or slower than the tick inputs may be made, as shares.
const HURRY_RATE = 0.05;
const EASE_RATE = 0.1;
/** How much earlier one late input makes the rest, in ticks. */
const NUDGE = 0.5;
/** How long the server's queue must stay too long before it is shortened. */
const CALM_SECONDS = 2;

/** Decides when inputs are made. It steers them to reach the server just early enough that its queue does not run dry. */
export class Pace {
  /** How far the frame is from the last input toward the next, from 0 to 1. */
  phase = 0;
  readonly #tickHz: number;
  /** Ticks still to gain; negative to lose. */
  #debt = 0;
  /** The first input that shows the effect of the last change. */
  #judgeFrom = 0;
  #reports = 0;
  #least = 0;

  constructor(tickHz: number) {
    this.#tickHz = tickHz;
  }

  /** Returns how many inputs a frame should make. `sent` is the last one made. */
  due(elapsed: number, sent: number): number {
    let ticks = elapsed > LONGEST_FRAME ? 1 : (elapsed / SECOND) * this.#tickHz;
    if (this.#debt !== 0) {
      const paid = Math.min(Math.max(this.#debt, -EASE_RATE * ticks), HURRY_RATE * ticks);
      ticks += paid;
      this.#debt -= paid;
      this.#judgeFrom = sent + 1;
    }
    this.phase += ticks;
    const count = Math.floor(this.phase);
    this.phase -= count;
    return count;
  }

  /** Takes the server's word on how many ticks early the inputs come. */
  report(applied: number, slack: number): void {
    if (this.#debt !== 0 || applied < this.#judgeFrom) {
      this.#reports = 0;
      return;
    }
    if (++this.#reports === 1 || slack < this.#least) this.#least = slack;
    if (slack < 0) {
      this.#debt = NUDGE;
    } else if (this.#reports >= CALM_SECONDS * this.#tickHz) {
      this.#debt = Math.min(0, NUDGE - this.#least);
      this.#reports = 0;
    }
  }
}
