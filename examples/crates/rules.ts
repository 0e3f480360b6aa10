// What the room, the page and the bot agree on. It is all in metres, with z up, as entities are.

import type { DeterministicKccBody3D, PhysicsWorld3D } from "sametick/movers";

export const JUMP = 1;
export const TARGET = 30;

/** From the middle to the fences, along x and y. */
export const YARD = { x: 20, y: 13 };
export const BAY = { x: 15.5, radius: 3 };
/** Half of a crate's side, and of its height. */
export const CRATE = { side: 0.65, height: 0.5 };

/** Team 1 starts in its bay in the west, and team 2 in the east. */
export function bayX(team: number): number {
  return team === 1 ? -BAY.x : BAY.x;
}

/** A hill in the middle, and swells that flatten out towards the bays. */
export function groundAt(x: number, y: number): number {
  const bay = (Math.abs(x) - BAY.x) * (Math.abs(x) - BAY.x) + y * y;
  const swell = 0.35 * Math.cos(x * 0.55) * Math.cos(y * 0.5) * (1 - Math.exp(-bay / 30));
  return 2 * Math.exp(-(x * x + y * y) / 60) + swell;
}

export interface Porter {
  body: DeterministicKccBody3D;
  moveX: number;
  moveY: number;
  /** Whether the key is down, and whether it was on the tick before. */
  jump: boolean;
  jumped: boolean;
}

export interface Crates {
  /** A crate's rotation. A porter's `riding` is 1 on top of a crate. */
  fields: "qx" | "qy" | "qz" | "qw" | "points" | "riding";
  state: {
    physics: PhysicsWorld3D;
    /** Their handles. */
    crates: number[];
    porters: Record<string, Porter>;
    /** By a crate's id: who last pushed or rode it. */
    handled: Record<string, string>;
  };
  /** Once a team has won, `endsAt` is the tick of the next round. */
  shared: { score: [number, number]; endsAt: number };
  events: { delivered: { team: number; by: string; points: number; x: number; y: number; z: number } };
}
