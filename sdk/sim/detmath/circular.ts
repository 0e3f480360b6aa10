import { oddly, polynomial, reciprocals } from "./float.ts";
import { quadrant } from "./quadrant.ts";
import { sum, type Wide } from "./wide.ts";

// Taylor's series in x², long enough for ±π/4: (sin x - x)/x³, and (cos x - 1 + x²/2)/x⁴.
const SIN_SERIES = /* @__PURE__ */ reciprocals([
  355687428096000, -1307674368000, 6227020800, -39916800, 362880, -5040, 120, -6,
]);
const COS_SERIES = /* @__PURE__ */ reciprocals([20922789888000, -87178291200, 479001600, -3628800, 40320, -720, 24]);

/** The sine of x radians, within 1 ulp however large x is. */
export function sin(x: number): number {
  if (!Number.isFinite(x)) return NaN;
  const { quarters, rest } = quadrant(Math.abs(x));
  return oddly(x, sine(quarters, rest));
}

/** The cosine of x radians, within 1 ulp however large x is. */
export function cos(x: number): number {
  if (!Number.isFinite(x)) return NaN;
  const { quarters, rest } = quadrant(Math.abs(x));
  return sine(quarters + 1, rest);
}

/** The tangent of x radians, within 3 ulps however large x is. */
export function tan(x: number): number {
  if (!Number.isFinite(x)) return NaN;
  const { quarters, rest } = quadrant(Math.abs(x));
  return oddly(x, sine(quarters, rest) / sine(quarters + 1, rest));
}

/** Returns sin(quarters·π/2 + rest). `rest.lo` enters through the slope at `rest.hi`. */
function sine(quarters: number, rest: Wide): number {
  const x = rest.hi;
  const z = x * x;
  const half = z * 0.5;
  let y: number;
  if ((quarters & 1) === 0) {
    y = x + (x * z * polynomial(z, SIN_SERIES) + rest.lo * (1 - half));
  } else {
    const lead = sum(1, -half);
    y = lead.hi + (lead.lo + z * z * polynomial(z, COS_SERIES) - x * rest.lo);
  }
  return quarters & 2 ? -y : y;
}
