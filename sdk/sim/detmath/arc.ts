import { negative, oddly, polynomial, reciprocals } from "./float.ts";
import { HALF_PI, HALF_PI_REST } from "./quadrant.ts";

const QUARTER_PI = 0.7853981633974483;

/** Entry k is atan(k/8). */
const ATAN_OF_EIGHTHS = [
  0,
  0.12435499454676144,
  0.24497866312686414,
  0.35877067027057225,
  0.4636476090008061,
  0.5585993153435624,
  0.6435011087932844,
  0.7188299996216245,
  QUARTER_PI,
];

/** (atan x - x)/x³ as Taylor's series in x², long enough for 0 to 1/8. */
const ATAN_SERIES = /* @__PURE__ */ reciprocals([17, -15, 13, -11, 9, -7, 5, -3]);

/** The arcsine of x, within 4 ulps. Beyond ±1 it is NaN. */
export function asin(x: number): number {
  return atan2(x, Math.sqrt((1 - x) * (1 + x)));
}

/** The arccosine of x, within 4 ulps. Beyond ±1 it is NaN. */
export function acos(x: number): number {
  return atan2(Math.sqrt((1 - x) * (1 + x)), x);
}

/** The arctangent of x, within 2 ulps. */
export function atan(x: number): number {
  return atan2(x, 1);
}

/**
 * The angle from +x to the point (x, y), from -π to π, within 3 ulps. The axes and diagonals give the nearest double
 * to their angles.
 */
export function atan2(y: number, x: number): number {
  if (Number.isNaN(x) || Number.isNaN(y)) return NaN;
  const run = Math.abs(x);
  const rise = Math.abs(y);
  let angle = 0; // from the nearer axis
  if (rise !== 0) angle = rise === run ? QUARTER_PI : atanOfSlope(Math.min(run, rise) / Math.max(run, rise));
  if (rise > run) angle = HALF_PI + (negative(x) ? HALF_PI_REST + angle : HALF_PI_REST - angle);
  else if (negative(x)) angle = 2 * HALF_PI + (2 * HALF_PI_REST - angle);
  return oddly(y, angle);
}

/** Takes a slope from 0 to 1. It turns back by a known angle, never past 0, so the parts add without cancelling. */
function atanOfSlope(slope: number): number {
  const eighths = Math.floor(slope * 8);
  const known = eighths * 0.125;
  const t = (slope - known) / (1 + slope * known);
  const z = t * t;
  return (ATAN_OF_EIGHTHS[eighths] ?? NaN) + (t + t * z * polynomial(z, ATAN_SERIES));
}
