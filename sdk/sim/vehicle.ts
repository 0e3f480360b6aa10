import { clamp } from "./collide/vec.ts";
import type { World } from "./collide/world.ts";
import { EMPTY_WORLD_HASH, float32, type HulledBody, type HulledParams, Motion, share } from "./hulled.ts";
import { BUTTON_MASK, cleanInput, type Input, wrapAngle } from "./input.ts";
import { ABOVE_ZERO, resolveParams, type Table } from "./params.ts";
import { pcos, psin } from "./trig.ts";

/** docs/presets.md gives each one's unit and range. */
export interface VehicleParams extends HulledParams {
  maxSpeed: number;
  accel: number;
  brake: number;
  coast: number;
  boostAccel: number;
  boostMaxSpeed: number;
  boostBurn: number;
  grip: number;
  driftGrip: number;
  turnRate: number;
  turnSpeed: number;
  spinAccel: number;
  airTurnRate: number;
  airSpinAccel: number;
  height: number;
  boostBit: number;
  driftBit: number;
}

const TABLE: Table<VehicleParams> = {
  maxSpeed: [1410, 1e5],
  accel: [1000, 1e5],
  brake: [3500, 1e5],
  coast: [525, 1e5],
  boostAccel: [1000, 1e5],
  boostMaxSpeed: [2300, 1e5],
  boostBurn: [0.3333333432674408, 1000],
  grip: [6000, 1e5],
  driftGrip: [1500, 1e5],
  turnRate: [2.2, 100],
  turnSpeed: [400, 1e5, ABOVE_ZERO],
  spinAccel: [30, 1e4],
  airTurnRate: [5.5, 100],
  airSpinAccel: [9, 1e4],
  gravity: [650, 1e5],
  jumpImpulse: [450, 1e5],
  maxVelocity: [6000, 1e5],
  radius: [50, 1e4, ABOVE_ZERO],
  height: [36, 1e4, ABOVE_ZERO],
  stepHeight: [8, 1e4],
  standable: [0.7, 1],
  groundTrace: [4, 1e4],
  groundSnap: [2, 1e4],
  skin: [0.03, 100],
  jumpBit: [1, BUTTON_MASK, 0],
  boostBit: [2, BUTTON_MASK, 0],
  driftBit: [4, BUTTON_MASK, 0],
  substeps: [2, 8, 1],
  world: [EMPTY_WORLD_HASH, 0xffffffff, 0],
};

export const VEHICLE_DEFAULTS: Readonly<VehicleParams> = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ resolveVehicleParams(),
);

/** Fills in the defaults. Throws a `RangeError` that names the parameter that is unknown or out of range. */
export function resolveVehicleParams(params: Readonly<Partial<VehicleParams>> = {}): VehicleParams {
  return resolveParams("preset vehicle", TABLE, params);
}

/** Moves a car, in place, by one input that lasts `dt` seconds. Without a world there is no floor. */
export function stepVehicle(
  body: HulledBody,
  input: Partial<Input>,
  params: Readonly<VehicleParams>,
  dt: number,
  world?: World,
): void {
  if (!(dt > 0)) return;
  const { moveX, moveY, buttons } = cleanInput(input);
  const motion = new Motion(body, params, params.height, buttons, dt, world);
  const grip = buttons & params.driftBit ? params.driftGrip : params.grip;
  let yaw = wrapAngle(body.yaw);
  let spin = float32(body.spin);
  let fuel = share(body.fuel, 1);
  let x = pcos(yaw);
  let y = psin(yaw);
  for (let i = 0; i < params.substeps; i++) {
    spin = steer(motion, params, spin, moveX, motion.along(x, y));
    if (spin) {
      yaw += spin * motion.dt;
      x = pcos(yaw);
      y = psin(yaw);
    }
    const boosting = (buttons & params.boostBit) !== 0 && fuel > 0;
    if (boosting) fuel = motion.approach(fuel, 0, params.boostBurn);
    if (motion.grounded || boosting) drive(motion, params, x, y, boosting ? 1 : moveY, grip, boosting);
    motion.move();
  }
  motion.store(body, 0);
  body.yaw = wrapAngle(yaw);
  body.spin = float32(spin);
  body.fuel = float32(fuel);
}

/** Returns the new turn rate. On the ground it follows the forward speed, so it mirrors in reverse. */
function steer(motion: Motion, params: Readonly<VehicleParams>, spin: number, right: number, forward: number): number {
  return motion.grounded
    ? motion.approach(spin, -right * params.turnRate * clamp(forward / params.turnSpeed, 1), params.spinAccel)
    : motion.approach(spin, -right * params.airTurnRate, params.airSpinAccel);
}

/** Changes the speed along the heading (x, y) and across it. */
function drive(
  motion: Motion,
  params: Readonly<VehicleParams>,
  x: number,
  y: number,
  throttle: number,
  grip: number,
  boosting: boolean,
): void {
  const top = (boosting ? params.boostMaxSpeed : params.maxSpeed) * motion.cap;
  const boost = boosting ? params.boostAccel : 0;
  const limit = Math.max(top, motion.speed());
  const forward = motion.along(x, y);
  const sideways = motion.approach(motion.along(-y, x), 0, motion.grounded ? grip : 0);
  let target = Math.sign(throttle) * top;
  let rate = params.accel * Math.abs(throttle) + boost;
  if (!motion.grounded) {
    target = Math.max(forward, top);
    rate = boost;
  } else if (throttle * forward < 0) {
    target = 0;
    rate = params.brake + boost;
  } else if (!throttle || Math.abs(forward) > top) rate = params.coast;
  const speed = motion.approach(forward, target, rate);
  motion.velocity.x = x * speed;
  motion.velocity.y = y * speed;
  motion.push(-y, x, sideways);
  motion.slowTo(limit); // a slide is no way past the top speed
}
