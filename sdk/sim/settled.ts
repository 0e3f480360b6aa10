// A preset as a session holds it. This file is apart from preset.ts, so that a page in a topdown room needs no other.

import type { Body } from "./body.ts";
import type { Hull, World } from "./collide.ts";
import type { Input } from "./input.ts";
import { resolveTopdownParams, stepTopdown } from "./topdown.ts";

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

export function createTopdown(params: Readonly<Record<string, number>>): Preset {
  const resolved = resolveTopdownParams(params);
  return settle(stepTopdown, resolved, resolved.speed);
}

export function settle<Params>(
  step: (body: Body, input: Input, params: Params, dt: number, world?: World) => void,
  params: Params,
  topSpeed: number,
  hull?: (body: Body) => Hull,
  world?: World,
): Preset {
  return {
    step: (body, input, dt) => step(body, input, params, dt, world),
    topSpeed,
    usesWorld: !!hull,
    in: (other) => settle(step, params, topSpeed, hull, other),
    hull: (body) => hull?.(body),
  };
}
