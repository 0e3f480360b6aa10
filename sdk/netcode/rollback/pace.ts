import { SECOND } from "../../link/time.ts";

// A small error of the clock is made up by running this much faster or slower, and a large lead by running at half speed.
const HURRY_RATE = 0.05;
const EASE_RATE = 0.1;
const BRAKE_RATE = 0.5;
/** The least by which a late input makes the rest earlier, in ticks. */
const NUDGE = 0.5;
/** A lag of more is jumped. */
const LARGE_ERROR = 100;
/** How long inputs must stay too early before the clock eases. */
const CALM = 2000;
/** The same for a large error, and how long the clock runs on without news. */
const BRIEF = 250;
const MAX_LEAD = 2500;

/** The clock by which inputs are made. It leads the host by just enough for them to arrive in time. */
export class Pace {
  /** The tick of the newest input, and how far it is toward the next. It never goes back. */
  clock = 0;
  /** The least error that is large, in ticks. */
  readonly large: number;
  readonly #tickHz: number;
  /** Over the newest tick heard, as of when all was well. */
  #lead = 0;
  /** Ticks still to gain, at a rate; negative to lose. */
  #debt = 0;
  #rate = 0;
  /** The first input that shows the effect of the last change. */
  #judgeFrom = 0;
  /** From this input on, none has been less early than the least. */
  #since = 0;
  #least = 0;
  #judged = false;

  constructor(tickHz: number) {
    this.#tickHz = tickHz;
    this.large = Math.max(2, this.ticks(LARGE_ERROR));
  }

  ticks(time: number): number {
    return (time / SECOND) * this.#tickHz;
  }

  /** Moves the clock on. It stays near its lead, so it waits for a host that is silent, and catches up with it at once. */
  advance(elapsed: number, roundTrip: number, heard: number): void {
    let ticks = this.ticks(elapsed);
    if (this.#debt !== 0) {
      const paid = Math.min(Math.max(this.#debt, -this.#rate * ticks), this.#rate * ticks);
      ticks += paid;
      this.#debt -= paid;
      this.#lead += paid;
      this.#changed();
    }
    if (!this.#judged) this.#lead = Math.min(this.ticks(roundTrip) + 2, this.ticks(MAX_LEAD));
    const usual = heard + this.#lead;
    this.clock = Math.max(this.clock, Math.min(this.clock + ticks, usual + this.ticks(BRIEF)));
    if (this.clock >= usual - (this.#judged ? this.large : 2)) return;
    this.clock = usual;
    this.#changed();
  }

  /** Takes word of how many ticks early an input was. */
  steer(input: number, early: number, heard: number): void {
    if (this.#debt !== 0 || input < this.#judgeFrom) return;
    if (this.#since === 0) this.#watchFrom(input, early);
    const least = Math.min(this.#least, early);
    const watched = input - this.#since;
    this.#least = least;
    this.#judged = true;
    if (least < -this.large) {
      this.clock = Math.max(this.clock, Math.min(this.clock - least, heard + this.ticks(MAX_LEAD)));
      this.#changed();
    } else if (least < 0) {
      this.#owe(Math.max(NUDGE, -least / 2), HURRY_RATE);
    } else if (least > this.large && watched >= this.ticks(BRIEF)) {
      this.#owe(NUDGE - least, BRAKE_RATE);
    } else if (watched >= this.ticks(CALM)) {
      this.#owe(Math.min(0, NUDGE - least), EASE_RATE);
      this.#since = 0;
    } else if (early > this.large && least <= this.large) {
      this.#watchFrom(input, early); // a large lead is timed from its start
    }
    this.#lead = Math.min(this.clock - heard, this.ticks(MAX_LEAD));
  }

  #watchFrom(input: number, early: number): void {
    this.#since = input;
    this.#least = early;
  }

  #owe(debt: number, rate: number): void {
    this.#debt = debt;
    this.#rate = rate;
  }

  #changed(): void {
    this.#judgeFrom = Math.floor(this.clock) + 1;
    this.#since = 0;
  }
}
