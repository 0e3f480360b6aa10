import { between, count, integer, onlyKnown } from "./check.ts";

export interface DeterministicFpsAimState {
  /** Whole degrees, in [0, 360). */
  yaw: number;
  /** Whole degrees, in [-89, 89]. */
  pitch: number;
  /** The game's own. A step copies them. */
  originX: number;
  originY: number;
  /** The degrees that the last step added to the yaw. Half of them came off the pitch. */
  recoil: number;
}

export interface DeterministicFpsInput {
  /** Whole degrees. */
  yawDelta: number;
  pitchDelta: number;
  fire?: boolean;
}

export interface DeterministicFpsOptions {
  /** A shot's recoil is from 1 to this, which is at most 360. The default is 5, and 0 turns recoil off. */
  maxRecoil?: number;
  /** Taken from the recoil on each frame without a shot. The default is 1. */
  recoilDecay?: number;
}

const OPTIONS = ["maxRecoil", "recoilDecay"];
const MAX_PITCH = 89;

/** Turns a view by one frame's look input and recoil. It changes no argument. */
export function stepDeterministicFpsAim(
  previous: Readonly<DeterministicFpsAimState>,
  input: Readonly<DeterministicFpsInput>,
  seed: number,
  frame: number,
  options?: DeterministicFpsOptions,
): DeterministicFpsAimState {
  const yaw = (integer("aim input.yawDelta", input.yawDelta) % 360) + (integer("aim yaw", previous.yaw) % 360);
  const pitch = integer("aim input.pitchDelta", input.pitchDelta) + integer("aim pitch", previous.pitch);
  integer("aim seed", seed);
  integer("aim frame", frame);
  if (options) onlyKnown("aim options", options, OPTIONS);
  const most = between("aim maxRecoil", options?.maxRecoil ?? 5, 0, 360);
  const decay = count("aim recoilDecay", options?.recoilDecay ?? 1, 0);

  let recoil = Math.max(0, between("aim recoil", previous.recoil, 0, 360) - decay);
  if (most === 0) recoil = 0;
  else if (input.fire) recoil = remainder((seed % most) * 31 + (frame % most) * 17, most) + 1;
  return {
    yaw: remainder(yaw + recoil, 360),
    pitch: Math.min(Math.max(pitch - (recoil >> 1), -MAX_PITCH), MAX_PITCH) + 0,
    originX: previous.originX,
    originY: previous.originY,
    recoil,
  };
}

/** Never negative. */
function remainder(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}
