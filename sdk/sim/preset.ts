// The movement that a server simulates and every client replays to the bit: the port of Go's sim/preset.

import type { Body } from "./body.ts";
import type { Hull } from "./collide.ts";
import { heightAt, resolveFirstpersonParams, stepFirstperson } from "./firstperson.ts";
import { share } from "./hulled.ts";
import { createTopdown, type Preset, settle } from "./settled.ts";
import { hint } from "./suggest.ts";
import { turned } from "./turned.ts";
import { resolveVehicleParams, stepVehicle } from "./vehicle.ts";

export type { Body } from "./body.ts";
export { cleanInput, type Input } from "./input.ts";
export type { Preset } from "./settled.ts";

/** Returns the named preset. Throws a `RangeError` that says which name or parameter is wrong. */
export function createPreset(name: string, params: Readonly<Record<string, number>> = {}): Preset {
  if (params.turnStick !== undefined && name !== "vehicle") {
    const { turnStick, ...rest } = params;
    const preset = createPreset(name, rest);
    if (turnStick === 0 || turnStick === 1) return turnStick ? turned(preset) : preset;
    throw new RangeError(
      `preset ${name}: parameter "turnStick" is ${turnStick}; it must be a whole number from 0 to 1`,
    );
  }
  if (name === "topdown") return createTopdown(params);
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
