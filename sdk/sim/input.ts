/** A player's controls for one step. */
export interface Input {
  /** The stick, from -1 to 1. */
  moveX: number;
  moveY: number;
  moveZ: number;
  /** The aim, in radians. */
  yaw: number;
  pitch: number;
  /** 24 bits. */
  buttons: number;
}

/** π as a float32. */
const HALF_TURN = 3.1415927410125732;
export const MAX_FLOAT32 = 3.4028234663852886e38;
export const BUTTON_MASK = 0xffffff;

/**
 * Returns the input as a game sees it, in float32: the stick held to ±1, yaw wrapped to ±π, pitch held to ±π/2,
 * 24 buttons, and 0 for what is not a finite number. Cleaning twice changes nothing more.
 */
export function cleanInput(input: Partial<Input>): Input {
  return {
    moveX: hold(input.moveX, 1),
    moveY: hold(input.moveY, 1),
    moveZ: hold(input.moveZ, 1),
    yaw: wrapAngle(input.yaw),
    pitch: hold(input.pitch, HALF_TURN / 2),
    buttons: typeof input.buttons === "number" ? input.buttons & BUTTON_MASK : 0,
  };
}

/** Rounds to a float32 within ±limit, itself a float32. What is not a finite number, and -0, become 0. */
export function hold(value: unknown, limit: number): number {
  if (typeof value !== "number" || !Number.isFinite(value)) return 0;
  return Math.max(-limit, Math.min(limit, Math.fround(value))) || 0;
}

/** Rounds to a float32 within ±π. */
export function wrapAngle(value: unknown): number {
  const angle = hold(value, MAX_FLOAT32);
  if (Math.abs(angle) <= HALF_TURN) return angle;
  return hold(angle - 2 * Math.PI * Math.floor((angle + Math.PI) / (2 * Math.PI)), HALF_TURN);
}
