import type { Hit } from "./ray.ts";
import { gapTo, nearestFace, normalOf, POINT, SLOPE, type Solid } from "./solid.ts";
import { ROUNDING_SHARE } from "./tree.ts";
import { dot, length, plus, unit, type Vec3, vec } from "./vec.ts";

/** Where a sphere touches or overlaps a solid. */
export interface Contact {
  /** Moving the sphere this far along `normal` frees it. */
  depth: number;
  /** The closest to the sphere's centre on the solid's surface. */
  point: Vec3;
  /** Out of the solid, at length 1. */
  normal: Vec3;
  /** Counts through the boxes and then the ramps. */
  solid: number;
}

/** A swept sphere has arrived when it is within this share of its radius. */
const ARRIVED_SHARE = 1e-9;
/** A path that closes on a solid at less than this rate only grazes it, as a rolling ball does each tile's edge. */
export const GRAZING_RATE = 1e-4;
const MAX_ADVANCES = 40;

/** Newton's method on the distance to the solid. That is convex along a line, so no step overshoots. */
export function advance(solid: Solid, centre: Vec3, radius: number, dir: Vec3): Hit | undefined {
  for (let dist = 0, advances = 0; ; advances++) {
    const { depth, point, normal } = contact(solid, plus(centre, dir, dist), radius);
    const rate = dot(normal, dir);
    const arrived = -depth <= radius * ARRIVED_SHARE || advances === MAX_ADVANCES;
    if (arrived && rate < -GRAZING_RATE) return { dist, point, normal, solid: solid.index };
    if (arrived || !(rate < 0)) return undefined;
    dist += depth / rate;
  }
}

/** The depth is below 0 for a sphere that is clear of the solid. */
export function contact(solid: Solid, centre: Vec3, radius: number): Contact {
  const face = nearestFace(solid, POINT, centre);
  const gap = gapTo(solid, face, POINT, centre);
  if (gap > 0) {
    const point = closest(solid, centre);
    const away = plus(centre, point, -1);
    // Any nearer, and rounding would choose the direction.
    if (length(away) > length(centre) * ROUNDING_SHARE) {
      return { depth: radius - length(away), point, normal: unit(away), solid: solid.index };
    }
  }
  const normal = { ...normalOf(solid, face) };
  return { depth: radius - gap, point: plus(centre, normal, -gap), normal, solid: solid.index };
}

/** Takes a point outside the solid. */
function closest(solid: Solid, p: Vec3): Vec3 {
  const point = keepIn(solid, p, solid.min.z);
  if (solid.faces > SLOPE && gapTo(solid, SLOPE, POINT, point) > 0) {
    return keepIn(solid, plus(p, solid.slope, -gapTo(solid, SLOPE, POINT, p)), Math.min(solid.lo, solid.hi));
  }
  return point;
}

function keepIn({ min, max }: Solid, p: Vec3, lowest: number): Vec3 {
  return vec(
    Math.max(min.x, Math.min(max.x, p.x)),
    Math.max(min.y, Math.min(max.y, p.y)),
    Math.max(lowest, Math.min(max.z, p.z)),
  );
}
