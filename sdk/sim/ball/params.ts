import { ABOVE_ZERO, resolveParams, type Table } from "../params.ts";

/** docs/ball.md gives each one's unit and range. */
export interface BallParams {
  radius: number;
  gravity: number;
  maxSpeed: number;
  restitution: number;
  impactSpeed: number;
  impactLoss: number;
  rollDrag: number;
  rollFriction: number;
  kick: number;
  carRadius: number;
  carHeight: number;
}

const TABLE: Table<BallParams> = {
  radius: [90, 1e4, ABOVE_ZERO],
  gravity: [650, 1000],
  maxSpeed: [4000, 1e5],
  restitution: [0.6, 1],
  impactSpeed: [60, 1e5],
  impactLoss: [0.15, 1],
  rollDrag: [0.3, 10],
  rollFriction: [60, 1e5],
  kick: [0.2, 10],
  carRadius: [50, 1e4, ABOVE_ZERO],
  carHeight: [36, 1e4, ABOVE_ZERO],
};

export const BALL_DEFAULTS: Readonly<BallParams> = /* @__PURE__ */ Object.freeze(/* @__PURE__ */ resolveBallParams());

/** Fills in the defaults. Throws a `RangeError` that names the parameter that is unknown or out of range. */
export function resolveBallParams(params: Readonly<Partial<BallParams>> = {}): BallParams {
  return resolveParams("ball", TABLE, params);
}
