// The movement that a server simulates and every client replays to the bit: the port of Go's sim/preset.

import type { Body } from "./body.ts";
import type { Hull, World } from "./collide.ts";
import { heightAt, resolveFirstpersonParams, stepFirstperson } from "./firstperson.ts";
import { share } from "./hulled.ts";
import type { Input } from "./input.ts";
import { hint } from "./suggest.ts";
import { resolveTopdownParams, stepTopdown } from "./topdown.ts";
import { resolveVehicleParams, stepVehicle } from "./vehicle.ts";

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
  if (name === "topdown") {
    const resolved = resolveTopdownParams(params);
    return settle(stepTopdown, resolved, resolved.speed);
  }
  if (name === "firstperson") {
    const resolved = resolveFirstpersonParams(params);
    const hull = (body: Body): Hull => ({ radius: resolved.radius, height: heightAt(resolved, share(body.duck, 1)) });
    return settle(stepFirstperson, resolved, resolved.maxSpeed, hull);
  }
  if (name === "vehicle") {
    const resolved = resolveVehicleParams(params);
    const { radius, height, maxSpeed, boostMaxSpeed } = resolved;
    return settle(stepVehicle, resolved, Math.max(maxSpeed, boostMaxSpeed), () => ({ radius, height }));
  }
  throw new RangeError(`unknown preset "${name}"; ${hint(name, ["topdown", "firstperson", "vehicle"])}`);
}

function settle<Params>(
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
