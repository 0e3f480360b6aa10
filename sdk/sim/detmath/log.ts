import { LN2_LOWER, LN2_UPPER, TINY } from "./exp.ts";
import { exponent, polynomial, reciprocals, scale } from "./float.ts";
import { add, divide, multiply, scaleWide, sum, type Wide, widen } from "./wide.ts";

const WIDE_LOG2E: Wide = { hi: Math.LOG2E, lo: 2.0355273740931033e-17 };
const WIDE_LOG10E: Wide = { hi: Math.LOG10E, lo: 1.098319650216765e-17 };
export const WIDE_THIRD: Wide = { hi: 0.3333333333333333, lo: 1.850371707708594e-17 };
const WIDE_FIFTH: Wide = { hi: 0.2, lo: -1.1102230246251566e-17 };

/** (atanh s - s - s³/3 - s⁵/5)/s⁷ as Taylor's series in s², long enough for ±0.172. */
const LOG_SERIES = /* @__PURE__ */ reciprocals([27, 25, 23, 21, 19, 17, 15, 13, 11, 9, 7]);

/** The natural logarithm of x, within 1 ulp. Below 0 it is NaN. */
export function log(x: number): number {
  return logTimes(widen(x), widen(1));
}

/** The binary logarithm of x, within 1 ulp, and exact for a power of two. */
export function log2(x: number): number {
  return logTimes(widen(x), WIDE_LOG2E);
}

/** The decimal logarithm of x, within 1 ulp, and exact for 1e-307 to 1e308. */
export function log10(x: number): number {
  return logTimes(widen(x), WIDE_LOG10E);
}

/** The natural logarithm of 1 + x, within 1 ulp also where x is near 0. */
export function log1p(x: number): number {
  return Math.abs(x) < TINY ? x : logTimes(sum(1, x), widen(1));
}

function logTimes(x: Wide, factor: Wide): number {
  if (x.hi < 0) return NaN;
  if (x.hi === 0) return -Infinity;
  return Number.isFinite(x.hi) ? multiply(wideLog(x), factor).hi : x.hi;
}

/** Takes a finite x above 0. It is good to about 68 bits, which `pow` needs: it multiplies the error by up to 745. */
export function wideLog(x: Wide): Wide {
  let k = exponent(x.hi);
  if (scale(x.hi, -k) > Math.SQRT2) k++;
  // x = m·2^k, and ln m = 2·atanh((m-1)/(m+1)).
  const m = scaleWide(x, -k);
  const s = divide(add(m, widen(-1)), add(m, widen(1)));
  const z = multiply(s, s);
  let series = add(WIDE_FIFTH, widen(z.hi * polynomial(z.hi, LOG_SERIES)));
  series = add(WIDE_THIRD, multiply(z, series));
  const half = add(s, multiply(s, multiply(z, series)));
  return add(sum(k * LN2_UPPER, k * LN2_LOWER), add(half, half));
}
