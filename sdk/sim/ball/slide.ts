import { dot, plus, type Vec3, vec } from "../collide/vec.ts";

/** A speed into a surface, in units a second, that is only rounding. */
const ROUNDING = 1e-7;

/** What is left of a velocity that may go into none of these surfaces: along one, along a crease, or nothing. */
export function slide(velocity: Vec3, normals: readonly Vec3[]): Vec3 {
  const free = (v: Vec3): boolean => normals.every((normal) => dot(v, normal) >= -ROUNDING);
  if (free(velocity)) return velocity;
  for (const normal of normals) {
    const into = dot(velocity, normal);
    const along = plus(velocity, normal, -into);
    if (into < 0 && free(along)) return along;
  }
  for (const [i, a] of normals.entries()) {
    for (const b of normals.slice(0, i)) {
      const crease = vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
      const size = dot(crease, crease);
      if (size < ROUNDING) continue;
      const along = plus(vec(0, 0, 0), crease, dot(velocity, crease) / size);
      if (free(along)) return along;
    }
  }
  return vec(0, 0, 0);
}
