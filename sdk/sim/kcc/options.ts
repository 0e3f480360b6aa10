// The 3D controller's types, and the part of its step that the options drive.

import type { Hit, Vec3 } from "../physics/types.ts";
import type { PhysicsWorld3D } from "../physics/world.ts";
import { finite, list, refuse, typed } from "./check.ts";
import type { DeterministicKccEvent3D } from "./events.ts";
import type { DeterministicKccBody } from "./platformer.ts";
import type { DeterministicKccJump, DeterministicKccOptions } from "./tuning.ts";
import { type DeterministicMovementWorld, NONE } from "./world.ts";

/** The 2D body with depth, in ordinary numbers. `platformId` may also name a dynamic or kinematic physics body. */
export interface DeterministicKccBody3D extends Omit<DeterministicKccBody, "wallSlideSide"> {
  z: number;
  vz: number;
  wallSlideSide?: -1 | 0 | 1;
}

export interface DeterministicKccInput3D {
  /** Units to move in this frame. */
  moveX: number;
  moveZ: number;
  jumpPressed?: boolean;
  /** Falls through one-way platforms. */
  dropPressed?: boolean;
}

/** All that is in it runs its full depth. */
export interface DeterministicKccWorld3D extends DeterministicMovementWorld {
  minZ: number;
  maxZ: number;
}

/** Added to a body's velocity, once. Impulses are summed in order of id, so their own order changes no bit. */
export interface DeterministicKccImpulse {
  id: string;
  vx: number;
  vy: number;
  vz: number;
}

/** Changes a body after the input and the impulses have set its velocity, and before gravity. */
export interface DeterministicKccProcessor {
  id: string;
  /** Processors run by rising order, and then by id. */
  order: number;
  process(
    body: DeterministicKccBody3D,
    input: Readonly<DeterministicKccInput3D>,
    frame: number,
  ): DeterministicKccBody3D;
}

export interface DeterministicKccOptions3D extends DeterministicKccOptions {
  frame: number;
  /** `liftOff` is how far a jump lifts the body at once. The default is a tenth of `impulse`. */
  jump?: DeterministicKccJump & { liftOff?: number };
  externalImpulses?: readonly DeterministicKccImpulse[];
  processors?: readonly DeterministicKccProcessor[];
  /** A world to collide with, after it has been stepped. Only its queries are used. */
  physics?: PhysicsWorld3D;
  /** The capsule's. The default is 0.5. */
  radius?: number;
  /** The capsule's. The default is four times the radius. */
  height?: number;
  ignoredPhysicsBodyIds?: readonly string[];
  /** Asked in turn about each hit. One that returns false lets the character through. */
  collisionFilters?: readonly ((hit: Readonly<Hit>) => boolean)[];
  /** Caps each push, in N·s. With 0, the default, there are none. */
  maxPushImpulse?: number;
  /** Dynamic and kinematic bodies can be stood on, carry the character, and stop its rise. */
  standOnDynamicBodies?: boolean;
  /** The same for static and kinematic bodies. */
  groundOnStaticBodies?: boolean;
}

/** An impulse for the game to apply to a dynamic body, before the physics world's next step. */
export interface DeterministicKccPush {
  bodyId: string;
  impulse: Vec3;
  point: Vec3;
}

export interface DeterministicKccStepResult3D {
  body: DeterministicKccBody3D;
  events: DeterministicKccEvent3D[];
  /** It began the frame in the air, and ended it on the ground. */
  landed: boolean;
  /** At most one a body. The step has not applied them. */
  physicsImpulses: DeterministicKccPush[];
  /** How often a wall, a bound, the ground or a physics body changed its way. */
  correctionCount: number;
  /** The rays, casts and overlaps that it took. */
  physicsQueryCount: number;
  collisionFilterCalls: number;
  collisionFilterRejectedHits: number;
  /** Of the body's numbers and the events. An unsigned 32-bit integer. */
  checksum: number;
}

/** Refuses the options that concern physics bodies, if they are not of their types. */
export function checkPhysics(options: DeterministicKccOptions3D): void {
  const { physics, collisionFilters: filters = NONE, ignoredPhysicsBodyIds: ids = NONE } = options;
  if (physics && typeof physics.shapeCast !== "function") refuse("KCC physics", "a PhysicsWorld3D", physics);
  list("KCC collisionFilters", filters);
  list("KCC ignoredPhysicsBodyIds", ids);
  for (let i = 0; i < filters.length; i++) typed(`KCC collisionFilters[${i}]`, filters[i], "function");
  for (let i = 0; i < ids.length; i++) typed(`KCC ignoredPhysicsBodyIds[${i}]`, ids[i], "string");
}

/** Returns a copy of the body with its velocity for this frame. */
export function processed(
  given: Readonly<DeterministicKccBody3D>,
  input: Readonly<DeterministicKccInput3D>,
  options: DeterministicKccOptions3D,
): DeterministicKccBody3D {
  const { externalImpulses: impulses = NONE, processors = NONE } = options;
  finite("KCC input.moveX", input.moveX);
  finite("KCC input.moveZ", input.moveZ);
  list("KCC externalImpulses", impulses);
  list("KCC processors", processors);
  for (let i = 0; i < impulses.length; i++) {
    const impulse = impulses[i] as DeterministicKccImpulse;
    if (typeof impulse?.id !== "string") refuse(`KCC externalImpulses[${i}].id`, "a string", impulse?.id);
    if (Number.isFinite(impulse.vx) && Number.isFinite(impulse.vy) && Number.isFinite(impulse.vz)) continue;
    for (const axis of ["vx", "vy", "vz"] as const) finite(`KCC externalImpulses[${i}].${axis}`, impulse[axis]);
  }
  for (let i = 0; i < processors.length; i++) {
    const { id, order, process } = processors[i] as DeterministicKccProcessor;
    if (typeof id === "string" && Number.isFinite(order) && typeof process === "function") continue;
    typed(`KCC processors[${i}].id`, id, "string");
    finite(`KCC processors[${i}].order`, order);
    typed(`KCC processors[${i}].process`, process, "function");
  }
  let vx = 0;
  let vy = 0;
  let vz = 0;
  for (const impulse of impulses.length > 1 ? impulses.slice().sort(impulseOrder) : impulses) {
    vx += impulse.vx;
    vy += impulse.vy;
    vz += impulse.vz;
  }
  let body = { ...given, vx: input.moveX + vx, vy: given.vy + vy, vz: input.moveZ + vz };
  for (const processor of processors.length > 1 ? processors.slice().sort(processorOrder) : processors) {
    body = processor.process(body, input, options.frame);
    if (!body) throw new TypeError(`KCC processor "${processor.id}" must return a body`);
  }
  finite("KCC body.x", body.x);
  finite("KCC body.y", body.y);
  finite("KCC body.z", body.z);
  finite("KCC body.vx", body.vx);
  finite("KCC body.vy", body.vy);
  finite("KCC body.vz", body.vz);
  return body;
}

function impulseOrder(a: DeterministicKccImpulse, b: DeterministicKccImpulse): number {
  return idOrder(a.id, b.id) || a.vx - b.vx || a.vy - b.vy || a.vz - b.vz;
}

function processorOrder(a: DeterministicKccProcessor, b: DeterministicKccProcessor): number {
  return a.order - b.order || idOrder(a.id, b.id);
}

/** By code point, as Go compares strings. `<` would go by UTF-16 units. */
function idOrder(a: string, b: string): number {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}
