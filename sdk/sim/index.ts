// `sametick/sim`: simulation that gives the same bits in the page as on the server.

export type { Car } from "./ball/car.ts";
export { BALL_DEFAULTS, type BallParams, resolveBallParams } from "./ball/params.ts";
export { type Ball, type BallRoom, type BallStep, stepBall } from "./ball.ts";
export { type Body, PRESET_MAX_DT_S } from "./body.ts";
export {
  type Contact,
  createWorld,
  type Hit,
  type Hull,
  type Vec3,
  type World,
  WorldError,
  type WorldSpec,
} from "./collide.ts";
export * as detmath from "./detmath.ts";
export {
  FIRSTPERSON_DEFAULTS,
  type FirstpersonParams,
  resolveFirstpersonParams,
  stepFirstperson,
} from "./firstperson.ts";
export type { HulledBody, HulledParams } from "./hulled.ts";
export type { Input } from "./input.ts";
export {
  resolveTopdownParams,
  stepTopdown,
  TOPDOWN_DEFAULTS,
  type TopdownBody,
  type TopdownParams,
} from "./topdown.ts";
export { pcos, psin } from "./trig.ts";
export { resolveVehicleParams, stepVehicle, VEHICLE_DEFAULTS, type VehicleParams } from "./vehicle.ts";
