// What the page must know of arena.go, to predict its shots and read its events.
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
  let length = RIFLE_RANGE;
  for (const body of bodies) {
    const along = (body.x - from.x) * Math.cos(yaw) + (body.y - from.y) * Math.sin(yaw);
    const aside = (body.y - from.y) * Math.cos(yaw) - (body.x - from.x) * Math.sin(yaw);
    if (Math.abs(aside) > RADIUS) continue;
    const halfChord = Math.sqrt(RADIUS ** 2 - aside ** 2);
    if (along + halfChord >= 0) length = Math.min(length, Math.max(0, along - halfChord));
  }
  return length;
}
