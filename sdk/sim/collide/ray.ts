import { createSolid, gapTo, type Hull, normalOf, POINT, SLOPE, type Solid } from "./solid.ts";
import { dot, finite, heading, plus, type Vec3, ZERO } from "./vec.ts";

/** Where a ray, a sphere or a hull first meets a solid. */
export interface Hit {
  /** How far it travelled. */
  dist: number;
  /** Where it touches; for a hull, where its feet are then. */
  point: Vec3;
  /** Out of the solid, at length 1. */
  normal: Vec3;
  /** Counts through the boxes and then the ramps. */
  solid: number;
}

export function pierce(solid: Solid, origin: Vec3, dir: Vec3): Hit | undefined {
  let dist = 0;
  let leave = Infinity;
  let normal = plus(ZERO, dir, -1);
  for (let face = 0; face < solid.faces; face++) {
    const gap = gapTo(solid, face, POINT, origin);
    const rate = dot(normalOf(solid, face), dir);
    const at = -gap / rate;
    if (rate > 0) leave = Math.min(leave, at);
    else if (rate < 0) {
      if (at >= dist) [dist, normal] = [Math.abs(at), { ...normalOf(solid, face) }];
    }
    // A solid owns its three min faces and no others, so a seam belongs to one side.
    else if (gap > 0 || (gap === 0 && (face & 1 || face === SLOPE))) return undefined;
  }
  return dist <= leave && leave > 0 ? { dist, point: plus(origin, dir, dist), normal, solid: solid.index } : undefined;
}

/** A world's `raycast`, against one hull that stands at `feet`. */
export function raycastHull(hull: Hull, feet: Vec3, origin: Vec3, dir: Vec3, range: number): Hit | undefined {
  const { x, y, z } = feet;
  const box = createSolid([x - hull.radius, y - hull.radius, z, x + hull.radius, y + hull.radius, z + hull.height], 0);
  const way = heading(origin, dir, range);
  const hit = way && finite(box.min) && finite(box.max) ? pierce(box, origin, way) : undefined;
  return hit && hit.dist <= range ? hit : undefined;
}
