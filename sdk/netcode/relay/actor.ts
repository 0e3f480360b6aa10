import { slide } from "../../link/time.ts";
import { type Revision, Stream } from "./stream.ts";
import { BODIES, type Group } from "./words.ts";

/** How long an actor is drawn after its last bodies came. */
export const EXPIRY = 3000;
/** An actor is drawn this far behind the state that should be arriving, or by its revisions' gap if that is longer. */
const VIEW_DELAY = 100;
const MAX_VIEW_DELAY = 1000;
/** The share by which the picture may run fast or slow to follow its delay. */
const SLIDE_RATE = 0.1;
const CLOCK_SAMPLES = 32;
/** A sample that is off by more starts an estimate again, as after a machine has slept. */
const CLOCK_JUMP = 1000;

/** A running mean. */
class Estimate {
  mean = 0;
  samples = 0;

  add(sample: number): void {
    this.samples = Math.abs(sample - this.mean) > CLOCK_JUMP ? 1 : Math.min(this.samples + 1, CLOCK_SAMPLES);
    this.mean += (sample - this.mean) / this.samples;
  }
}

/** The moment, on an owner's clock, at which one kind of their state is drawn. */
class Playhead {
  /** Arrival less stamp. */
  readonly #transit = new Estimate();
  /** Between the last revisions that changed. The least ignores losses. */
  #gaps = [0, 0, 0];
  /** This end's time less the moment drawn. */
  #lag: number | undefined;
  #readAt = 0;

  note(transit: number, gap: number, changed: boolean): void {
    this.#transit.add(transit);
    if (changed) this.#gaps = [gap, ...this.#gaps.slice(0, -1)];
  }

  read(now: number): number {
    const target = this.#transit.mean + Math.min(Math.max(VIEW_DELAY, Math.min(...this.#gaps)), MAX_VIEW_DELAY);
    const last = this.#lag === undefined || Math.abs(target - this.#lag) > CLOCK_JUMP ? target : this.#lag;
    const lag = slide(last, target, SLIDE_RATE * Math.max(0, now - this.#readAt));
    if (this.#transit.samples > 0) this.#lag = lag;
    this.#readAt = now;
    return now - lag;
  }
}

/** What this end knows of one player's state. */
export class Actor {
  readonly streams: readonly Stream[];
  /** By kind. */
  readonly playheads: readonly [Playhead, Playhead] = [new Playhead(), new Playhead()];
  /** Turns a stamp into this end's time. */
  readonly offset: Estimate = new Estimate();
  /** When the last bodies came. */
  heardAt = -Infinity;

  constructor(groups: readonly Group[]) {
    this.streams = groups.map((group) => new Stream(group));
  }

  /** How long ago a revision was captured. */
  age(now: number, { stamp }: Revision): number {
    return Math.max(0, now - this.offset.mean - stamp);
  }

  /** Says whether every body has arrived. */
  whole(): boolean {
    return this.streams.every(({ group, newest }) => group.kind !== BODIES || newest > 0);
  }

  /** Learns the owner's clock from a stream's newest revision, which came `gap` after the last and is `age` old. */
  arrived(now: number, { group, changed }: Stream, revision: Revision, gap: number, age: number): void {
    const transit = now - revision.stamp;
    this.offset.add(transit - age);
    if (group.first === 0) this.playheads[group.kind].note(transit, gap, changed === revision.number);
    if (group.kind === BODIES && age < EXPIRY) this.heardAt = now;
  }
}
