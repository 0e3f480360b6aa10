// The page's side of internal/sdkhost/course.go.

import type { Step } from "../index.ts";
import { Match, type Network } from "./match.ts";

export interface Course {
  fields: "stamina" | "dashAt" | "glow";
  inputs: "lean";
  shared: { tick: number; scores: number[] };
  private: { owner: string; gold: number };
}

export const DASH = 4;
export const DASH_COOLDOWN = 45;
export const LEAN_SPEED = 2;
const DASH_SPEED = 9;
const DASH_INPUTS = 5;
const DASH_COST = 0.3;
const STAMINA_RATE = 0.1;
const EDGE = 20;

export const stride: Step<Course> = (body, input, dt) => {
  body.stamina = Math.min(1, body.stamina + STAMINA_RATE * dt);
  if (input.buttons & DASH && (body.dashAt === 0 || input.count >= body.dashAt + DASH_COOLDOWN)) {
    body.dashAt = input.count;
    body.stamina = Math.max(0, body.stamina - DASH_COST);
  }
  let [vx, vy] = [input.lean * LEAN_SPEED, 0];
  if (body.dashAt > 0 && input.count < body.dashAt + DASH_INPUTS && body.hp > 0) {
    [vx, vy] = [vx + input.moveX * DASH_SPEED, input.moveY * DASH_SPEED];
  }
  body.x = Math.max(-EDGE, Math.min(EDGE, body.x + vx * dt));
  body.y = Math.max(-EDGE, Math.min(EDGE, body.y + vy * dt));
};

export const PREDICTED = { predict: { step: stride } };

export function course(options: object = {}, network?: Network): Match {
  return new Match({ game: "course", options, network });
}
