import { count, integer, onlyKnown } from "./check.ts";
import { BUFFERED_JUMP, COYOTE_JUMP, type DeterministicKccEvent, LEDGE, namesOf, WALL_SLIDE } from "./events.ts";
import { findGround, land, type Motion, reach, ride } from "./motion.ts";
import { checkStride, LEAST_STRIDE } from "./stride.ts";
import { coyoteLeft, DEFAULTS, type DeterministicKccOptions, fallen, OPTIONS, tuningOf } from "./tuning.ts";
import { checkWorld, type DeterministicMovementWorld } from "./world.ts";

/** A point at a character's feet, in whole world units with y up. Keep all of it in state. */
export interface DeterministicKccBody {
  x: number;
  y: number;
  /** Units a frame. */
  vx: number;
  vy: number;
  grounded: boolean;
  /** The frames left in which it can jump from the air. */
  coyoteFrames: number;
  /** The frames that a press has left, counting the last step's. */
  jumpBufferFrames: number;
  /** 1 when it slides down a wall on its right, and -1 on its left. */
  wallSlideSide: -1 | 0 | 1;
  /** The moving platform that it stands on. */
  platformId?: string;
}

export interface DeterministicKccInput {
  /** Whole units to move in this frame. It is no fixed-point value. */
  moveX: number;
  jumpPressed?: boolean;
  /** Falls through one-way platforms. */
  dropPressed?: boolean;
}

export interface DeterministicKccStepResult {
  body: DeterministicKccBody;
  events: DeterministicKccEvent[];
  /** It began the frame in the air, and ended it on the ground. */
  landed: boolean;
}

/** Advances a platformer's character by one frame: jump, gravity, move, collide. It changes no argument. */
export function stepDeterministicKcc2D(
  body: Readonly<DeterministicKccBody>,
  input: Readonly<DeterministicKccInput>,
  world: DeterministicMovementWorld,
  frame: number,
  options?: DeterministicKccOptions,
): DeterministicKccStepResult {
  const { x, y, vx, vy, grounded, coyoteFrames, jumpBufferFrames, platformId } = body;
  const { moveX } = input;
  if ((moveX | 0) !== moveX) integer("KCC input.moveX", moveX);
  if ((frame | 0) !== frame) integer("KCC frame", frame);
  if ((x | 0) !== x) integer("KCC body.x", x);
  if ((y | 0) !== y) integer("KCC body.y", y);
  if ((vx | 0) !== vx) integer("KCC body.vx", vx);
  if ((vy | 0) !== vy) integer("KCC body.vy", vy);
  if (coyoteFrames >>> 0 !== coyoteFrames) count("KCC body.coyoteFrames", coyoteFrames, 0);
  if (jumpBufferFrames >>> 0 !== jumpBufferFrames) count("KCC body.jumpBufferFrames", jumpBufferFrames, 0);
  checkWorld(world, true);
  if (options) onlyKnown("KCC options", options, OPTIONS);
  const tuning = options ? tuningOf(options, true) : DEFAULTS;
  if (moveX >= LEAST_STRIDE || moveX <= -LEAST_STRIDE) {
    checkStride("moveX", moveX, world.maxX - world.minX, tuning.impulse);
  }

  const buffer = input.jumpPressed ? tuning.bufferFrames : jumpBufferFrames > 0 ? jumpBufferFrames - 1 : 0;
  const jumps = buffer > 0 && (grounded || coyoteFrames > 0);
  const m: Motion = {
    world,
    frame,
    whole: true,
    stepHeight: tuning.stepHeight,
    maxRise: tuning.maxSlopeRisePerUnit,
    fromX: x,
    fromY: y,
    x,
    y,
    vy: fallen(tuning, jumps ? tuning.impulse : vy, !!body.wallSlideSide),
    grounded,
    events: !jumps ? 0 : grounded ? BUFFERED_JUMP : BUFFERED_JUMP | COYOTE_JUMP,
    wall: 0,
    platform: undefined,
    ground: 0,
    groundEvent: 0,
  };
  const carried = grounded && platformId ? ride(m, platformId) : 0;
  m.x = reach(m, x + carried + moveX);
  findGround(m, !!input.dropPressed);
  land(m, m.y + m.vy);

  // Adding 0 turns -0 into 0, which a room's hash would tell apart.
  const next: DeterministicKccBody = {
    x: m.x + 0,
    y: m.y + 0,
    vx: m.wall !== 0 || m.events & LEDGE ? 0 : moveX + 0,
    vy: m.vy + 0,
    grounded: m.grounded,
    coyoteFrames: coyoteLeft(tuning, body, jumps, m.grounded),
    jumpBufferFrames: jumps ? 0 : buffer,
    wallSlideSide: m.events & WALL_SLIDE ? m.wall : 0,
  };
  if (m.platform) next.platformId = m.platform.id;
  return { body: next, events: namesOf(m.events) as DeterministicKccEvent[], landed: m.grounded && !grounded };
}
