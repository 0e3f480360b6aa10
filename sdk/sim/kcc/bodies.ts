// How a character moves among physics bodies.

import type { Hit } from "../physics/types.ts";
import type { PhysicsWorld3D } from "../physics/world.ts";
import {
  admits,
  beyond,
  type Character,
  cast,
  DOWN,
  holds,
  length,
  probe,
  rayDown,
  reachZ,
  rise,
  SKIN,
  TINY,
  touch,
  UP,
} from "./capsule.ts";
import { PHYSICS_PUSH, PHYSICS_RIDE } from "./events.ts";
import { reach } from "./motion.ts";
import { climbStair, tread } from "./stairs.ts";
import { NONE } from "./world.ts";

/** How many surfaces one move can meet. It ends at the last. */
const MAX_SLIDES = 6;
/** How many steep edges one fall can slip off. After that the body is wedged, and so stands. */
const MAX_SLIPS = 2;
/** How far below the feet a ray looks. */
const MAX_RAY = 1e6;

/** Does the frame's sideways move, and finds what stops its fall or its rise. */
export function moveAmongBodies(
  c: Character,
  physics: PhysicsWorld3D,
  platformId: string | undefined,
  carried: number,
): void {
  const holdsAny = holds(c, "kinematic");
  const ridden = c.grounded && platformId && !c.platform && holdsAny ? rideBody(c, physics, platformId) : 0;
  leaveOverlaps(c, physics);
  const { x, y, z } = c;
  slide(c, carried + c.vx, c.vz, true, ridden);
  if (!holdsAny) return;
  const { descent, ledge } = c.capsule;
  const snap = c.grounded && c.vy <= 0 ? length(c.x - x, c.z - z) * descent + ledge + (c.y - y) : 0;
  if (findSupport(c, snap)) return;
  // The ground here would lift its head into something.
  Object.assign(c, { x, y, z, vx: 0, vz: 0 });
  findSupport(c, snap);
}

/** Adds the motion of the body underfoot in the physics step that has just run, and returns its handle. */
function rideBody(c: Character, physics: PhysicsWorld3D, id: string): number {
  let handle: number;
  try {
    handle = physics.resolveBody(id);
  } catch {
    return 0; // it has been removed
  }
  const rate = physics.tickRate;
  const now = physics.velocityAt(handle, { x: c.x, y: c.y, z: c.z });
  if (now.x === 0 && now.y === 0 && now.z === 0) return handle;
  // The velocity half way along, so that a turning body carries it round and not outward.
  const twice = 2 * rate;
  const v = physics.velocityAt(handle, { x: c.x + now.x / twice, y: c.y + now.y / twice, z: c.z + now.z / twice });
  c.vx += v.x / rate;
  c.vz += v.z / rate;
  c.events |= PHYSICS_RIDE;
  rise(c, v.y / rate, handle);
  return handle;
}

/** Moves the body out of what has moved into it, or what it was placed in. */
function leaveOverlaps(c: Character, physics: PhysicsWorld3D): void {
  const { radius, lift, level } = c.capsule;
  const shaped = probe(c, c.y);
  if (beyond(shaped.position)) return;
  c.queries++;
  for (const hit of physics.overlap(shaped, { ignoreIds: c.options.ignoredPhysicsBodyIds ?? NONE })) {
    const { normal: n, depth, type } = hit;
    const held = holds(c, type);
    // On steep ground the capsule is in it by this much, since the feet are on it.
    const sunk = type === "static" && held && n.y > TINY ? Math.max(0, radius - (lift + radius) * n.y) : 0;
    if (depth <= sunk + SKIN || !admits(c, hit)) continue;
    const sideways = length(n.x, n.z);
    if (held && (n.y >= level || (sunk > 0 && depth > radius))) rise(c, depth / n.y, hit.body);
    else if (sideways > 0.5 && (held || type !== "static" || n.y <= TINY || depth <= radius)) {
      const out = (depth - sunk + SKIN) / (sideways * sideways);
      slide(c, n.x * out, n.z * out, false, 0);
    } else continue;
    touch(c);
  }
}

