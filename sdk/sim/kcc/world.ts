import { count, finite, integer, refuse } from "./check.ts";

/** Ground that is solid all the way down. An end higher than `stepHeight` is a wall. */
export interface DeterministicSlope {
  id: string;
  minX: number;
  maxX: number;
  /** The height at `minX`. */
  baseY: number;
  /** Negative falls toward +x. It may be a fraction in 2D too, where each height is rounded down. */
  risePerUnit: number;
}

/** A low ledge that a body walks up. One higher than `stepHeight` is ignored. */
export interface DeterministicMovementStep {
  id: string;
  /** Its middle. */
  x: number;
  height: number;
  /** What it stands on. The default is 0. */
  baseY?: number;
  /** The default is 1. */
  halfWidth?: number;
}

/** A surface that holds a body from above, unless it presses drop. */
export interface DeterministicOneWayPlatform {
  id: string;
  minX: number;
  maxX: number;
  y: number;
}

/** A surface that holds a body from above and carries it. Its place is that of frame 0. */
export interface DeterministicMovingPlatform extends DeterministicOneWayPlatform {
  dxPerFrame?: number;
  dyPerFrame?: number;
  /** It turns back after so many frames. Without this it never does. */
  travelFrames?: number;
  /** It rests for so many frames at each end. */
  waitFrames?: number;
}

export interface DeterministicMovementBounds {
  minX: number;
  maxX: number;
  minY: number;
  maxY: number;
}

/** `minY` is a floor and `maxY` a ceiling. */
export interface DeterministicMovementWorld extends DeterministicMovementBounds {
  /** The x of each wall, which has the world's full height. A body stays 1 unit from it. */
  walls?: readonly number[];
  slopes?: readonly DeterministicSlope[];
  steps?: readonly DeterministicMovementStep[];
  movingPlatforms?: readonly DeterministicMovingPlatform[];
  oneWayPlatforms?: readonly DeterministicOneWayPlatform[];
}

export const NONE: readonly never[] = [];

/** How many frames' travel a platform is from its start. */
export function progress(platform: DeterministicMovingPlatform, frame: number): number {
  const travel = platform.travelFrames;
  if (!travel) return frame;
  const leg = travel + (platform.waitFrames ?? 0);
  let phase = frame % (2 * leg);
  if (phase < 0) phase += 2 * leg;
  if (phase > leg) return phase - leg < travel ? travel - (phase - leg) : 0;
  return Math.min(phase, travel);
}

/** Where a platform is after the step of a frame, for drawing it. A fractional frame gives the place in between. */
export function movingPlatformAt(platform: DeterministicMovingPlatform, frame: number): DeterministicOneWayPlatform {
  const along = progress(platform, frame);
  const dx = (platform.dxPerFrame ?? 0) * along;
  const y = platform.y + (platform.dyPerFrame ?? 0) * along;
  return { id: platform.id, minX: platform.minX + dx, maxX: platform.maxX + dx, y };
}

/** Refuses a bad pair of bounds. They are integers if the mover is `whole`, and otherwise may be infinite. */
export function checkBounds(subject: string, axis: string, min: number, max: number, whole: boolean): void {
  if (min <= max && (min | 0) === min && (max | 0) === max) return;
  if (whole || min !== -Infinity) (whole ? integer : finite)(`${subject}.min${axis}`, min);
  if (whole || max !== Infinity) (whole ? integer : finite)(`${subject}.max${axis}`, max);
  if (max < min) refuse(`${subject}.max${axis}`, `at least min${axis}`, max);
}

/**
 * Runs on every step, so each part first gets a test that makes no string: `n | 0` is `n` only for an
 * integer. A part that fails it is then looked at field by field.
 */
export function checkWorld(world: DeterministicMovementWorld, whole: boolean): void {
  checkBounds("KCC world", "X", world.minX, world.maxX, whole);
  checkBounds("KCC world", "Y", world.minY, world.maxY, whole);
  const { walls = NONE, slopes = NONE, steps = NONE, movingPlatforms = NONE, oneWayPlatforms = NONE } = world;
  const number = whole ? integer : finite;
  for (let i = 0; i < walls.length; i++) {
    const x = walls[i] as number;
    if ((x | 0) !== x) number(`KCC world.walls[${i}]`, x);
  }
  for (let i = 0; i < slopes.length; i++) {
    const { minX, maxX, baseY, risePerUnit } = slopes[i] as DeterministicSlope;
    const plain = (minX | 0) === minX && (maxX | 0) === maxX && (baseY | 0) === baseY;
    if (plain && minX < maxX && Number.isFinite(risePerUnit)) continue;
    const subject = `KCC world.slopes[${i}]`;
    checkSpan(subject, minX, maxX, number);
    number(`${subject}.baseY`, baseY);
    finite(`${subject}.risePerUnit`, risePerUnit);
  }
  for (let i = 0; i < steps.length; i++) {
    const { x, height, baseY = 0, halfWidth = 1 } = steps[i] as DeterministicMovementStep;
    const plain = (x | 0) === x && (height | 0) === height && (baseY | 0) === baseY && (halfWidth | 0) === halfWidth;
    if (plain && height > 0 && halfWidth > 0) continue;
    const subject = `KCC world.steps[${i}]`;
    number(`${subject}.x`, x);
    number(`${subject}.baseY`, baseY);
    if (number(`${subject}.height`, height) <= 0) refuse(`${subject}.height`, "above 0", height);
    if (number(`${subject}.halfWidth`, halfWidth) <= 0) refuse(`${subject}.halfWidth`, "above 0", halfWidth);
  }
  for (let i = 0; i < movingPlatforms.length; i++) {
    const platform = movingPlatforms[i] as DeterministicMovingPlatform;
    const { id, minX, maxX, y, dxPerFrame: dx = 0, dyPerFrame: dy = 0, travelFrames = 0, waitFrames = 0 } = platform;
    const plain = (minX | 0) === minX && (maxX | 0) === maxX && (y | 0) === y && (dx | 0) === dx && (dy | 0) === dy;
    const timed = travelFrames >>> 0 === travelFrames && waitFrames >>> 0 === waitFrames;
    if (plain && timed && minX < maxX && id) continue;
    const subject = `KCC world.movingPlatforms[${i}]`;
    if (!id) refuse(`${subject}.id`, "a name", id);
    checkSpan(subject, minX, maxX, number);
    number(`${subject}.y`, y);
    number(`${subject}.dxPerFrame`, dx);
    number(`${subject}.dyPerFrame`, dy);
    count(`${subject}.travelFrames`, travelFrames, 0);
    count(`${subject}.waitFrames`, waitFrames, 0);
  }
  for (let i = 0; i < oneWayPlatforms.length; i++) {
    const { minX, maxX, y } = oneWayPlatforms[i] as DeterministicOneWayPlatform;
    if ((minX | 0) === minX && (maxX | 0) === maxX && (y | 0) === y && minX < maxX) continue;
    const subject = `KCC world.oneWayPlatforms[${i}]`;
    checkSpan(subject, minX, maxX, number);
    number(`${subject}.y`, y);
  }
}

function checkSpan(subject: string, minX: number, maxX: number, number: typeof finite): void {
  if (number(`${subject}.minX`, minX) >= number(`${subject}.maxX`, maxX)) refuse(`${subject}.maxX`, "above minX", maxX);
}
