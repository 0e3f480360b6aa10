import { exponent, nearest, powerOfTwo, scale } from "./float.ts";
import { add, multiply, sum, type Wide, widen } from "./wide.ts";

/** π/2 as a double and what that leaves out. */
export const HALF_PI = 1.5707963267948966;
export const HALF_PI_REST = 6.123233995736766e-17;

/** π/2 in four slices. The first three have 33 bits, so their products with a count below 2^20 are exact. */
const HALF_PI_1 = 1.5707963267341256;
const HALF_PI_2 = 6.077100506303966e-11;
const HALF_PI_3 = 2.0222662487111665e-21;
const HALF_PI_4 = 8.4784276603689e-32;

/** 2/π·2^1216, rounded down. */
const TWO_OVER_PI =
  0xa2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1deb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b6babn;

/** An angle as quarter turns, which are right modulo 4, and a rest within about ±π/4. */
export interface Quadrant {
  quarters: number;
  rest: Wide;
}

/** Splits a finite angle of at least 0. */
export function quadrant(angle: number): Quadrant {
  if (angle >= 1 << 20) return farQuadrant(angle);
  const n = nearest(angle * (2 / Math.PI));
  const a = sum(angle - n * HALF_PI_1, -(n * HALF_PI_2));
  const b = sum(a.hi, -(n * HALF_PI_3));
  return { quarters: n, rest: sum(b.hi, a.lo + b.lo - n * HALF_PI_4) };
}

/**
 * Multiplies by 2/π in integers. The product has 190 bits of fraction; 137 are sound, and no double cancels more
 * than 62 of them.
 */
function farQuadrant(angle: number): Quadrant {
  const e = exponent(angle) - 52;
  const turns = BigInt(scale(angle, -e)) * (TWO_OVER_PI >> BigInt(1216 - 190 - e));

  // The fraction, in three runs of 48 bits. The first is signed, to go with the nearest quarter turn.
  const first = Number(BigInt.asIntN(48, turns >> 142n)) * powerOfTwo(-48);
  const second = Number(BigInt.asUintN(48, turns >> 94n)) * powerOfTwo(-96);
  const third = Number(BigInt.asUintN(48, turns >> 46n)) * powerOfTwo(-144);
  const fraction = add(sum(first, second), widen(third));
  return {
    quarters: Number(BigInt.asUintN(2, ((turns >> 189n) + 1n) >> 1n)),
    rest: multiply(fraction, { hi: HALF_PI, lo: HALF_PI_REST }),
  };
}
