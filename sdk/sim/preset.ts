// The movement that a server simulates and every client replays to the bit: the port of Go's sim/preset.

import type { Body } from "./body.ts";
import type { Hull, World } from "./collide.ts";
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
  /** Whether it collides with a world. Until `in` gives it one, that is the empty world. */
  usesWorld: boolean;
  /** The same preset, moving in that world. */
  in(world: World | undefined): Preset;
  /** The box that the body fills, ducked or not, if the preset gives it one. */
  hull(body: Body): Hull | undefined;
}

/** Returns the named preset. Throws a `RangeError` that says which name or parameter is wrong. */
export function createPreset(name: string, params: Readonly<Record<string, number>> = {}): Preset {
  if (name !== "topdown") throw new RangeError(`unknown preset "${name}"; ${hint(name, ["topdown"])}`);
  const resolved = resolveTopdownParams(params);
  const preset: Preset = {
    step: (body, input, dt) => stepTopdown(body, input, resolved, dt),
    topSpeed: resolved.speed,
    usesWorld: false,
    in: () => preset,
    hull: () => undefined,
  };
  return preset;
}
