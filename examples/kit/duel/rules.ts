// This folder shows a fight from above: bodies with health, a `hit` event and a rifle's `beam` event.

import { rayLength } from "../ray.ts";
import type { Point } from "../stage.ts";

/** What it must know of the game, in world units. */
export interface Rules {
  /** Of the square, from its centre. */
  EDGE: number;
  RADIUS: number;
  FULL_HP: number;
  RIFLE_RANGE: number;
}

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
export function beamLength(rules: Rules, from: Point, yaw: number, bodies: Point[]): number {
  return rayLength(from, yaw, rules.RIFLE_RANGE, bodies, () => rules.RADIUS);
}
