// Exact integer arithmetic past 53 bits. Doubles do it wherever they are exact, and big integers do the rest.
// Adding 0 to a result turns -0 into 0, which a room's hash would tell apart.

export const MAX = 9007199254740991;

/** A fraction is an integer with 48 bits after the point. It is multiplied in two halves. */
export const ONE = 281474976710656;
const HALVES = 16777216;

export function result(name: string, value: number): number {
  if (Math.abs(value) > MAX) throw new RangeError(`math.${name}: overflow; the result must be within ±${MAX}`);
  return value + 0;
}

/** (a × b + c × d) ÷ divisor, cut toward zero. */
export function over(name: string, a: number, b: number, c: number, d: number, divisor: number): number {
  if (Math.abs(a * b) + Math.abs(c * d) <= MAX) return Math.trunc((a * b + c * d) / divisor) + 0;
  return result(name, Number((BigInt(a) * BigInt(b) + BigInt(c) * BigInt(d)) / BigInt(divisor)));
}

/** √(a × b + c × c), rounded down. `Math.sqrt` is only a first guess. */
export function root(name: string, a: number, b: number, c: number): number {
  const square = a * b + c * c;
  const guess = Math.floor(Math.sqrt(square));
  if (square <= MAX) return (guess * guess > square ? guess - 1 : guess) + 0;
  const exact = BigInt(a) * BigInt(b) + BigInt(c) * BigInt(c);
  let above = BigInt(guess);
  while (above * above <= exact) above++;
  while (above * above > exact) above--;
  return result(name, Number(above));
}

/** value × fraction, to the nearest integer. Neither is negative, and the fraction is at most `ONE`. */
export function times(value: number, fraction: number): number {
  const valueHigh = Math.floor(value / HALVES);
  const valueLow = value - valueHigh * HALVES;
  const high = Math.floor(fraction / HALVES);
  const low = fraction - high * HALVES;
  const cross = valueHigh * low;
  const crossHigh = Math.floor(cross / HALVES);
  const rest = cross - crossHigh * HALVES + valueLow * high + Math.floor((valueLow * low) / HALVES) + HALVES / 2;
  return valueHigh * high + crossHigh + Math.floor(rest / HALVES);
}

/** The fraction part ÷ whole, rounded down, for a part from 0 to whole. */
export function ratio(part: number, whole: number): number {
  if (whole * HALVES > MAX) return Number((BigInt(part) * BigInt(ONE)) / BigInt(whole));
  const high = Math.floor((part * HALVES) / whole);
  return high * HALVES + Math.floor(((part * HALVES - high * whole) * HALVES) / whole);
}

export function signed(size: number, negative: boolean): number {
  return negative ? 0 - size : size + 0;
}

/** `times` for either sign, so a half goes away from zero. */
export function scaled(value: number, fraction: number): number {
  return signed(times(Math.abs(value), Math.abs(fraction)), value < 0 !== fraction < 0);
}
