// What the room, the page and the bots all know. Units are about a centimetre.

import type { Ball, Vec3 } from "sametick/sim";

export const JUMP = 1;
export const BOOST = 2;
export const DRIFT = 4;

export const CAR = { radius: 60, height: 70 };
export const BALL_RADIUS = 90;

export interface Carball {
  shared: {
    phase: "kickoff" | "play" | "goal" | "over";
    /** The tick at which any phase but play ends. */
    until: number;
    /** Of teams 1 and 2. */
    score: [number, number];
    /** Left on the clock. At 0, the next goal settles a draw. */
    seconds: number;
  };
  state: {
    ball: Ball;
    ticksLeft: number;
    /** Where each car stood at the end of the last tick. */
    stood: Record<string, Vec3>;
    /** The last player of each team to hit the ball. */
    touched: Record<number, string>;
  };
  fields: "goals";
  events: {
    /** `by` is empty if nobody of the team had hit the ball. */
    goal: { team: number; by: string } & Vec3;
  };
}

/** Team 1 attacks toward +x, and team 2 toward -x. */
export function forward(team: number): number {
  return team === 1 ? 1 : -1;
}
