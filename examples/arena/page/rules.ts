// What the page must know of arena.go, to predict its shots and read its events.
import { rayLength } from "../../kit/ray.ts";
import type { Point } from "../../kit/stage.ts";

export const FIRE = 1;
export const RIFLE = 2;

export const EDGE = 20;
export const RADIUS = 0.6;
export const FULL_HP = 100;

export const BOLT_SPEED = 20;
export const BOLT_COOLDOWN = 10;
export const RIFLE_COOLDOWN = 30;
const RIFLE_RANGE = 30;

export interface Hit {
  by: string;
  target: string;
  /** At 0 the target has respawned. */
  hp: number;
}

export interface Beam extends Point {
  by: string;
  yaw: number;
  length: number;
}

/** How far a rifle's shot goes before it meets one of the bodies. */
export function beamLength(from: Point, yaw: number, bodies: Point[]): number {
  return rayLength(from, yaw, RIFLE_RANGE, bodies, () => RADIUS);
}
