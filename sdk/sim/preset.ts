// The movement that a server simulates and every client replays to the bit: the port of Go's sim/preset.

import type { Body } from "./body.ts";
import type { Input } from "./input.ts";
import { hint } from "./suggest.ts";
import { resolveTopdownParams, stepTopdown } from "./topdown.ts";

export type { Body } from "./body.ts";
export { cleanInput, type Input } from "./input.ts";

/** One kind of movement with its parameters settled. */
export interface Preset {
  /** Moves the body, in place, by one input that lasts `dt` seconds. */
  step(body: Body, input: Input, dt: number): void;
  /** How fast input alone moves a body, in units a second: the scale against which a prediction error is judged. */
  topSpeed: number;
}

/** Returns the named preset. Throws a `RangeError` that says which name or parameter is wrong. */
export function createPreset(name: string, params: Readonly<Record<string, number>> = {}): Preset {
  if (name !== "topdown") throw new RangeError(`unknown preset "${name}"; ${hint(name, ["topdown"])}`);
  const resolved = resolveTopdownParams(params);
  return { step: (body, input, dt) => stepTopdown(body, input, resolved, dt), topSpeed: resolved.speed };
}
