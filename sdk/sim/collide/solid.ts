import { unit, type Vec3, vec } from "./vec.ts";

/** An upright box with a square footprint, placed by the middle of its base: its feet. */
export interface Hull {
  /** Half the footprint's side. */
  radius: number;
  height: number;
}

export const POINT: Hull = { radius: 0, height: 0 };

// A solid's faces are -x, +x, -y, +y, and then these. A ramp's top is the level plane through its high edge.
export const BOTTOM = 4;
export const TOP = 5;
export const SLOPE = 6;

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** A box or a ramp: the space behind all of its faces. */
export interface Solid extends Bounds {
  row: readonly number[];
  /** The top's normal. */
  slope: Vec3;
  /** The top's heights at the min and the max end. */
  lo: number;
  hi: number;
  faces: number;
  /** Settles ties, so that no result depends on the tree. */
  index: number;
}

const BOX_NORMALS: Vec3[] = [
  { x: -1, y: 0, z: 0 },
  { x: 1, y: 0, z: 0 },
  { x: 0, y: -1, z: 0 },
  { x: 0, y: 1, z: 0 },
  { x: 0, y: 0, z: -1 },
  { x: 0, y: 0, z: 1 },
];

export function createSolid(row: readonly number[], index: number): Solid {
  const [minX = 0, minY = 0, minZ = 0, maxX = 0, maxY = 0, maxZ = 0, axis, lo = maxZ, hi = maxZ] = row;
  const slope = unit(axis ? vec(0, lo - hi, maxY - minY) : vec(lo - hi, 0, maxX - minX));
  const faces = lo === hi ? SLOPE : SLOPE + 1;
  return { min: vec(minX, minY, minZ), max: vec(maxX, maxY, maxZ), row, slope, lo, hi, faces, index };
}

/** The result is shared: copy it before handing it out. */
export function normalOf(solid: Solid, face: number): Readonly<Vec3> {
  return face === SLOPE ? solid.slope : (BOX_NORMALS[face] as Vec3);
}

/** How far a hull is in front of a face. It is inside the solid when every gap is below 0. */
export function gapTo(solid: Solid, face: number, hull: Hull, feet: Vec3): number {
  const { min, max, slope } = solid;
  if (face === TOP) return feet.z - max.z;
  if (face === BOTTOM) return min.z - feet.z - hull.height;
  if (face < 2) return (face ? feet.x - max.x : min.x - feet.x) - hull.radius;
  if (face < BOTTOM) return (face > 2 ? feet.y - max.y : min.y - feet.y) - hull.radius;
  const corner = hull.radius * Math.abs(slope.x + slope.y);
  return slope.x * (feet.x - min.x) + slope.y * (feet.y - min.y) + slope.z * (feet.z - solid.lo) - corner;
}

/** The face with the largest gap. */
export function nearestFace(solid: Solid, hull: Hull, feet: Vec3): number {
  let nearest = 0;
  let largest = -Infinity;
  for (let face = 0; face < solid.faces; face++) {
    const gap = gapTo(solid, face, hull, feet);
    if (gap >= largest) {
      nearest = face;
      largest = gap;
    }
  }
  return nearest;
}
