import { nearest, polynomial, powerOfTwo, reciprocals, scale } from "./float.ts";
import { add, product, scaleWide, sum, type Wide, widen } from "./wide.ts";

/** ln 2 in two slices. The first has 42 bits, so its product with any exponent is exact. */
export const LN2_UPPER = 0.6931471805598903;
export const LN2_LOWER = 5.497923018708371e-14;

/** Past where e^x overflows, and where e^-x rounds to 0. */
export const EXP_RANGE = 750;
/** Past where 1 is under the last digit of e^x, and e^-x under that of 1. */
const EXP_DWARFS_ONE = 50;
/** 2^-54, where x² falls under the last digit of x. */
export const TINY = 5.551115123125783e-17;

/** (e^x - 1 - x - x²/2)/x³ as Taylor's series, long enough for ±ln(2)/2. */
const EXP_SERIES = /* @__PURE__ */ reciprocals([
  87178291200, 6227020800, 479001600, 39916800, 3628800, 362880, 40320, 5040, 720, 120, 24, 6,
]);

/** e^x, within 1 ulp. */
export function exp(x: number): number {
  return scaledExp(widen(x), 0);
}

/** e^x - 1, within 1 ulp also where x is near 0. */
export function expm1(x: number): number {
  const size = Math.abs(x);
  if (size < TINY) return x;
  return size < EXP_DWARFS_ONE ? wideExpm1(x).hi : exp(x) - 1;
}

/** Returns e^x·2^k, for a small k, overflowing only if the result does. */
export function scaledExp(x: Wide, k: number): number {
  if (Number.isNaN(x.hi)) return NaN;
  if (x.hi > EXP_RANGE) return Infinity;
  if (x.hi < -EXP_RANGE) return 0;
  const { doublings, growth } = splitExp(x);
  return scale(add(widen(1), growth).hi, doublings + k);
}

/** Takes an x within ±EXP_DWARFS_ONE. */
export function wideExpm1(x: number): Wide {
  const { doublings, growth } = splitExp(widen(x));
  return add(sum(powerOfTwo(doublings), -1), scaleWide(growth, doublings));
}

/** Writes e^x as 2^doublings·(1 + growth). */
function splitExp(x: Wide): { doublings: number; growth: Wide } {
  const n = nearest(x.hi * Math.LOG2E);
  const r = sum(x.hi - n * LN2_UPPER, x.lo - n * LN2_LOWER);
  const halfSquare = product(r.hi, r.hi * 0.5);
  const cubic = r.hi * r.hi * r.hi * polynomial(r.hi, EXP_SERIES);
  const lead = sum(r.hi, halfSquare.hi);
  return { doublings: n, growth: sum(lead.hi, cubic + (lead.lo + halfSquare.lo + r.lo * (1 + lead.hi))) };
}
