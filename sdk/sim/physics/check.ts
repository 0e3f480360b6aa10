import { cos, sin } from "../detmath.ts";
import { hint } from "../suggest.ts";
import type { Pose, VecLike } from "./types.ts";
import { dot, Q, V } from "./vec.ts";

/** Of bodies, and of joints. */
export const MAX_SLOTS = 16384;
export const MAX_ID_BYTES = 64;
/** Along one side of a heightfield. */
export const MAX_SAMPLES = 1025;
export const MAX_PLACE = 1e6;
export const MIN_SIZE = 1e-3;
export const MAX_SIZE = 1e5;
export const MAX_SPEED = 500;
export const MAX_SPIN = 200;
/** Of an impulse, a direction or a distance. */
export const MAX_AMOUNT = 1e12;
export const MAX_INT = 0x7fffffff;

export function refuse(problem: string): never {
  throw new RangeError(`physics: ${problem}`);
}

export function noHandle(thing: "body" | "joint", handle: unknown): never {
  if (thing === "body" && typeof handle === "string") refuse(`"${handle}" is not a handle; resolveBody gives an id's`);
  return refuse(`no ${thing} has the handle ${handle}; it may have been removed`);
}

export function noId(id: unknown): never {
  return refuse(`no body has the id "${id}"`);
}

export function alike(planar: boolean, other: unknown): void {
  if (other !== planar) refuse(`that is not a ${planar ? 2 : 3}D world`);
}

export function roomForPoses(bodies: readonly number[], given: Float64Array | undefined): Float64Array {
  if (!Array.isArray(bodies)) refuse(`the bodies must be an array of handles, got ${show(bodies)}`);
  const out = given ?? new Float64Array(7 * bodies.length);
  if (!ArrayBuffer.isView(out)) refuse("the poses must go in a Float64Array");
  if (out.length < 7 * bodies.length) refuse(`the poses need ${7 * bodies.length} numbers, got ${out.length}`);
  return out;
}

export function bytes(given: unknown): void {
  if ((given as Uint8Array | undefined)?.[Symbol.toStringTag] !== "Uint8Array")
    refuse("a world's bytes must be a Uint8Array");
}

function show(value: unknown): string {
  return typeof value === "string" ? `"${value}"` : String(value);
}

function part(name: string, member: string, x: unknown, lo: number, hi: number): number {
  if (typeof x === "number" && x >= lo && x <= hi) return x;
  return refuse(`${name}${member} must be a number from ${lo} to ${hi}, got ${show(x)}`);
}

export function number(name: string, x: unknown, lo: number, hi: number): number {
  return part(name, "", x, lo, hi);
}

export function integer(name: string, x: unknown, lo: number, hi: number): number {
  if (typeof x === "number" && Number.isInteger(x) && x >= lo && x <= hi) return x + 0; // never -0
  return refuse(`${name} must be an integer from ${lo} to ${hi}, got ${show(x)}`);
}

/** Takes 32 bits, with or without a sign, since `1 << 31` and `~1` have one. */
export function layers(bits: unknown): number {
  return integer("ignoreLayers", bits ?? 0, -0x80000000, 0xffffffff) | 0;
}

export function flag(name: string, on: unknown = false): boolean {
  return typeof on === "boolean" ? on : refuse(`${name} must be true or false, got ${show(on)}`);
}

/** Refuses what is not an object, or has a member that is not known. */
export function members(name: string, value: unknown, known: readonly string[]): void {
  if (typeof value !== "object" || !value) refuse(`${name} must be an object, got ${show(value)}`);
  for (const key in value) {
    if (!known.includes(key)) refuse(`${name} has no member "${key}"; ${hint(key, known)}`);
  }
}

/** Refuses a part that would leave a 2D world's plane. */
export function flat(planar: boolean, name: string, member: string, x: unknown): void {
  if (planar && x !== 0) refuse(`${name}${member} must be 0 in a 2D world, got ${show(x)}`);
}

function parts(planar: boolean, name: string, a: VecLike, most: number, out: V): V {
  out.x = part(name, ".x", a?.x, -most, most);
  out.y = part(name, ".y", a.y, -most, most);
  out.z = part(name, ".z", planar ? (a.z ?? 0) : a.z, -most, most);
  return out;
}

export function vector(planar: boolean, name: string, a: VecLike, most: number, out = new V()): V {
  flat(planar, name, ".z", parts(planar, name, a, most, out).z);
  return out;
}

/** Checks a vector that things turn about. */
export function axial(planar: boolean, name: string, a: VecLike, most: number): V {
  const out = parts(planar, name, a, most, new V());
  flat(planar, name, ".x", out.x);
  flat(planar, name, ".y", out.y);
  return out;
}

export function heading(name: string, a: V): V {
  if (dot(a, a) < 1e-200) refuse(`${name} must have a length`);
  return a.unit(a);
}

export function rotation(planar: boolean, pose: Pose): Q {
  const q = new Q();
  if (pose.angle !== undefined) {
    if (pose.rotation) refuse("give a rotation or an angle, not both");
    const half = number("angle", pose.angle, -MAX_AMOUNT, MAX_AMOUNT) / 2;
    q.copy({ x: 0, y: 0, z: sin(half), w: cos(half) });
  } else if (pose.rotation !== undefined) {
    const { x, y, z } = axial(planar, "rotation", pose.rotation, MAX_AMOUNT);
    q.copy({ x, y, z, w: number("rotation.w", pose.rotation.w, -MAX_AMOUNT, MAX_AMOUNT) });
  }
  return q.square() < 1e-200 ? new Q() : q.normalize();
}

/** Returns text's UTF-8, or nothing if it has half of a surrogate pair. Not every engine has a TextEncoder. */
export function utf8(text: string): number[] | undefined {
  try {
    const pieces = encodeURIComponent(text).match(/%..|./g) ?? [];
    return pieces.map((piece) => (piece.length > 1 ? Number.parseInt(piece.slice(1), 16) : piece.charCodeAt(0)));
  } catch {
    return undefined;
  }
}
