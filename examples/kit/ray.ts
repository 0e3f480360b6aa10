import type { Point } from "./stage.ts";

/** How far a ray goes, up to its range, before it meets one of these round bodies. */
export function rayLength<Body extends Point>(
  from: Point,
  yaw: number,
  range: number,
  bodies: Body[],
  radiusOf: (body: Body) => number,
): number {
  let length = range;
  for (const body of bodies) {
    const along = (body.x - from.x) * Math.cos(yaw) + (body.y - from.y) * Math.sin(yaw);
    const aside = (body.y - from.y) * Math.cos(yaw) - (body.x - from.x) * Math.sin(yaw);
    if (Math.abs(aside) > radiusOf(body)) continue;
    const halfChord = Math.sqrt(radiusOf(body) ** 2 - aside ** 2);
    if (along + halfChord >= 0) length = Math.min(length, Math.max(0, along - halfChord));
  }
  return length;
}