/** Moves the body sideways, along walls and up slopes. Only a walk changes its velocity, and pushes. */
function slide(c: Character, wantX: number, wantZ: number, walk: boolean, ridden: number): void {
  let dx = wantX;
  let dy = 0;
  let dz = wantZ;
  for (let i = 0; i < MAX_SLIDES; i++) {
    const { wall, events, stoppedZ } = c;
    const x = reach(c, c.x + dx);
    const z = reachZ(c, c.z + dz);
    const way = { x: x - c.x, y: dy, z: z - c.z };
    const distance = Math.sqrt(way.x * way.x + way.z * way.z + dy * dy);
    const hit = distance > TINY ? cast(c, "slide", c.y, way, distance, 0) : undefined;
    if (!hit) {
      c.x = x;
      c.y += dy;
      c.z = z;
      return;
    }
    // It did not get that far.
    c.wall = wall;
    c.events = events;
    c.stoppedZ = stoppedZ;
    const n = hit.normal;
    const closing = -(way.x * n.x + way.z * n.z + dy * n.y);
    const part = Math.max(0, hit.distance / distance - SKIN / Math.max(closing, TINY));
    c.x += way.x * part;
    c.y += dy * part;
    c.z += way.z * part;
    dx = way.x * (1 - part);
    dz = way.z * (1 - part);
    if (holds(c, hit.type) && n.y >= c.capsule.level) {
      dy = Math.max(0, -(dx * n.x + dz * n.z) / n.y);
      continue;
    }
    if (walk && climbStair(c, hit)) {
      dy = 0;
      continue;
    }
    touch(c);
    const sideways = length(n.x, n.z);
    if (sideways < TINY) return;
    const nx = n.x / sideways;
    const nz = n.z / sideways;
    const speed = c.vx * nx + c.vz * nz;
    if (walk && speed < 0) {
      if (hit.type === "dynamic" && hit.body !== ridden) push(c, hit, nx, nz, -speed);
      c.vx -= nx * speed;
      c.vz -= nz * speed;
    }
    const into = dx * nx + dz * nz;
    dx -= nx * into;
    dy = 0;
    dz -= nz * into;
    if (dx * wantX + dz * wantZ <= 0) return; // a corner
  }
}

/**
 * Asks for the impulse that would bring a body up to the character's speed. It is level with the body's centre, so
 * that a crate slides and does not topple.
 */
function push(c: Character, hit: Hit, nx: number, nz: number, speed: number): void {
  const { physics, maxPushImpulse } = c.options;
  if (!physics || !maxPushImpulse || c.pushes.some((earlier) => earlier.bodyId === hit.id)) return;
  const { mass, velocity, position } = physics.getBody(hit.body);
  const size = Math.min(maxPushImpulse, mass * (speed * physics.tickRate + (velocity.x * nx + velocity.z * nz)));
  if (size <= 0) return;
  const impulse = { x: 0 - nx * size, y: 0, z: 0 - nz * size };
  c.pushes.push({ bodyId: hit.id, impulse, point: { x: hit.point.x, y: position.y, z: hit.point.z } });
  c.events |= PHYSICS_PUSH;
}

/** Finds the body that the fall, and `snap` more, ends on. It is false if there is no room to stand there. */
function findSupport(c: Character, snap: number): boolean {
  const { radius, lift, ledge, level } = c.capsule;
  const { minY, maxY } = c.world;
  let y = c.y;
  if (c.vy > 0) {
    if (rise(c, Math.min(c.vy, Math.max(0, maxY - y)), 0)) {
      c.y = y; // the step itself does the rise
    } else {
      y = c.y;
      c.vy = 0;
    }
  }
  const bottom = Math.max(c.y + c.vy - snap, minY);
  // The capsule sinks into steep ground, so the feet do not step down onto it as far.
  const steepBottom = Math.max(c.y + c.vy - Math.max(0, snap - (ledge - lift)), minY);
  for (let slips = 0; ; slips++) {
    const centre = { x: c.x, y: y + (lift + radius), z: c.z };
    const ray = rayDown(c, centre, Math.min(Math.max(centre.y - minY + SKIN, 0), MAX_RAY));
    c.supportY = -Infinity;
    c.supportId = "";
    if (ray && ray.point.y >= (ray.normal.y >= level ? bottom : steepBottom)) stand(c, ray, ray.point.y);
    let fall = y - Math.max(bottom, c.supportY);
    if (c.vy <= 0 && fall < -SKIN) return !cast(c, "vertical", y, UP, -fall, ray?.body ?? 0);
    if (fall <= SKIN) return true;
    // The ray misses a ledge that is under the capsule's side.
    const walking = snap > 0 && slips === 0;
    // The capsule is up to `ledge` above an edge that is level with the feet.
    const depth = walking && c.supportY === -Infinity ? fall + ledge : fall;
    const edge = cast(c, "vertical", y, DOWN, depth, ray?.type === "static" ? ray.body : 0);
    if (!edge || edge.point.y < bottom) return true;
    const n = edge.normal;
    const drop = Math.max(0, edge.distance - SKIN);
    if (n.y >= level || slips === MAX_SLIPS || tread(c, edge) !== undefined) {
      // A walker's feet stay level with the edge, and do not sink into a gap.
      stand(c, edge, y - (walking ? Math.min(Math.max(y - edge.point.y, 0), drop) : drop));
      return true;
    }
    // With nothing to step down to, only the frame's own fall makes it slip.
    if (c.supportY === -Infinity) fall = Math.min(fall, y - (c.y + c.vy));
    if (drop > fall) return true;
    y -= drop;
    touch(c);
    const sideways = length(n.x, n.z);
    const slip = (Math.min(radius, ((fall - drop) * Math.max(0, n.y)) / sideways) + 2 * SKIN) / sideways;
    const feet = c.y;
    c.y = y;
    slide(c, n.x * slip, n.z * slip, false, 0);
    y = c.y;
    c.y = feet;
  }
}

function stand(c: Character, on: Hit, y: number): void {
  c.supportY = y;
  c.supportId = on.type === "static" ? "" : on.id;
}
