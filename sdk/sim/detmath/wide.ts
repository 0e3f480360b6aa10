import { scale } from "./float.ts";

/** The number hi + lo, which carries about twice a double's digits. `hi` is that number rounded. */
export interface Wide {
  readonly hi: number;
  readonly lo: number;
}

export function widen(x: number): Wide {
  return { hi: x, lo: 0 };
}

/** Returns a + b exactly. */
export function sum(a: number, b: number): Wide {
  const hi = a + b;
  const fromB = hi - a;
  return { hi, lo: a - (hi - fromB) + (b - fromB) };
}

/** Returns a·b exactly, unless it underflows or a factor passes 2^995. */
export function product(a: number, b: number): Wide {
  const hi = a * b;
  const a1 = upperHalf(a);
  const b1 = upperHalf(b);
  const a2 = a - a1;
  const b2 = b - b1;
  return { hi, lo: a1 * b1 - hi + a1 * b2 + a2 * b1 + a2 * b2 };
}

/** Rounds to 26 bits, so that products of halves are exact. */
function upperHalf(x: number): number {
  const spread = x * ((1 << 27) + 1);
  return spread - (spread - x);
}

export function add(a: Wide, b: Wide): Wide {
  const s = sum(a.hi, b.hi);
  return sum(s.hi, s.lo + (a.lo + b.lo));
}

export function multiply(a: Wide, b: Wide): Wide {
  const p = product(a.hi, b.hi);
  return sum(p.hi, p.lo + (a.hi * b.lo + a.lo * b.hi));
}

export function divide(a: Wide, b: Wide): Wide {
  const q = a.hi / b.hi;
  const p = product(q, b.hi);
  return sum(q, (a.hi - p.hi - p.lo + a.lo - q * b.lo) / b.hi);
}

export function scaleWide(a: Wide, k: number): Wide {
  return { hi: scale(a.hi, k), lo: scale(a.lo, k) };
}
