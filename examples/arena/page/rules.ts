// What the page must know of arena.go, to predict its shots and read its events.

import type { Launch, Vec3 } from "sametick/module";

export type { Beam, Hit } from "../../kit/duel/rules.ts";

export const FIRE = 1;
export const RIFLE = 2;

export const EDGE = 20;
export const RADIUS = 0.6;
export const FULL_HP = 100;

const BOLT_SPEED = 20;
export const BOLT_COOLDOWN = 10;
export const RIFLE_COOLDOWN = 30;
export const RIFLE_RANGE = 30;

export function boltFrom({ x, y, z }: Vec3, yaw: number): Launch {
  return { kind: "bolt", x, y, z, vx: Math.cos(yaw) * BOLT_SPEED, vy: Math.sin(yaw) * BOLT_SPEED, vz: 0 };
}
