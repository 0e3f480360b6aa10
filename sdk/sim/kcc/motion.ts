// What the 2D and the 3D controller share: one frame's way through a world's x and y.

import {
  ELEVATOR_CONTACT,
  ELEVATOR_RIDE,
  LEDGE,
  ONE_WAY,
  ONE_WAY_DROP,
  PLATFORM_CONTACT,
  PLATFORM_RIDE,
  SLOPE,
  STEP,
  WALL_CONTACT,
  WALL_SLIDE,
} from "./events.ts";
import {
  type DeterministicMovementStep,
  type DeterministicMovementWorld,
  type DeterministicMovingPlatform,
  type DeterministicOneWayPlatform,
  type DeterministicSlope,
  NONE,
  progress,
} from "./world.ts";

/** How far from a slope's end a body stops in 3D. In 2D it is 1. */
const GAP = 1 / 1024;

export interface Motion {
  readonly world: DeterministicMovementWorld;
  readonly frame: number;
  /** Positions are integers. */
  readonly whole: boolean;
  readonly stepHeight: number;
  readonly maxRise: number;
  readonly fromX: number;
  readonly fromY: number;
  x: number;
  y: number;
  vy: number;
  /** As the frame began, until `land`. */
  grounded: boolean;
  events: number;
  /** The side on which a wall was touched. */
  wall: -1 | 0 | 1;
  platform: DeterministicMovingPlatform | undefined;
  /** The highest surface that the fall meets, or -Infinity, and what standing on it emits. */
  ground: number;
  groundEvent: number;
}

/** Lifts a body with the platform that it stands on, and returns how far that carries it in x. */
export function ride(m: Motion, platformId: string): number {
  const platforms = m.world.movingPlatforms ?? NONE;
  for (let i = 0; i < platforms.length; i++) {
    const p = platforms[i] as DeterministicMovingPlatform;
    if (p.id !== platformId) continue;
    const { dxPerFrame: dx = 0, dyPerFrame: dy = 0 } = p;
    const before = progress(p, m.frame - 1);
    // A game that moves a body elsewhere need not clear its platformId.
    if (m.y !== p.y + dy * before || m.x < p.minX + dx * before || m.x > p.maxX + dx * before) continue;
    const now = progress(p, m.frame);
    m.y = p.y + dy * now;
    m.platform = p;
    m.events |= dy === 0 ? PLATFORM_RIDE : ELEVATOR_RIDE;
    return dx * (now - before);
  }
  return 0;
}

/** Returns how far toward `to` the bounds, the walls and the slopes let a body go, and notes what stopped it. */
export function reach(m: Motion, to: number): number {
  const { minX, maxX, walls = NONE, slopes = NONE } = m.world;
  const from = m.x;
  const bounded = to < minX ? minX : Math.min(to, maxX);
  let left = -Infinity;
  let right = Infinity;
  for (let i = 0; i < walls.length; i++) {
    const wall = walls[i] as number;
    // A body's side is the one that it starts on. One that starts on the wall takes the side that it heads for.
    if (from < wall || (from === wall && (bounded < wall || wall + 1 > maxX))) {
      if (wall - 1 < right) right = wall - 1;
    } else if (wall + 1 > left) left = wall + 1;
  }
  for (let i = 0; i < slopes.length; i++) {
    const slope = slopes[i] as DeterministicSlope;
    if (from < bounded && from <= slope.maxX && bounded >= slope.minX) right = Math.min(right, stop(m, slope, 1));
    if (from > bounded && from >= slope.minX && bounded <= slope.maxX) left = Math.max(left, stop(m, slope, -1));
  }
  let x = bounded;
  if (x >= right || x <= left) {
    m.wall = x >= right ? 1 : -1;
    x = left > right ? from : x >= right ? right : left;
    x = x < minX ? minX : Math.min(x, maxX);
  }
  if (x === bounded && x !== to) m.events |= LEDGE;
  return x;
}

function heightOf(m: Motion, slope: DeterministicSlope, x: number): number {
  const rise = ((x < slope.minX ? slope.minX : Math.min(x, slope.maxX)) - slope.minX) * slope.risePerUnit;
  return slope.baseY + (m.whole ? Math.floor(rise) : rise);
}

