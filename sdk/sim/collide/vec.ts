/** A point or a direction. Z is up. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

export function vec(x: number, y: number, z: number): Vec3 {
  return { x, y, z };
}

export function copy(a: Vec3): Vec3 {
  return vec(a.x, a.y, a.z);
}

export const ZERO: Readonly<Vec3> = { x: 0, y: 0, z: 0 };

export function set(out: Vec3, x: number, y: number, z: number): Vec3 {
  out.x = x;
  out.y = y;
  out.z = z;
  return out;
}

export function dot(a: Vec3, b: Vec3): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function length(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

/** Returns a + b·scale, in `out`. */
export function plus(a: Vec3, b: Vec3, scale: number, out = vec(0, 0, 0)): Vec3 {
  return set(out, a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale);
}

export function unit(a: Vec3): Vec3 {
  const size = length(a);
  return vec(a.x / size, a.y / size, a.z / size);
}

export function finite(a: Vec3): boolean {
  return dot(a, a) < Infinity;
}

/** Returns `dir` at length 1, if a query along it means anything. */
export function heading(origin: Vec3, dir: Vec3, reach: number): Vec3 | undefined {
  const way = unit(dir);
  return finite(origin) && finite(way) && dot(way, way) > 0 && reach >= 0 ? way : undefined;
}

/** The square of the length as seen from above. */
export function level(a: Vec3): number {
  return a.x * a.x + a.y * a.y;
}

export function largest(a: Vec3): number {
  return Math.max(Math.abs(a.x), Math.abs(a.y), Math.abs(a.z));
}

export function clamp(value: number, limit: number): number {
  return Math.max(-limit, Math.min(limit, value));
}
