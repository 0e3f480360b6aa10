// The twin of movement.go, to the bit. step.test.ts holds it to that.
import type { Prediction, StepInput } from "sametick";
import { detmath } from "sametick/sim";
import type { Point } from "../../kit/stage.ts";
import { type Moba, RADIUS, SECOND, TOWER_POST, type Unit } from "./rules.ts";

export const DASH = 1;
/** Inputs, as is a dash's length. */
export const DASH_COOLDOWN = 3 * SECOND;
const DASH_LENGTH = 4;
const DASH_SPEED = 22;
const WALK_SPEED = 6;

/** The field's edges, from its middle. */
export const HALF_LENGTH = 33;
export const HALF_WIDTH = 12;

export const PONDS = [
  { x: -11, y: 7, radius: 2.5 },
  { x: 11, y: -7, radius: 2.5 },
  { x: -5, y: -7.5, radius: 2 },
  { x: 5, y: 7.5, radius: 2 },
];
const OBSTACLES = [...[-TOWER_POST, TOWER_POST].map((x) => ({ x, y: 0, radius: RADIUS.tower })), ...PONDS];

export const PREDICT: Prediction<Moba> = { step: move, fields: ["x", "y", "vx", "vy", "yaw", "dash", "dashWait"] };

export function move(body: Unit, input: StepInput<Moba>, dt: number): void {
  body.yaw = input.yaw;
  body.dashWait = Math.max(0, body.dashWait - 1);
  body.dash = Math.max(0, body.dash - 1);
  if (body.dash === 0) steer(body, input, body.dashWait === 0 && (input.buttons & DASH) !== 0);
  Object.assign(body, confine({ x: body.x + body.vx * dt, y: body.y + body.vy * dt }));
}

/** Walks, or starts a dash: along the stick, or along the aim if the stick is at rest. */
function steer(body: Unit, input: StepInput<Moba>, dash: boolean): void {
  let stick = { x: input.moveX, y: input.moveY };
  if (dash && length(stick) === 0) stick = { x: detmath.cos(input.yaw), y: detmath.sin(input.yaw) };
  const scale = dash ? DASH_SPEED / length(stick) : WALK_SPEED / Math.max(1, length(stick));
  // Go stores the velocity as float32 before it moves by it.
  body.vx = Math.fround(stick.x * scale);
  body.vy = Math.fround(stick.y * scale);
  if (dash) Object.assign(body, { dash: DASH_LENGTH, dashWait: DASH_COOLDOWN });
}

/** Moves a point out of the obstacles and into the field. */
function confine(point: Point): Point {
  let at = point;
  for (const { x, y, radius } of OBSTACLES) {
    const out = { x: at.x - x, y: at.y - y };
    const clearance = radius + RADIUS.hero;
    if (length(out) > 0 && length(out) < clearance) {
      const scale = clearance / length(out);
      at = { x: x + out.x * scale, y: y + out.y * scale };
    }
  }
  return { x: within(at.x, HALF_LENGTH), y: within(at.y, HALF_WIDTH) };
}

export function within(value: number, limit: number): number {
  return Math.max(-limit, Math.min(limit, value));
}

/** Math.hypot rounds in its own way, which differs between browsers. */
function length({ x, y }: Point): number {
  return Math.sqrt(x * x + y * y);
}
