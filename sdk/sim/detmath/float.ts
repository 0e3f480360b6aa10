const EXPONENT_BIAS = 1023;
const MIN_NORMAL = 2.2250738585072014e-308;

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Returns x·2^k, for |k| up to 2044. Two factors reach further than one could; with x near 1 only the second rounds. */
export function scale(x: number, k: number): number {
  return x * powerOfTwo(k >> 1) * powerOfTwo(k - (k >> 1));
}

export function powerOfTwo(k: number): number {
  bits.setUint32(0, (k + EXPONENT_BIAS) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** Returns floor(log2(x)), for a finite x above 0. */
export function exponent(x: number): number {
  if (x < MIN_NORMAL) return exponent(x * powerOfTwo(54)) - 54;
  bits.setFloat64(0, x);
  return (bits.getUint32(0) >>> 20) - EXPONENT_BIAS;
}

/** Makes a table of coefficients in one call, which a bundler can drop. It keeps any table that holds a division. */
export function reciprocals(denominators: readonly number[]): number[] {
  return denominators.map((denominator) => 1 / denominator);
}

/** Takes its coefficients from the highest power down. */
export function polynomial(x: number, coefficients: readonly number[]): number {
  let total = 0;
  for (const c of coefficients) total = total * x + c;
  return total;
}

/** Rounds to an integer. Go and JavaScript round halves differently, so neither's own is used. */
export function nearest(x: number): number {
  return Math.floor(x + 0.5);
}

/** True for -0 too. */
export function negative(x: number): boolean {
  return x < 0 || Object.is(x, -0);
}

/** Turns y = f(|x|) into f(x), for an odd function f. */
export function oddly(x: number, y: number): number {
  return negative(x) ? -y : y;
}
