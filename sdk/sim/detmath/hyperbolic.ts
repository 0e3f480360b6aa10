import { scaledExp, TINY, wideExpm1 } from "./exp.ts";
import { oddly } from "./float.ts";
import { log, log1p } from "./log.ts";
import { add, divide, widen } from "./wide.ts";

/** Past where e^-x is under the last digit of e^x. */
const LOPSIDED = 22;
/** Past where 1 is under the last digit of x². */
const SQUARE_DWARFS_ONE = 0x1000_0000;

/** The hyperbolic sine of x, within 1 ulp. */
export function sinh(x: number): number {
  const size = Math.abs(x);
  if (size < TINY) return x;
  if (size < LOPSIDED) {
    const t = wideExpm1(size);
    return oddly(x, add(t, divide(t, add(t, widen(1)))).hi * 0.5);
  }
  return oddly(x, scaledExp(widen(size), -1));
}

/** The hyperbolic cosine of x, within 1 ulp. */
export function cosh(x: number): number {
  const size = Math.abs(x);
  if (size < LOPSIDED) {
    const e = add(wideExpm1(size), widen(1));
    return add(e, divide(widen(1), e)).hi * 0.5;
  }
  return scaledExp(widen(size), -1);
}

/** The hyperbolic tangent of x, within 1 ulp. */
export function tanh(x: number): number {
  const size = Math.abs(x);
  if (size < TINY || Number.isNaN(x)) return x;
  if (size < LOPSIDED) {
    const t = wideExpm1(size + size);
    return oddly(x, divide(t, add(t, widen(2))).hi);
  }
  return oddly(x, 1);
}

/** The inverse hyperbolic sine of x, within 3 ulps. */
export function asinh(x: number): number {
  const size = Math.abs(x);
  if (size > SQUARE_DWARFS_ONE) return oddly(x, log(size) + Math.LN2);
  const square = x * x;
  return oddly(x, log1p(size + square / (1 + Math.sqrt(1 + square))));
}

/** The inverse hyperbolic cosine of x, within 4 ulps. Below 1 it is NaN. */
export function acosh(x: number): number {
  if (x < 1) return NaN;
  if (x > SQUARE_DWARFS_ONE) return log(x) + Math.LN2;
  return log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
}

/** The inverse hyperbolic tangent of x, within 3 ulps. Beyond ±1 it is NaN. */
export function atanh(x: number): number {
  const size = Math.abs(x);
  if (size > 1) return NaN;
  return oddly(x, log1p((size + size) / (1 - size)) * 0.5);
}
