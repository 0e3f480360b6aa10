// What the room, the page and the bots all know. The page is sent this file, and never room.ts.

import type { Launch, Vec3 } from "sametick/module";

/** The buttons, as bits of an input. */
export const FIRE = 1;
export const RIFLE = 2;

/** Of the square, from its centre: the preset's default. */
export const EDGE = 20;
export const RADIUS = 0.6;
export const FULL_HP = 100;

/** Units a second. */
export const BOLT_SPEED = 20;
export const BOLT_TICKS = 60;
export const BOLT_DAMAGE = 10;
/** Inputs, of which a player makes one a tick. */
export const BOLT_COOLDOWN = 10;

export const RIFLE_RANGE = 30;
export const RIFLE_DAMAGE = 25;
/** Inputs. */
export const RIFLE_COOLDOWN = 30;

/** What the compiler knows of the game. */
export interface Bolts {
  /** For each player, the input at which each weapon can next fire. */
  state: { ready: Record<string, { bolt: number; rifle: number }> };
  events: {
    /** `hp` is what the target has left: at 0 it has respawned. */
    hit: { by: string; target: string; hp: number };
    /** A rifle's shot, from a point along a yaw for a length. */
    beam: { by: string; x: number; y: number; yaw: number; length: number };
  };
}

/** A bolt's launch, which the page predicts and the room makes. */
export function boltFrom({ x, y, z }: Vec3, yaw: number): Launch {
  return { kind: "bolt", x, y, z, vx: Math.cos(yaw) * BOLT_SPEED, vy: Math.sin(yaw) * BOLT_SPEED, vz: 0 };
}
