// What the page must know of the Go game, to aim, to draw it and to read its events.
import type { Entity, Session } from "sametick";
import type { Point } from "../../kit/stage.ts";

/** In ticks, or in inputs. */
export const SECOND = 20;

/** An entity's flags hold its team. */
export const BLUE = 1;
export const RED = 2;

export const RADIUS = { hero: 0.7, minion: 0.5, tower: 1.5 };
const SIGHT = { hero: 11, minion: 6, tower: 11 };
export const TOWER_POST = 22;
export const TOWER_RANGE = 9;
export const FOUNTAIN_POST = 30;
export const FOUNTAIN_RADIUS = 4;

export const SHOOT_RANGE = 7.5;
export const BOLT_SPEED = 16;
export const COOLDOWN = { shoot: SECOND / 2, cast: 5 * SECOND };

export type Weapon = keyof typeof COOLDOWN;
export type Item = "blade" | "plate" | "potion";

export interface Board {
  phase: "waiting" | "countdown" | "playing" | "over";
  /** Seconds left. */
  clock: number;
  score: { blue: number; red: number };
  /** A team, or 0 for none. */
  winner: number;
  ending: "" | "tower" | "time" | "abandoned";
  records: Record<string, { kills: number; deaths: number; rematch: boolean }>;
}

export interface Purse {
  gold: number;
  blades: number;
  prices: Record<Item, number>;
}

export interface Moba {
  fields: "dash" | "dashWait" | "stun" | "respawn" | "maxHp";
  shared: Board;
  private: Purse;
}

export type Seat = Session<Moba>;
export type Unit = Entity<Moba>;

interface Blow {
  /** Empty if the attacker is in the fog. */
  attackerId: string;
  targetId: string;
}

export interface Hit extends Blow {
  weapon: Weapon | "minion" | "tower";
}

export interface DamageApplied extends Blow {
  damage: number;
  hp: number;
}

export interface Death extends Blow {
  kind: string;
}

export interface Shot extends Point {
  attackerId: string;
  dirX: number;
  dirY: number;
  length: number;
}

/** The data of ShootRejected and CommandRejected. */
export interface Rejection {
  reason: "malformed" | "phase" | "dead" | "stunned" | "cooldown" | "gold" | "target";
}

export function radiusOf({ kind }: Unit): number {
  return kind === "tower" || kind === "minion" ? RADIUS[kind] : RADIUS.hero;
}

export function sightOf({ kind }: Unit): number {
  return kind === "tower" || kind === "minion" ? SIGHT[kind] : SIGHT.hero;
}

export function isFoe(hero: Unit, other: Unit): boolean {
  return other.hp > 0 && other.flags !== hero.flags;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function bearing(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}
