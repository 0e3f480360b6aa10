// The `Math` that a room gives its module.

import { acos, asin, atan, atan2 } from "../sim/detmath/arc.ts";
import { cos, sin, tan } from "../sim/detmath/circular.ts";
import { exp, expm1 } from "../sim/detmath/exp.ts";
import { acosh, asinh, atanh, cosh, sinh, tanh } from "../sim/detmath/hyperbolic.ts";
import { log, log1p, log2, log10 } from "../sim/detmath/log.ts";
import { cbrt, hypot, pow } from "../sim/detmath/power.ts";

// Listed by name, since a namespace would have the bundler add a file to every page's first load.
const DETMATH: typeof import("../sim/detmath.ts") = {
  ...{ acos, asin, atan, atan2 },
  ...{ cos, sin, tan },
  ...{ exp, expm1 },
  ...{ acosh, asinh, atanh, cosh, sinh, tanh },
  ...{ log, log1p, log2, log10 },
  ...{ cbrt, hypot, pow },
};

/** The members of `Math` that rooms share: the engine's exact ones, and `detmath` for those that engines differ in. */
const SAME_MATH = /* @__PURE__ */ sameMath();

function sameMath(): PropertyDescriptorMap {
  const all: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(Math) as PropertyDescriptorMap;
  for (const [name, exact] of Object.entries(DETMATH) as [string, (...args: number[]) => number][]) {
    const ofTwo = (a: number, b: number): number => exact(+a, +b);
    const ofMany = (...sides: number[]): number => exact(...sides.map(Number));
    const ofOne = (a: number): number => exact(+a);
    all[name] = { value: name === "hypot" ? ofMany : name === "pow" || name === "atan2" ? ofTwo : ofOne };
  }
  return all;
}

export function mathWith(random: () => number): Math {
  return Object.freeze(Object.defineProperties({}, { ...SAME_MATH, random: { value: random } })) as Math;
}