/** Where a slope stops a body that goes one way: at a high end, or where it is too steep. Otherwise infinitely far. */
function stop(m: Motion, slope: DeterministicSlope, way: 1 | -1): number {
  const end = way > 0 ? slope.minX : slope.maxX;
  const outside = (end - m.x) * way > 0;
  let feet = m.vy > 0 ? m.y + m.vy : m.y;
  if (outside) {
    const before = end - way * (m.whole ? 1 : GAP);
    // Within this frame it may have climbed another slope on its way here.
    for (const other of m.world.slopes ?? NONE) {
      if (other.minX <= before && before <= other.maxX) feet = Math.max(feet, heightOf(m, other, end));
    }
    if (heightOf(m, slope, end) - feet > m.stepHeight) return (before - m.x) * way > 0 ? before : m.x;
  }
  if (slope.risePerUnit * way <= m.maxRise || heightOf(m, slope, way * Infinity) <= feet) return way * Infinity;
  const met = (slope.minX + (feet - slope.baseY) / slope.risePerUnit) * way;
  return Math.max(m.whole ? Math.floor(met) : met, (outside ? end : m.x) * way) * way;
}

/** Finds the ground between a body's feet and where `vy` takes them, once it has moved in x. */
export function findGround(m: Motion, drop: boolean): void {
  const { minY, slopes = NONE, steps = NONE, oneWayPlatforms = NONE, movingPlatforms = NONE } = m.world;
  const { x, fromX, fromY } = m;
  let top = Math.max(m.y, fromY);
  let bottom = m.y + m.vy;
  let ground = minY;
  let event = 0;
  for (let i = 0; i < slopes.length; i++) {
    const slope = slopes[i] as DeterministicSlope;
    if ((x < slope.minX && fromX < slope.minX) || (x > slope.maxX && fromX > slope.maxX)) continue;
    // The feet follow a slope: up to whatever joins its top, and down without leaving it.
    const height = heightOf(m, slope, x);
    if (height > top) top = height;
    if (m.grounded && m.vy <= 0) bottom -= Math.max(0, heightOf(m, slope, fromX) - height);
    if (x >= slope.minX && x <= slope.maxX && height >= ground) {
      ground = height;
      event = SLOPE;
    }
  }
  for (let i = 0; i < steps.length; i++) {
    const step = steps[i] as DeterministicMovementStep;
    const half = step.halfWidth ?? 1;
    if (x < step.x - half || x > step.x + half || step.height > m.stepHeight) continue;
    const height = (step.baseY ?? 0) + step.height;
    if (height - m.stepHeight <= top && height >= ground) {
      ground = height;
      event = STEP;
    }
  }
  let dropped = -Infinity;
  for (let i = 0; i < oneWayPlatforms.length && m.vy <= 0; i++) {
    const p = oneWayPlatforms[i] as DeterministicOneWayPlatform;
    if (x < p.minX || x > p.maxX || p.y > top || p.y < bottom || p.y <= ground) continue;
    if (drop) dropped = Math.max(dropped, p.y);
    else {
      ground = p.y;
      event = m.grounded && fromY === p.y && fromX >= p.minX && fromX <= p.maxX ? 0 : ONE_WAY;
    }
  }
  let platform: DeterministicMovingPlatform | undefined;
  for (let i = 0; i < movingPlatforms.length; i++) {
    const p = movingPlatforms[i] as DeterministicMovingPlatform;
    const { dxPerFrame: dx = 0, dyPerFrame: dy = 0 } = p;
    if (dx === 0 && (x < p.minX || x > p.maxX)) continue;
    const now = progress(p, m.frame);
    const height = p.y + dy * now;
    if (x < p.minX + dx * now || x > p.maxX + dx * now || height < bottom || height < ground) continue;
    if (p.y + dy * progress(p, m.frame - 1) > top || (platform && height === ground && p !== m.platform)) continue;
    ground = height;
    platform = p;
    event = p === m.platform ? 0 : dy === 0 ? PLATFORM_CONTACT : ELEVATOR_CONTACT;
  }
  if (dropped > ground) m.events |= ONE_WAY_DROP;
  m.ground = ground >= bottom ? ground : -Infinity;
  m.groundEvent = event;
  m.platform = platform;
}

/** Ends the fall or the rise that would take a body to `y`, on its ground or under the ceiling. */
export function land(m: Motion, y: number): void {
  // A slope only lifts a rising body, so that running uphill does not eat a jump.
  m.grounded = m.ground > -Infinity && (m.vy <= 0 || m.platform !== undefined);
  m.y = m.grounded || m.ground > y ? m.ground : y;
  if (m.grounded) {
    m.vy = 0;
    m.events |= m.groundEvent;
  } else m.platform = undefined;
  if (m.y > m.world.maxY) {
    m.y = m.world.maxY;
    if (m.vy > 0) m.vy = 0;
  }
  if (m.wall !== 0) m.events |= !m.grounded && m.vy < 0 ? WALL_SLIDE : WALL_CONTACT;
}
