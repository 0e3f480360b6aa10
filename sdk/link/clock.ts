import { SECOND, slide } from "./time.ts";

const SAMPLES = 128;
// A change of path shows as samples that all lie this far above the earliest, for this long; or as one that lies as
// far below it.
const STEP_SIZE = 50;
const STEP_TIME = 750;
// The estimate slides by at most this share of the time that passes. An error too large to slide away in a second or
// so is jumped.
const SLIDE_RATE = 0.1;
const JUMP_SIZE = 120;
const MAX_JITTER = 400;

/** Estimates the server's tick from the ticks that its packets carry. */
export class Clock {
  /** The 99th percentile of how much later than the earliest a packet arrives. */
  jitter = 0;

  readonly #period: number;
  /** The recent times of arrival less the tick's time. All hold the same unknown offset between the two clocks. */
  #transits: number[] = [];
  /** When a run of late samples began. */
  #lateFrom = 0;
  #lateRun = 0;
  #earliest = 0;
  // The sliding estimates.
  #offset = Infinity;
  #oneWay = 0;
  #slidAt = 0;

  constructor(tickHz: number) {
    this.#period = SECOND / tickHz;
  }

  /** Notes that a tick's packet has arrived. */
  observe(now: number, tick: number): void {
    const transit = now - tick * this.#period;
    if (transit < this.#earliest - STEP_SIZE - this.jitter) {
      this.#transits = [];
      this.#lateRun = 0;
    } else if (transit < this.#earliest + STEP_SIZE) {
      this.#lateRun = 0;
    } else if (this.#lateRun++ === 0) {
      this.#lateFrom = now;
    } else if (now - this.#lateFrom > STEP_TIME) {
      this.#transits = this.#transits.slice(-Math.floor(this.#lateRun / 2));
      this.#lateRun = 0;
    }
    if (this.#transits.push(transit) > SAMPLES) this.#transits.shift();
    this.#summarise();
  }

  /**
   * Returns the newest tick that should have arrived by now, and the tick that the server is at. They run smoothly
   * unless the path or a clock has jumped.
   */
  read(now: number, roundTrip: number): { arrived: number; present: number } {
    // The mean round trip holds the mean jitter of both ways, and the offset none.
    const oneWay = Math.max(0, roundTrip - this.jitter) / 2;
    const most = SLIDE_RATE * Math.max(0, now - this.#slidAt);
    this.#offset = follow(this.#offset, this.#earliest, most);
    this.#oneWay = follow(this.#oneWay, oneWay, most);
    this.#slidAt = now;
    const arrived = (now - this.#offset) / this.#period;
    return { arrived, present: arrived + this.#oneWay / this.#period };
  }

  /** Among this many samples, the 99th percentile is the second latest. */
  #summarise(): void {
    let earliest = Infinity;
    let latest = -Infinity;
    let second = -Infinity;
    for (const transit of this.#transits) {
      if (transit < earliest) earliest = transit;
      if (transit > latest) {
        second = latest;
        latest = transit;
      } else if (transit > second) {
        second = transit;
      }
    }
    this.#earliest = earliest;
    this.jitter = Math.min(Math.max(0, second - earliest), MAX_JITTER);
  }
}

function follow(value: number, target: number, step: number): number {
  return Math.abs(target - value) > JUMP_SIZE ? target : slide(value, target, step);
}
