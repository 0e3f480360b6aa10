import type { Mover } from "./mover.ts";
import type { Solid } from "./solid.ts";
import { PARALLEL_SHARE } from "./sweep.ts";
import { clamp, copy, dot, level, plus, set, type Vec3, vec, ZERO } from "./vec.ts";

/** How many faces one sub-step slides along. The rest of its time is lost. */
const MAX_BUMPS = 8;
/** In units a second: more than rounding leaves of a velocity that was turned along a face. */
const CLOSING_SPEED = 1e-6;
const UP: Readonly<Vec3> = { x: 0, y: 0, z: 1 };

/** A hull at the first wall of a stride, with `left` seconds to go. */
interface Block {
  position: Vec3;
  velocity: Vec3;
  left: number;
  /** The rise onto the highest of that stride's walls that is lower than a step, or 0. */
  ledge: number;
}

/**
 * Runs one sub-step of `dt` seconds. In the air, half of gravity comes before the move and half after, which follows a
 * parabola exactly. Each axis of the velocity is held within ±limit.
 */
export function slide(mover: Mover, dt: number, gravity: number, limit: number): void {
  const fall = (gravity * dt) / 2;
  pull(mover.velocity, mover.grounded ? 0 : fall, limit);
  if (mover.grounded) walk(mover, dt);
  else fly(mover, dt);
  if (!mover.grounded) {
    pull(mover.velocity, fall, limit);
    mover.findGround();
  }
}

function pull(velocity: Vec3, fall: number, limit: number): void {
  set(velocity, clamp(velocity.x, limit), clamp(velocity.y, limit), clamp(velocity.z - fall, limit));
}

/**
 * Moves along the ground. From a wall it tries again a step higher, and then just high enough, in case of a lintel. It
 * keeps whichever gets furthest.
 */
function walk(mover: Mover, dt: number): void {
  const { footing, skin } = mover;
  const lowest = mover.position.z - Math.max(footing.stepHeight, footing.groundTrace);
  const wall = stride(mover, dt);
  mover.grounded = false;
  if (wall) {
    climb(mover, wall, footing.stepHeight - skin, lowest); // the feet are a skin up already
    climb(mover, wall, wall.ledge, lowest);
  }
  mover.grounded ||= mover.land(mover.position.z - lowest);
}

/** Strides on from a wall, higher by `rise`. That is kept if it gets further, and lands no lower than `lowest`. */
function climb(mover: Mover, wall: Block, rise: number, lowest: number): void {
  if (rise <= 0) return;
  const { skin, position, velocity } = mover;
  mover.position = copy(wall.position);
  mover.velocity = copy(wall.velocity);
  mover.travel(vec(0, 0, rise));
  stride(mover, wall.left);
  const gain = level(plus(mover.position, wall.position, -1)) - level(plus(position, wall.position, -1));
  if (gain > skin * skin * PARALLEL_SHARE && mover.land(mover.position.z - lowest)) mover.grounded = true;
  else {
    mover.position = position;
    mover.velocity = velocity;
  }
}

/** Moves at the level velocity, up ramps and along walls. */
function stride(mover: Mover, dt: number): Block | undefined {
  const { position, velocity, footing, skin } = mover;
  let wall: Block | undefined;
  let ground = UP;
  let roofed = false;
  for (let bump = 0, left = dt; bump < MAX_BUMPS && level(velocity) > 0; bump++) {
    const move = plus(ZERO, velocity, left);
    move.z = Math.max(0, -dot(ground, move) / ground.z);
    const normal = mover.travel(move);
    if (!normal) break;
    left -= left * mover.share;
    if (normal.z < 0) {
      ground = UP;
      roofed = true;
    } else if (mover.standable(normal.z) && !roofed) ground = normal;
    else {
      wall ??= { position: copy(position), velocity: copy(velocity), left, ledge: 0 };
      const rise = (mover.met.solid as Solid).max.z + skin - wall.position.z;
      if (rise < footing.stepHeight - skin) wall.ledge = Math.max(wall.ledge, rise);
      // Seen from above, every face lies along x or y.
      if (normal.x) velocity.x = 0;
      else velocity.y = 0;
    }
  }
  return wall;
}

/** Slides through the air until it meets ground, and walks from there. */
function fly(mover: Mover, dt: number): void {
  let last = ZERO;
  let before = ZERO;
  for (let bump = 0, left = dt; bump < MAX_BUMPS; bump++) {
    const normal = mover.travel(plus(ZERO, mover.velocity, left));
    if (!normal) return;
    left -= left * mover.share;
    if (mover.standable(normal.z)) {
      mover.velocity.z = 0;
      walk(mover, left);
      return;
    }
    mover.velocity = deflect(mover.velocity, normal, last, before);
    before = last;
    last = normal;
  }
}

/**
 * Turns a velocity along a face, and along the two that were met before it. A steep slope never adds to the speed
 * upward, or air control could climb it.
 */
function deflect(velocity: Vec3, n: Vec3, last: Vec3, before: Vec3): Vec3 {
  const rise = Math.max(0, velocity.z);
  const out = plus(velocity, n, -dot(velocity, n));
  if (n.z > 0 && out.z > rise) {
    set(out, velocity.x, velocity.y, rise);
    plus(out, vec(n.x, n.y, 0), -dot(out, n) / level(n), out);
  }
  const [m, third] = dot(out, last) < -CLOSING_SPEED ? [last, before] : [before, last];
  if (dot(out, m) >= -CLOSING_SPEED) return out;
  const crease = vec(n.y * m.z - n.z * m.y, n.z * m.x - n.x * m.z, n.x * m.y - n.y * m.x);
  plus(ZERO, crease, dot(crease, velocity) / dot(crease, crease), out);
  if (dot(out, third) < -CLOSING_SPEED) return vec(0, 0, 0);
  return out.z > rise ? plus(ZERO, out, rise / out.z) : out;
}
