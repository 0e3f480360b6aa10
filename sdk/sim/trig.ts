/** π/2 in two slices. The first has 33 bits, so its product with a count below 2^20 is exact. */
const QUARTER_UPPER = 1.5707963267341256;
const QUARTER_LOWER = 6.077100506506192e-11;

/**
 * The sine that the vehicle turns by, with the same bits in every engine. Within ±1e6 radians it is off by under 1e-15.
 * It is a few lines, which every page can afford; `detmath.sin` is for any angle.
 */
export function psin(angle: number): number {
  return sine(angle, 0);
}

/** The cosine that goes with `psin`. */
export function pcos(angle: number): number {
  return sine(angle, 1);
}

/** The sine of an angle plus some quarter turns, by Taylor's series about the nearest quarter turn. */
function sine(angle: number, quarters: number): number {
  const nearest = Math.floor(angle / QUARTER_UPPER + 0.5);
  const rest = Math.max(-1, Math.min(1, angle - nearest * QUARTER_UPPER - nearest * QUARTER_LOWER));
  const quadrant = (quarters + nearest) & 3;
  let total = 1;
  for (let power = 17 - (quadrant & 1); power > 1; power -= 2) {
    total = 1 - total * ((rest * rest) / (power * (power - 1)));
  }
  return (quadrant > 1 ? -total : total) * (quadrant & 1 ? 1 : rest);
}
