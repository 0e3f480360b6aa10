import { moveAmongBodies } from "./bodies.ts";
import { type Character, capsuleOf, reachZ, rise } from "./capsule.ts";
import { count, finite, integer, onlyKnown } from "./check.ts";
import { BUFFERED_JUMP, COYOTE_JUMP, LEDGE, namesOf, WALL_SLIDE } from "./events.ts";
import { fold, foldNumber } from "./hash.ts";
import { findGround, land, reach, ride } from "./motion.ts";
import {
  checkPhysics,
  type DeterministicKccBody3D,
  type DeterministicKccInput3D,
  type DeterministicKccOptions3D,
  type DeterministicKccStepResult3D,
  type DeterministicKccWorld3D,
  processed,
} from "./options.ts";
import { checkStride } from "./stride.ts";
import { coyoteLeft, fallen, OPTIONS, tuningOf } from "./tuning.ts";
import { checkBounds, checkWorld } from "./world.ts";

const OPTIONS_3D = /* @__PURE__ */ OPTIONS.concat(
  "frame",
  "externalImpulses",
  "processors",
  "physics",
  "radius",
  "height",
  "ignoredPhysicsBodyIds",
  "collisionFilters",
  "maxPushImpulse",
  "standOnDynamicBodies",
  "groundOnStaticBodies",
);

/** Advances a character by one frame: processors, gravity, move, collide, and then the jump. It changes no argument. */
export function stepDeterministicKcc3D(
  given: Readonly<DeterministicKccBody3D>,
  input: Readonly<DeterministicKccInput3D>,
  world: DeterministicKccWorld3D,
  options: DeterministicKccOptions3D,
): DeterministicKccStepResult3D {
  const frame = integer("KCC frame", options?.frame);
  checkWorld(world, false);
  checkBounds("KCC world", "Z", world.minZ, world.maxZ, false);
  onlyKnown("KCC options", options, OPTIONS_3D);
  checkPhysics(options);
  const tuning = tuningOf(options, false);
  const liftOff = finite("KCC jump.liftOff", options.jump?.liftOff ?? tuning.impulse / 10);
  const body = processed(given, input, options);
  checkStride("moveX", input.moveX, world.maxX - world.minX, tuning.impulse);
  checkStride("moveZ", input.moveZ, world.maxZ - world.minZ, tuning.impulse);
  const { x, y, grounded, platformId } = body;
  const coyoteFrames = count("KCC body.coyoteFrames", body.coyoteFrames, 0);
  const waited = Math.max(0, count("KCC body.jumpBufferFrames", body.jumpBufferFrames, 0) - 1);
  const buffer = input.jumpPressed ? tuning.bufferFrames : waited;
  const jumps = buffer > 0 && (grounded || coyoteFrames > 0);

  const c: Character = {
    world,
    frame,
    whole: false,
    stepHeight: tuning.stepHeight,
    maxRise: tuning.maxSlopeRisePerUnit,
    fromX: x,
    fromY: y,
    x,
    y,
    vy: fallen(tuning, body.vy, !!body.wallSlideSide),
    grounded,
    events: 0,
    wall: 0,
    platform: undefined,
    ground: 0,
    groundEvent: 0,
    options,
    capsule: capsuleOf(options),
    z: body.z,
    vx: body.vx,
    vz: body.vz,
    stoppedZ: false,
    supportY: -Infinity,
    supportId: "",
    pushes: [],
    corrections: 0,
    queries: 0,
    filterCalls: 0,
    rejectedHits: 0,
  };
  const carried = grounded && platformId ? ride(c, platformId) : 0;
  if (options.physics) moveAmongBodies(c, options.physics, platformId, carried);
  else {
    c.x = reach(c, c.x + (carried + c.vx));
    c.z = reachZ(c, c.z + c.vz);
  }
  const underfoot = settle(c, !!input.dropPressed);
  if (jumps) {
    rise(c, Math.min(Math.max(c.y + liftOff, world.minY), world.maxY) - c.y, 0);
    c.vy = tuning.impulse;
    c.grounded = false;
    c.events |= grounded ? BUFFERED_JUMP : BUFFERED_JUMP | COYOTE_JUMP;
  }

  // Adding 0 turns -0 into 0, which a room's hash would tell apart.
  const next: DeterministicKccBody3D = {
    x: c.x + 0,
    y: c.y + 0,
    z: c.z + 0,
    vx: c.vx + 0,
    vy: c.vy + 0,
    vz: c.vz + 0,
    grounded: c.grounded,
    coyoteFrames: coyoteLeft(tuning, body, jumps, c.grounded),
    jumpBufferFrames: jumps ? 0 : buffer,
    wallSlideSide: c.events & WALL_SLIDE ? c.wall : 0,
  };
  if (c.grounded && underfoot) next.platformId = underfoot;
  return {
    body: next,
    events: namesOf(c.events),
    landed: c.grounded && !given.grounded,
    physicsImpulses: c.pushes,
    correctionCount: c.corrections,
    physicsQueryCount: c.queries,
    collisionFilterCalls: c.filterCalls,
    collisionFilterRejectedHits: c.rejectedHits,
    checksum: checksumOf(next, c.events),
  };
}

/** Ends the move on the higher of the world's ground and a physics body's, and returns its id if it can carry. */
function settle(c: Character, drop: boolean): string {
  const y = c.y + c.vy;
  findGround(c, drop);
  let id = c.platform?.id ?? "";
  if (c.supportY > c.ground || (c.supportY === c.ground && !c.platform)) {
    c.ground = c.supportY;
    c.groundEvent = 0;
    c.platform = undefined;
    id = c.supportId;
  }
  land(c, y);
  const bounded = (c.events & LEDGE) !== 0;
  c.corrections += (c.wall ? 1 : 0) + (bounded ? 1 : 0) + (c.stoppedZ ? 1 : 0) + (c.y !== y ? 1 : 0);
  if (c.wall || bounded) c.vx = 0;
  if (c.stoppedZ) {
    c.vz = 0;
    c.events |= LEDGE;
  }
  return id;
}

function checksumOf(body: DeterministicKccBody3D, events: number): number {
  let hash = foldNumber(foldNumber(foldNumber(fold(1, events), body.x), body.y), body.z);
  hash = foldNumber(foldNumber(foldNumber(hash, body.vx), body.vy), body.vz);
  return fold(fold(fold(hash, body.grounded ? 1 : 0), body.coyoteFrames), body.jumpBufferFrames) >>> 0;
}
