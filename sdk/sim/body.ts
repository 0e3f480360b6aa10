/** The part of an entity that movement reads and writes. Z is up. Every number but `mstate` is a float32. */
export interface Body {
  /** World units. */
  x: number;
  y: number;
  z: number;
  /** Units a second. */
  vx: number;
  vy: number;
  vz: number;
  /** Radians; yaw 0 faces +x and grows toward +y. */
  yaw: number;
  pitch: number;
  /** 0 standing to 1 fully ducked. */
  duck: number;
  /** Multiplies the top speed, from 0 to 4. */
  cap: number;
  /** Radians a second. */
  spin: number;
  /** 0 to 1. */
  fuel: number;
  /** Bits: 1 on the ground, 2 ducking, 4 jump held. */
  mstate: number;
}

/** The longest step, in seconds. A longer one is cut to this. */
export const PRESET_MAX_DT_S = 0.1;

/** The most that a body's `cap` can multiply its speed. */
export const MAX_CAP = 4;
