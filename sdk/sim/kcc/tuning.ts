import { amount, count, finite, integer, onlyKnown } from "./check.ts";

export interface DeterministicKccJump {
  /** The `vy` that a jump sets. The default is 10. */
  impulse?: number;
  /** For so many frames after walking off an edge, a body can still jump. The default is 4. */
  coyoteFrames?: number;
  /** A press lives for so many frames, its own included. The default is 4. */
  bufferFrames?: number;
}

/** Speeds are in units a frame. In 2D all but `maxSlopeRisePerUnit` are integers. */
export interface DeterministicKccOptions {
  /** Taken from `vy` on every frame. The default is 1. */
  gravity?: number;
  /** The default is no limit. */
  maxFallSpeed?: number;
  /** The fastest fall after a frame of `wall-slide`. The default is no limit. */
  wallSlideSpeed?: number;
  /** The highest ledge that a body walks up. The default is 3. */
  stepHeight?: number;
  /** A steeper slope stops a body that walks up it. The default is no limit. */
  maxSlopeRisePerUnit?: number;
  jump?: DeterministicKccJump;
}

export type Tuning = Readonly<Required<Omit<DeterministicKccOptions, "jump"> & DeterministicKccJump>>;

export const OPTIONS = ["gravity", "maxFallSpeed", "wallSlideSpeed", "stepHeight", "maxSlopeRisePerUnit", "jump"];
const JUMP_2D = ["impulse", "coyoteFrames", "bufferFrames"];
const JUMP_3D = ["impulse", "liftOff", "coyoteFrames", "bufferFrames"];

export const DEFAULTS: Tuning = {
  gravity: 1,
  maxFallSpeed: Infinity,
  wallSlideSpeed: Infinity,
  stepHeight: 3,
  maxSlopeRisePerUnit: Infinity,
  impulse: 10,
  coyoteFrames: 4,
  bufferFrames: 4,
};

export function tuningOf(options: DeterministicKccOptions, whole: boolean): Tuning {
  const { gravity, maxFallSpeed: fall, wallSlideSpeed: slide, stepHeight, maxSlopeRisePerUnit: rise, jump } = options;
  const tuning = { ...DEFAULTS };
  if (gravity !== undefined) tuning.gravity = amount("KCC gravity", gravity, whole);
  if (fall !== undefined) tuning.maxFallSpeed = amount("KCC maxFallSpeed", fall, whole);
  if (slide !== undefined) tuning.wallSlideSpeed = amount("KCC wallSlideSpeed", slide, whole);
  if (stepHeight !== undefined) tuning.stepHeight = amount("KCC stepHeight", stepHeight, whole);
  if (rise !== undefined) tuning.maxSlopeRisePerUnit = amount("KCC maxSlopeRisePerUnit", rise, false);
  if (jump === undefined) return tuning;
  onlyKnown("KCC jump", jump, whole ? JUMP_2D : JUMP_3D);
  const { impulse, coyoteFrames, bufferFrames } = jump;
  if (impulse !== undefined) tuning.impulse = finite("KCC jump.impulse", impulse);
  if (whole) integer("KCC jump.impulse", tuning.impulse);
  if (coyoteFrames !== undefined) tuning.coyoteFrames = count("KCC jump.coyoteFrames", coyoteFrames, 0);
  if (bufferFrames !== undefined) tuning.bufferFrames = count("KCC jump.bufferFrames", bufferFrames, 1);
  return tuning;
}

/** `vy` after a frame of gravity. */
export function fallen(tuning: Tuning, vy: number, sliding: boolean): number {
  const { gravity, maxFallSpeed, wallSlideSpeed } = tuning;
  const fastest = sliding && wallSlideSpeed < maxFallSpeed ? wallSlideSpeed : maxFallSpeed;
  return Math.max(vy - gravity, -fastest);
}

/** A body's `coyoteFrames` after a step. The frame that leaves the ground uses none up. */
export function coyoteLeft(
  tuning: Tuning,
  before: { grounded: boolean; coyoteFrames: number },
  jumped: boolean,
  grounded: boolean,
): number {
  if (grounded || (before.grounded && !jumped)) return tuning.coyoteFrames;
  return jumped || before.coyoteFrames === 0 ? 0 : before.coyoteFrames - 1;
}
