// A row as a preset sees it.

import { MAX_MAGNITUDE, MOVED, TABLE } from "../field/field.ts";
import type { Body } from "../sim/body.ts";
import type { Input } from "../sim/input.ts";
import type { Preset } from "../sim/preset.ts";
import { quoted, shown } from "./refuse.ts";
import type { Row } from "./table.ts";

const NAMES = /* @__PURE__ */ TABLE.slice(0, MOVED).map(({ name }) => name as keyof Body);
const MSTATE = MOVED - 1;

export function fieldIndex(name: string): number {
  return TABLE.findIndex((field) => field.name === name);
}

export function newBody(): Body {
  return { x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: 0, yaw: 0, pitch: 0, duck: 0, cap: 1, spin: 0, fuel: 0, mstate: 0 };
}

/** Moves bodies by inputs. A script's writes are checked as they are made, and a preset's only after its `onInput`. */
export class Mover {
  readonly #body = newBody();
  readonly #before = new Float64Array(MOVED);
  #row: Row | undefined;

  move(row: Row, movement: Preset, input: Input, dt: number): void {
    const body = this.#body;
    for (let i = 0; i < MOVED; i++) {
      this.#before[i] = row.numbers[i] as number;
      body[NAMES[i] as keyof Body] = row.numbers[i] as number;
    }
    movement.step(body, input, dt);
    for (let i = 0; i < MOVED; i++) row.numbers[i] = body[NAMES[i] as keyof Body];
    this.#row = row;
  }

  /** Puts back each number that the last move took past its limit, and describes the first. */
  mend(): string | undefined {
    const row = this.#row;
    this.#row = undefined;
    let problem: string | undefined;
    for (let i = 0; row && !row.removed && i < MSTATE; i++) {
      const n = row.numbers[i] as number;
      if (Math.abs(n) <= MAX_MAGNITUDE) continue;
      problem ??= `entity ${quoted(row.id)}: ${NAMES[i]} is ${shown(n)}; it must be finite and within ±1e9`;
      row.numbers[i] = this.#before[i] as number;
    }
    return problem;
  }
}
