import { type Body, MAX_CAP, PRESET_MAX_DT_S } from "./body.ts";
import { cleanInput, hold, type Input } from "./input.ts";
import { ABOVE_ZERO, resolveParams, type Table } from "./params.ts";

export interface TopdownParams {
  /** Units a second, from 0 to 1000. */
  speed: number;
  /** Half the side of the square that bodies stay in: above 0, and at most 1e6. */
  arena: number;
}

/** What `topdown` needs of a body. It also writes `vx`, `vy` and `yaw`. A body without `cap` has cap 1. */
export type TopdownBody = Pick<Body, "x" | "y"> & Partial<Body>;

const TABLE: Table<TopdownParams> = { speed: [6, 1000], arena: [20, 1e6, ABOVE_ZERO] };

export const TOPDOWN_DEFAULTS: Readonly<TopdownParams> = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ resolveTopdownParams(),
);

/** Fills in the defaults. Throws a `RangeError` that names the parameter that is unknown or out of range. */
export function resolveTopdownParams(params: Readonly<Partial<TopdownParams>> = {}): TopdownParams {
  return resolveParams("preset topdown", TABLE, params);
}

/** Moves the body, in place, by one input that lasts `dt` seconds: on the x/y plane, at the speed of the stick. */
export function stepTopdown(
  body: TopdownBody,
  input: Partial<Input>,
  params: Readonly<TopdownParams>,
  dt: number,
): void {
  const { moveX, moveY, yaw } = cleanInput(input);
  body.yaw = yaw;
  if (!(dt > 0)) return;
  const seconds = Math.min(dt, PRESET_MAX_DT_S);
  let speed = params.speed * Math.max(0, hold(body.cap ?? 1, MAX_CAP));
  const square = moveX * moveX + moveY * moveY;
  if (square > 1) speed /= Math.sqrt(square);
  slide(body, "x", "vx", moveX * speed, seconds, params.arena);
  slide(body, "y", "vy", moveY * speed, seconds, params.arena);
}

/** Moves along one axis, and stops at the arena's edge. */
function slide(
  body: TopdownBody,
  axis: "x" | "y",
  rate: "vx" | "vy",
  velocity: number,
  dt: number,
  arena: number,
): void {
  const from = Math.fround(body[axis]);
  const to = from + velocity * dt;
  if (Math.abs(to) > arena) {
    body[axis] = Math.fround(to > 0 ? arena : -arena);
    body[rate] = 0;
  } else if (velocity === 0) {
    body[axis] = from;
    body[rate] = 0;
  } else {
    body[axis] = Math.fround(to);
    body[rate] = Math.fround(velocity);
  }
}
