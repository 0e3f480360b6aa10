// Sines, logarithms and powers that give the same bits in every engine, and the same bits as Go's sim/detmath.
//
// It has each function of `Math` that engines may compute differently, with the same results for NaN, ±0 and
// ±Infinity. Each one's error is stated in ulps, units in the last place of the true result, and holds for every
// argument. The files mirror Go's, operation for operation: the order of a sum is part of the result.

export { acos, asin, atan, atan2 } from "./detmath/arc.ts";
export { cos, sin, tan } from "./detmath/circular.ts";
export { exp, expm1 } from "./detmath/exp.ts";
export { acosh, asinh, atanh, cosh, sinh, tanh } from "./detmath/hyperbolic.ts";
export { log, log1p, log2, log10 } from "./detmath/log.ts";
export { cbrt, hypot, pow } from "./detmath/power.ts";
