import { NO_PARTS, type Parts } from "../../field/entity.ts";
import { AXES, at, blend, EPOCH, EXACT, ORIGIN, type Values, type Vector } from "../../field/field.ts";
import type { Schema } from "../../field/schema.ts";
import type { Input } from "../../sim/input.ts";
import type { Stance } from "./authority.ts";
import { newest, type Remote } from "./mirror.ts";
import { Movement } from "./movement.ts";

/** The time in which a drawn error shrinks to about a third. */
const BLEND_TIME = 100;
/** Travel at top speed for this long is an error too large to blend away. */
export const SNAP_SECONDS = 0.5;
/** World units. */
const NEGLIGIBLE = 1e-6;

/**
 * The client's own body: the server's, with the inputs that the server has not applied replayed over it. The game's
 * step only ever runs in a frame.
 */
export class Prediction {
  readonly movement: Movement;
  readonly pending: { input: Input; after: Values }[] = [];
  off = false;
  /** The movement needs the room's world and has another, or has itself not come yet. */
  otherWorld = false;
  /** The last input made. */
  sent: number;
  applied: number;
  body: Remote | undefined;
  /** Since the last frame, something has come for which the inputs must be replayed. */
  stale = false;

  readonly #schema: Schema;
  #stance: Stance = { frozen: false, countOffset: 0 };
  /** Since the last frame, the body was found to be predicted wrongly. */
  #wrong = false;
  /** Since the last frame, it is another body, or in another epoch. */
  #jumped = false;
  /** The fastest that an input has moved the body, in units a second. */
  #topSpeed = 0;
  #parts: Parts = NO_PARTS;
  /** As of the last applied input. */
  #settled: Values;
  /** Before the last input. */
  #previous: Values;
  #current: Values;
  /** From where it is to where it is drawn. */
  #offset = ORIGIN;

  constructor(schema: Schema, tickHz: number, seq: number) {
    this.movement = new Movement(schema, tickHz);
    this.#schema = schema;
    this.sent = this.applied = seq;
    this.#settled = this.#previous = this.#current = schema.valuesOf({});
  }

  active(): boolean {
    return !this.off && !this.otherWorld && this.body !== undefined && this.movement.exists();
  }

  /** Makes the next input, and predicts it. */
  push(input: Input): void {
    this.sent++;
    this.#previous = this.#current;
    if (this.active()) this.#simulate(this.sent, input);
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

  setStance(stance: Stance): void {
    this.stale ||= stance.frozen !== this.#stance.frozen || stance.countOffset !== this.#stance.countOffset;
    this.#stance = stance;
  }

  /** Takes the server's body as of the last applied input. */
  compare(body: Remote): void {
    const server = newest(body);
    const { kind, owner, data } = body.parts;
    this.#jumped ||= body !== this.body || server[EPOCH] !== this.#settled[EPOCH];
    this.#wrong ||= !this.stale && this.#differs(server, this.#settled);
    // A step may read what it does not write, such as the hit points.
    this.stale ||= this.#jumped || server.some((value, i) => !Object.is(value, this.#settled[i]));
    this.stale ||= kind !== this.#parts.kind || owner !== this.#parts.owner || data !== this.#parts.data;
    this.body = body;
    this.#parts = { ...body.parts };
    this.#settled = server;
  }

  /**
   * Runs the pending inputs over the server's body, if that has brought news. It says whether that corrected the
   * prediction, and whether the drawn body jumps.
   */
  replay(): { corrected: boolean; snapped: boolean } | undefined {
    const [stale, wrong, jumped] = [this.stale, this.#wrong, this.#jumped];
    this.stale = this.#wrong = false;
    // While nothing is predicted, the current body falls behind, and is nothing to blend from.
    this.#jumped = !this.active();
    if (!stale || !this.active()) return undefined;
    const was = this.#current;
    this.#current = this.#settled;
    this.pending.forEach((pending, i) => {
      this.#simulate(this.applied + 1 + i, pending.input);
      pending.after = this.#current;
    });
    const moved = gap(was, this.#current);
    this.#previous = shifted(this.#previous, moved);
    this.#offset = gap(moved, this.#offset);
    const topSpeed = Math.max(this.#topSpeed, this.movement.preset?.topSpeed ?? 0);
    const snapped = jumped || Math.hypot(...this.#offset) > topSpeed * SNAP_SECONDS;
    if (snapped) {
      this.#previous = this.#current;
      this.#offset = ORIGIN;
    }
    return { corrected: !jumped && (wrong || this.#differs(was, this.#current)), snapped };
  }

  /** Returns the server's body with what is predicted of it, and its epoch, a share of the way through the last input. */
  draw(server: Values, share: number, elapsed: number): Values {
    this.#offset = fade(this.#offset, elapsed);
    return this.#schema.fields.map(({ unit }, i) => {
      if (i !== EPOCH && !this.movement.writes(i)) return at(server, i);
      if (unit >= EXACT) return at(this.#current, i);
      const drawn = blend(unit, at(this.#previous, i), at(this.#current, i), share);
      return i < AXES ? Math.fround(drawn + at(this.#offset, i)) : drawn;
    });
  }

  /** Says whether two bodies differ in what is predicted. */
  #differs(a: Values, b: Values): boolean {
    return a.some((value, i) => !Object.is(value, b[i]) && this.movement.writes(i));
  }

  /** Moves the current body by an input, as the room will. */
  #simulate(seq: number, input: Input): void {
    const { frozen, countOffset } = this.#stance;
    const controls = frozen ? this.#schema.cleanInput({ yaw: input.yaw, pitch: input.pitch }) : input;
    const from = this.#current;
    const numbered = { ...controls, seq, count: seq + countOffset };
    this.#current = this.movement.apply(this.body?.id ?? "", this.#parts, from, numbered);
    this.#topSpeed = Math.max(this.#topSpeed, Math.hypot(...gap(from, this.#current)) / this.movement.dt);
  }
}

/** From one position to another. */
function gap(from: Values, to: Values): Vector {
  return ORIGIN.map((_, i) => at(to, i) - at(from, i));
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
