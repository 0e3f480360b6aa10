// A 3D body within one step. Its capsule floats: the lowest point is `lift` above the feet, and a ray finds the
// ground. So the feet are exactly on a slope, and a low ledge passes under the capsule.

import type { BodyType, Hit, Probe, Vec3 } from "../physics/types.ts";
import type { PhysicsWorld3D } from "../physics/world.ts";
import { amount, finite, refuse } from "./check.ts";
import { PHYSICS_CONTACT } from "./events.ts";
import type { Motion } from "./motion.ts";
import type { DeterministicKccOptions3D, DeterministicKccPush, DeterministicKccWorld3D } from "./options.ts";
import { NONE } from "./world.ts";

/** The steepest walk on physics bodies, about 50°. */
const DEFAULT_RISE = 1.2;
/** The gap that a capsule keeps from what stopped it. */
export const SKIN = 1e-4;
/** A length too short to have a direction. */
export const TINY = 1e-9;
/** How far from the origin a physics world reaches. */
const MAX_PLACE = 1e6;

export const UP: Vec3 = { x: 0, y: 1, z: 0 };
export const DOWN: Vec3 = { x: 0, y: -1, z: 0 };
const DYNAMIC: BodyType[] = ["dynamic"];
const STATIC: BodyType[] = ["static"];

export interface Capsule {
  radius: number;
  halfHeight: number;
  lift: number;
  /** The highest edge above the feet that can be walked up. */
  ledge: number;
  /** The least y of the normal of ground that can be walked up. */
  level: number;
  /** The steepest that the feet follow down. */
  descent: number;
}

export interface Character extends Motion {
  readonly world: DeterministicKccWorld3D;
  readonly options: DeterministicKccOptions3D;
  readonly capsule: Capsule;
  z: number;
  vx: number;
  vz: number;
  stoppedZ: boolean;
  /** The physics body under the feet, at -Infinity if there is none. A static one has no id here. */
  supportY: number;
  supportId: string;
  readonly pushes: DeterministicKccPush[];
  corrections: number;
  queries: number;
  filterCalls: number;
  rejectedHits: number;
}

export function capsuleOf(options: DeterministicKccOptions3D): Capsule {
  const { radius = 0.5, height = 4 * radius, stepHeight = 0, maxPushImpulse = 0 } = options;
  if (finite("KCC radius", radius) <= 0) refuse("KCC radius", "above 0", radius);
  if (finite("KCC height", height) < 2 * radius) refuse("KCC height", "at least twice the radius", height);
  amount("KCC maxPushImpulse", maxPushImpulse, false);
  const rise = Math.min(options.maxSlopeRisePerUnit ?? DEFAULT_RISE, 1e3);
  const secant = Math.sqrt(1 + rise * rise);
  // The first clears the steepest slope. The round end itself climbs the last part of a step.
  const forSlopes = radius * Math.min(1, secant - 1) + 2 * SKIN;
  const forSteps = stepHeight - radius * (1 - 1 / secant);
  const lift = Math.max(forSlopes, Math.min(forSteps, height - 2 * radius));
  const halfHeight = Math.max(0, (height - lift) / 2 - radius);
  const level = 1 / secant - TINY;
  return { radius, halfHeight, lift, ledge: lift + radius * (1 - level), level, descent: Math.min(rise, 2) };
}

export function reachZ(c: Character, to: number): number {
  const z = Math.min(Math.max(to, c.world.minZ), c.world.maxZ);
  if (z !== to) c.stoppedZ = true;
  return z;
}

/** Whether a type of body can be stood on, and stops a rise. If any can, a kinematic one can. */
export function holds(c: Character, type: BodyType): boolean {
  const { standOnDynamicBodies, groundOnStaticBodies } = c.options;
  return !!((standOnDynamicBodies && type !== "static") || (groundOnStaticBodies && type !== "dynamic"));
}

export function probe(c: Character, y: number): Probe & { position: Vec3 } {
  const { radius, halfHeight, lift } = c.capsule;
  return {
    shape: { type: "capsule", radius, halfHeight },
    position: { x: c.x, y: y + (lift + radius + halfHeight), z: c.z },
  };
}

/** Whether a point is outside any physics world, as after a long fall with no floor. Nothing is met there. */
export function beyond({ x, y, z }: Vec3): boolean {
  return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > MAX_PLACE;
}

export function admits(c: Character, hit: Hit): boolean {
  for (const filter of c.options.collisionFilters ?? NONE) {
    c.filterCalls++;
    const blocks = filter(hit);
    if (blocks === true) continue;
    if (blocks !== false) refuse("KCC collisionFilters' answer", "true or false", blocks);
    c.rejectedHits++;
    return false;
  }
  return true;
}

/**
 * The first hit that the filters admit, of the capsule with its feet at a height, or of a ray from a point.
 * Except in a `slide`, only bodies that hold count. It passes through the body `except`.
 */
export function cast(
  c: Character,
  kind: "slide" | "vertical",
  from: number | Vec3,
  way: Vec3,
  distance: number,
  except: number,
): Hit | undefined {
  const { standOnDynamicBodies, groundOnStaticBodies, ignoredPhysicsBodyIds = NONE } = c.options;
  const physics = c.options.physics as PhysicsWorld3D;
  const ignoreTypes = kind === "slide" ? NONE : !standOnDynamicBodies ? DYNAMIC : !groundOnStaticBodies ? STATIC : NONE;
  const shaped = typeof from === "number" ? probe(c, from) : undefined;
  const origin = shaped?.position ?? (from as Vec3);
  if (beyond(origin)) return undefined;
  for (let ignoreIds = ignoredPhysicsBodyIds; ; ) {
    c.queries++;
    const filter = { ignoreIds, ignoreTypes };
    const hit = shaped
      ? physics.shapeCast(shaped, way, distance, filter)
      : physics.raycast(origin, way, distance, filter);
    if (!hit) return undefined;
    if (hit.body !== except && admits(c, hit)) return hit;
    ignoreIds = [...ignoreIds, hit.id];
  }
}

export function rayDown(c: Character, origin: Vec3, distance: number): Hit | undefined {
  return cast(c, "vertical", origin, DOWN, distance, 0);
}

/** Moves the body along y, as far as all physics bodies but one let it, and says whether that was all the way. */
export function rise(c: Character, dy: number, except: number): boolean {
  if (c.options.physics && holds(c, "kinematic") && Math.abs(dy) > TINY) {
    const way = dy > 0 ? UP : DOWN;
    const hit = cast(c, "vertical", c.y, way, Math.abs(dy), except);
    if (hit) {
      c.y += way.y * Math.max(0, hit.distance - SKIN);
      touch(c);
      return false;
    }
  }
  c.y += dy;
  return true;
}

export function length(x: number, z: number): number {
  return Math.sqrt(x * x + z * z);
}

export function touch(c: Character): void {
  c.events |= PHYSICS_CONTACT;
  c.corrections++;
}
