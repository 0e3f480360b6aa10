import {
  AXES,
  assign,
  at,
  blend,
  EPOCH,
  EXACT,
  initialFields,
  MOVED,
  ORIGIN,
  TABLE,
  type Values,
  type Vector,
  valuesOf,
} from "../../field/field.ts";
import type { Input, Preset } from "../../sim/preset.ts";
import type { Remote } from "./mirror.ts";

/** The time in which a drawn error shrinks to about a third. */
const BLEND_TIME = 100;
/** Travel at top speed for this long is an error too large to blend away. */
const SNAP_SECONDS = 0.5;
/** World units. */
const NEGLIGIBLE = 1e-6;

/** The client's own body: the server's, with the inputs that the server has not applied replayed over it. */
export class Prediction {
  readonly movement: Preset | undefined;
  readonly pending: { input: Input; after: Values }[] = [];
  /** The last input made. */
  sent: number;
  applied: number;
  body: Remote | undefined;

  /** Seconds. */
  readonly #dt: number;
  /** What was predicted for after the last applied input. */
  #settled: Values = valuesOf({});
  /** Before the last input. */
  #previous = this.#settled;
  #current = this.#settled;
  /** From where it is to where it is drawn. */
  #offset = ORIGIN;

  constructor(movement: Preset | undefined, tickHz: number, seq: number) {
    this.movement = movement;
    this.#dt = 1 / tickHz;
    this.sent = this.applied = seq;
  }

  active(): boolean {
    return this.movement !== undefined && this.body !== undefined;
  }

  /** Makes the next input, and predicts it. */
  push(input: Input): void {
    this.#previous = this.#current;
    if (this.active()) this.#step(input);
    this.sent++;
    this.pending.push({ input, after: this.#current });
  }

  /** Stands at the last input, without trembling. */
  stand(): void {
    this.#previous = this.#current;
  }

  /** Forgets the inputs that the server has applied. */
  acknowledge(applied: number): void {
    const last = this.pending.splice(0, applied - this.applied).pop();
    if (!last) return;
    this.#settled = last.after;
    this.applied = applied;
  }

  /**
   * Takes the server's body as of the last applied input, and says whether it had been predicted wrongly, and whether
   * the drawn body jumps.
   */
  reconcile(body: Remote, server: Values): { corrected: boolean; snapped: boolean } {
    const jumped = body !== this.body || server[EPOCH] !== this.#settled[EPOCH];
    this.body = body;
    if (!this.movement || (!jumped && server.every((value, i) => i >= MOVED || value === this.#settled[i]))) {
      return { corrected: false, snapped: false };
    }
    const was = this.#current;
    this.#settled = this.#current = server;
    for (const pending of this.pending) {
      this.#step(pending.input);
      pending.after = this.#current;
    }
    const moved = ORIGIN.map((_, i) => at(this.#current, i) - at(was, i));
    this.#previous = shifted(this.#previous, moved);
    this.#offset = this.#offset.map((offset, i) => offset - at(moved, i));
    const snapped = jumped || Math.hypot(...this.#offset) > this.movement.topSpeed * SNAP_SECONDS;
    if (snapped) {
      this.#previous = this.#current;
      this.#offset = ORIGIN;
    }
    return { corrected: !jumped, snapped };
  }

  /** Returns the server's body with the predicted motion and epoch, a share of the way through the last input. */
  draw(server: Values, share: number, elapsed: number): Values {
    this.#offset = fade(this.#offset, elapsed);
    const drawn = TABLE.map(({ unit }, i) => {
      if (i >= MOVED && i !== EPOCH) return at(server, i);
      return unit >= EXACT ? at(this.#current, i) : blend(unit, at(this.#previous, i), at(this.#current, i), share);
    });
    return this.#offset === ORIGIN ? drawn : shifted(drawn, this.#offset);
  }

  #step(input: Input): void {
    const body = assign(initialFields(), this.#current);
    this.movement?.step(body, input, this.#dt);
    this.#current = valuesOf(body);
  }
}

function shifted(values: Values, by: Vector): Values {
  return values.map((value, i) => (i < AXES ? Math.fround(value + at(by, i)) : value));
}

/** Shrinks a drawn error by the same amount at any frame rate. One that is gone is ORIGIN itself. */
export function fade(offset: Vector, elapsed: number): Vector {
  if (offset === ORIGIN) return offset;
  const kept = Math.exp(-elapsed / BLEND_TIME);
  const faded = offset.map((part) => part * kept);
  return faded.every((part) => Math.abs(part) < NEGLIGIBLE) ? ORIGIN : faded;
}
