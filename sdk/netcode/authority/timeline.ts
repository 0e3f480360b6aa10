import { at, blend, EPOCH, type Field, type Values } from "../../field/field.ts";
import { Clock } from "../../link/clock.ts";
import { SECOND, slide } from "../../link/time.ts";
import type { View } from "./authority.ts";
import { newest, type Remote } from "./mirror.ts";
import { find, insert, nearest } from "./ticked.ts";

const KEPT_STATES = 128;
/** The share of passing time by which the view's delay may change. */
const DELAY_SLIDE = 0.05;
/** The least that other bodies are drawn behind. */
const MIN_VIEW_DELAY = 100;
/** Added to the jitter, so that one lost state does no harm. */
const VIEW_DELAY_TICKS = 2;

/** The ticks whose states have arrived, and the moment among them at which other bodies are drawn. */
export class Timeline {
  readonly clock: Clock;
  readonly period: number;
  delay: number;
  viewTick = 0;
  present = 0;
  readonly #states: { tick: number; complete: boolean }[] = [];

  constructor(tickHz: number) {
    this.clock = new Clock(tickHz);
    this.period = SECOND / tickHz;
    this.delay = this.#wantedDelay();
  }

  /** The latest tick that has arrived, or 0. */
  newest(): number {
    return this.#states.at(-1)?.tick ?? 0;
  }

  /** Notes a state packet, and says whether it is the first of its tick. */
  add(now: number, tick: number, complete: boolean): boolean {
    const first = insert(this.#states, { tick, complete }, KEPT_STATES);
    if (first) this.clock.observe(now, tick);
    return first;
  }

  /** Moves the view on to a new frame, and says whether a state lies ahead of it. */
  advance(now: number, elapsed: number, roundTrip: number): boolean {
    this.delay = slide(this.delay, this.#wantedDelay(), DELAY_SLIDE * elapsed);
    const { arrived, present } = this.clock.read(now, roundTrip);
    const wanted = arrived - this.delay / this.period;
    // The view waits for a clock that has stepped back, so that nothing runs backward.
    this.viewTick = Math.min(Math.max(wanted, this.viewTick), this.newest());
    this.present = present;
    return wanted < this.newest();
  }

  /** Names the two states around the drawn moment. */
  view(): View {
    const i = find(this.#states, this.viewTick);
    const from = nearest(this.#states, i).tick;
    const to = nearest(this.#states, i + 1).tick;
    return { from, to, share: from === to ? 0 : (this.viewTick - from) / (to - from), own: 0 };
  }

  /** Returns a body's fields as of the drawn moment. */
  draw(e: Remote, fields: readonly Field[]): Values {
    const i = find(e.samples, this.viewTick);
    const from = nearest(e.samples, i);
    const to = nearest(e.samples, i + 1);
    const latest = newest(e);
    if (from.stored === latest) return latest;
    let share = 0;
    if (from !== to && from.stored[EPOCH] === to.stored[EPOCH]) {
      const start = this.#stillUntil(from.tick, to.tick);
      share = Math.max(0, (this.viewTick - start) / (to.tick - start));
    }
    return fields.map(({ unit, onArrival }, i) =>
      onArrival ? at(latest, i) : blend(unit, at(from.stored, i), at(to.stored, i), share),
    );
  }

  #wantedDelay(): number {
    return Math.max(MIN_VIEW_DELAY, VIEW_DELAY_TICKS * this.period + this.clock.jitter);
  }

  /** The last tick between two samples at which an entity is known not to have changed: a complete state left it out. */
  #stillUntil(from: number, to: number): number {
    for (let i = to > from + 1 ? find(this.#states, to - 1) : -1; i >= 0; i--) {
      const { tick, complete } = nearest(this.#states, i);
      if (tick <= from) break;
      if (complete) return tick;
    }
    return from;
  }
}
