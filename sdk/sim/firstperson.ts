import { clamp } from "./collide/vec.ts";
import type { World } from "./collide/world.ts";
import {
  approach,
  DUCKING,
  EMPTY_WORLD_HASH,
  float32,
  type HulledBody,
  type HulledParams,
  Motion,
  share,
} from "./hulled.ts";
import { BUTTON_MASK, cleanInput, type Input } from "./input.ts";
import { ABOVE_ZERO, resolveParams, type Table } from "./params.ts";

/** docs/presets.md gives each one's unit and range. */
export interface FirstpersonParams extends HulledParams {
  maxSpeed: number;
  walkSpeed: number;
  crouchSpeed: number;
  accelerate: number;
  airAccelerate: number;
  airMaxWishSpeed: number;
  friction: number;
  stopSpeed: number;
  standHeight: number;
  crouchHeight: number;
  duckTime: number;
  pitchLimit: number;
  duckBit: number;
  walkBit: number;
}

/** Lets the last sub-step of a duck make up what rounding took from the others. */
const DUCK_SLACK = 1.001;

const TABLE: Table<FirstpersonParams> = {
  maxSpeed: [250, 1e4],
  walkSpeed: [0.52, 1],
  crouchSpeed: [0.34, 1],
  accelerate: [5.5, 1000],
  airAccelerate: [12, 1000],
  airMaxWishSpeed: [30, 1e4],
  friction: [5.2, 1000],
  stopSpeed: [80, 1e4],
  gravity: [800, 1e5],
  jumpImpulse: [301.993, 1e5],
  maxVelocity: [3500, 1e5],
  radius: [16, 1e4, ABOVE_ZERO],
  standHeight: [72, 1e4, ABOVE_ZERO],
  crouchHeight: [54, 1e4, ABOVE_ZERO],
  duckTime: [0.4, 100, ABOVE_ZERO],
  stepHeight: [18, 1e4],
  standable: [0.7, 1],
  groundTrace: [2.5, 1e4],
  groundSnap: [1, 1e4],
  skin: [0.03, 100],
  pitchLimit: [1.5533430576324463, 1.5707963267948966],
  jumpBit: [1, BUTTON_MASK, 0],
  duckBit: [2, BUTTON_MASK, 0],
  walkBit: [4, BUTTON_MASK, 0],
  substeps: [2, 8, 1],
  world: [EMPTY_WORLD_HASH, 0xffffffff, 0],
};

export const FIRSTPERSON_DEFAULTS: Readonly<FirstpersonParams> = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ resolveFirstpersonParams(),
);

/** Fills in the defaults. Throws a `RangeError` that names the parameter that is unknown or out of range. */
export function resolveFirstpersonParams(params: Readonly<Partial<FirstpersonParams>> = {}): FirstpersonParams {
  return resolveParams("preset firstperson", TABLE, params);
}

/** Moves a character on foot, in place, by one input that lasts `dt` seconds. Without a world there is no floor. */
export function stepFirstperson(
  body: HulledBody,
  input: Partial<Input>,
  params: Readonly<FirstpersonParams>,
  dt: number,
  world?: World,
): void {
  const { moveX, moveY, yaw, pitch, buttons } = cleanInput(input);
  body.yaw = yaw;
  body.pitch = float32(clamp(pitch, params.pitchLimit));
  if (!(dt > 0)) return;
  let duck = share(body.duck, 1);
  const motion = new Motion(body, params, heightAt(params, duck), buttons, dt, world);
  for (let i = 0; i < params.substeps; i++) {
    duck = changeHeight(motion, params, duck, buttons & params.duckBit ? 1 : 0);
    const gait = duck > 0 ? params.crouchSpeed : buttons & params.walkBit ? params.walkSpeed : 1;
    run(motion, params, moveX, moveY, params.maxSpeed * gait);
    motion.move();
  }
  motion.store(body, duck > 0 ? DUCKING : 0);
  body.duck = duck;
}

export function heightAt({ standHeight, crouchHeight }: Readonly<FirstpersonParams>, duck: number): number {
  return standHeight + (crouchHeight - standHeight) * duck;
}

/** On the ground the head moves, and in the air the feet. A hull starts to grow only where there is room for all of it. */
function changeHeight(motion: Motion, params: Readonly<FirstpersonParams>, duck: number, target: number): number {
  if (duck === target) return duck;
  const { hull, position } = motion;
  const full = heightAt(params, target);
  let feetMove = !motion.grounded;
  if (full > hull.height) {
    feetMove &&= motion.fits(full, position.z + hull.height - full);
    if (!feetMove && !motion.fits(full, position.z)) return duck;
  }
  const most = motion.dt / params.duckTime;
  const next = Math.abs(target - duck) > most * DUCK_SLACK ? Math.fround(approach(duck, target, most)) : target;
  if (feetMove) position.z += hull.height - heightAt(params, next);
  hull.height = heightAt(params, next);
  return next;
}

/**
 * Applies friction and the stick. The stick's length and the cap set the speed to reach, and not the push, which must
 * always be able to beat friction.
 */
function run(motion: Motion, params: Readonly<FirstpersonParams>, moveX: number, moveY: number, pace: number): void {
  const { grounded, cap } = motion;
  const stick = Math.sqrt(moveX * moveX + moveY * moveY);
  if (grounded) {
    const speed = motion.speed();
    const ease = stick ? Math.max(1, cap) : 1; // or friction would hold a body below a raised cap
    motion.slowTo(motion.approach(speed, 0, Math.max(speed / ease, params.stopSpeed) * params.friction));
  }
  if (!stick) return;
  const wish = Math.min(pace * Math.min(1, stick) * cap, grounded ? Infinity : params.airMaxWishSpeed);
  const most = (grounded ? params.accelerate : params.airAccelerate) * pace * motion.dt;
  const x = moveX / stick;
  const y = moveY / stick;
  const limit = Math.max(wish, motion.speed());
  motion.push(x, y, Math.max(0, Math.min(wish - motion.along(x, y), most)));
  if (grounded) motion.slowTo(limit); // only in the air does turning gain speed
}
