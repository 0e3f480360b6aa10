import { SECOND } from "./time.ts";

// Rates are bytes a second.
const FIRST_RATE = 65_536;
const MIN_RATE = 4096;
const MAX_RATE = 524_288;
const GROWTH = 1.15;
/** How much unspent time the budget saves up: one tick of the slowest room. */
const BURST = 100;
/** What the layers below add to a packet, in bytes. */
export const PACKET_COST = 48;

/** The least time over which delay is judged. The lowest sample in it counts, so jitter does not. */
const ROUND = 250;
/** The delay above the path's own that counts as a queue. */
const TOLERANCE = 50;
/** How far delay must fall in a round to show that a cut works. */
const DRAINING = 5;
/** This many cuts without a return to the path's own delay mean that it has grown longer, and there is no queue. */
const FUTILE_CUTS = 4;
/** A cut keeps a share of what the path delivered, between these. */
const MILDEST_CUT = 0.85;
const DEEPEST_CUT = 0.5;

/** A token bucket whose rate follows delay, and never loss. */
export class Budget {
  /** Bytes, in this round. */
  delivered = 0;
  /** The sender had more to send, in this round. */
  limited = false;
  /** The longest between two of the peer's packets, in this round. */
  pause = 0;

  #rate = FIRST_RATE;
  #tokens = 0;
  #filledAt: number;
  /** The path's own round trip. */
  #base = Infinity;
  #roundAt: number;
  #lowest = Infinity;
  #previous = 0;
  #cutAt: number;
  #cuts = 0;
  /** The rate before those cuts. */
  #uncut = 0;

  constructor(now: number) {
    this.#filledAt = now - BURST;
    this.#roundAt = this.#cutAt = now;
  }

  available(now: number): number {
    if (now > this.#filledAt) {
      const earned = (this.#rate * (now - this.#filledAt)) / SECOND;
      this.#tokens = Math.min(this.#tokens + earned, (this.#rate * BURST) / SECOND);
      this.#filledAt = now;
    }
    return Math.trunc(this.#tokens);
  }

  /** It may run into debt, but not so far that inputs, which cannot wait, shut the reliable lane out for long. */
  spend(bytes: number): void {
    this.#tokens = Math.max(this.#tokens - bytes, -MIN_RATE / 2);
  }

  /**
   * Takes a round trip. Each end may leave a packet unread for a period. One that is busy, such as a page with slow
   * frames, reads nothing for as long as it sends nothing.
   */
  observe(now: number, sentAt: number, sample: number, period: number): void {
    this.#base = Math.min(this.#base, sample);
    if (sentAt < this.#cutAt) return; // it cannot show what the cut did
    this.#lowest = Math.min(this.#lowest, sample);
    const elapsed = now - this.#roundAt;
    if (elapsed < Math.max(ROUND, this.#lowest)) return;
    const queue = this.#lowest - this.#base - Math.max(period, this.pause);
    if (queue < TOLERANCE) {
      this.#cuts = 0;
      if (this.limited) this.#rate = Math.min(this.#rate * GROWTH, MAX_RATE);
    } else if (this.#lowest < this.#previous - DRAINING) {
      // The queue is draining; or it is jitter, so the cuts still count.
    } else if (this.#cuts === FUTILE_CUTS) {
      this.#base = this.#lowest;
      this.#rate = this.#uncut;
      this.#cuts = 0;
    } else {
      if (this.#cuts++ === 0) this.#uncut = this.#rate;
      const share = Math.max(DEEPEST_CUT, MILDEST_CUT - queue / SECOND);
      this.#rate = Math.max(MIN_RATE, share * Math.min(this.#rate, (this.delivered * SECOND) / elapsed));
      this.#cutAt = now;
      // The queue grew all through this round, so the cut is judged against its end.
      this.#lowest = sample;
    }
    this.#roundAt = now;
    this.#previous = this.#lowest;
    this.#lowest = Infinity;
    this.delivered = this.pause = 0;
    this.limited = false;
  }
}
