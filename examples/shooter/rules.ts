// What the room, the page and the bots all know. Units are about an inch.

import type { Vec3 } from "sametick/sim";

export const JUMP = 1;
export const DUCK = 2;
export const FIRE = 8;
export const THROW = 16;

export const FULL_HP = 100;
export const KILLS_TO_WIN = 30;

/** Cooldowns are in inputs. */
export const RIFLE = { cooldown: 8, range: 4000, damage: 17, headDamage: 40 };
export const GRENADE = { cooldown: 300, radius: 5, speed: 650, gravity: 800, reach: 220, damage: 130 };

export interface Shooter {
  shared: {
    /** Of teams 1 and 2. */
    score: [number, number];
    /** A team, or 0 while the match is on. */
    winner: number;
  };
  state: {
    /** For each player, the input at which each weapon can next fire. */
    ready: Record<string, { rifle: number; grenade: number }>;
    /** The dead, in the order of their return. */
    waiting: { id: string; until: number }[];
    restartAt: number;
  };
  fields: "kills" | "deaths";
  events: {
    /** Where a rifle's shot ended, and whom it hurt, if anyone. */
    shot: { by: string; hurt: string[] } & Vec3;
    blast: { by: string; hurt: string[] } & Vec3;
    kill: { by: string; target: string };
  };
}

export function eyeOf({ x, y, z }: Vec3, duck: number): Vec3 {
  return { x, y, z: z + 64 - 18 * duck };
}

export function aimOf({ yaw, pitch }: { yaw: number; pitch: number }): Vec3 {
  const level = Math.cos(pitch);
  return { x: Math.cos(yaw) * level, y: Math.sin(yaw) * level, z: Math.sin(pitch) };
}

/** A grenade's launch, which the page predicts and the room makes. It is lobbed a little above the aim. */
export function lob(eye: Vec3, aim: Vec3): Vec3 & { kind: string; vx: number; vy: number; vz: number; g: number } {
  const { speed, gravity } = GRENADE;
  return { kind: "grenade", ...eye, vx: aim.x * speed, vy: aim.y * speed, vz: aim.z * speed + 160, g: gravity };
}
