import type { Vec3, World } from "../sim/collide.ts";
import type { Entity, EntityFields } from "./entities.ts";
import type { RoomTypes } from "./types.ts";

/** Where a projectile is, and its velocity there. */
export interface Flight extends Vec3 {
  vx: number;
  vy: number;
  vz: number;
}

/** The start of a flight. */
export type Launch<Game extends RoomTypes = RoomTypes> = Flight & {
  kind: string;
  /**
   * Leave it out in `onInput` and `onCommand`, where the engine gives the id that the shooter's client predicted. Other
   * hooks must give it. The id of a projectile in flight launches that one again, whole, as the server's own.
   */
  id?: string;
  /** The pull along -z, from 0 to 1,000 units a second squared. */
  g?: number;
} & Partial<Omit<EntityFields<Game>, "owner">>;

/** What a sweep or a hitscan can hit. */
export interface Targets {
  /** Without any, it is all but projectiles. */
  kinds?: readonly string[];
  /** Of a sphere around each target, plus the projectile's own. Without it, each target is the preset's hull. */
  radius?: number;
}

/** A target that a path reached. */
export interface TargetHit {
  id: string;
  /** How far along the path it enters the target, and 0 if it starts inside. */
  dist: number;
}

/** Entities on a fixed flight. Only a launch and a removal cross the network. The game removes them, never the engine. */
export interface Projectiles<Game extends RoomTypes = RoomTypes> {
  /** Starts a flight at the tick being stepped, and returns its id. Past 224 in a tick it throws a `RangeError`. */
  launch(launch: Launch<Game>): string;
  /** Where a projectile is at a tick, whole or not. The default is the one being stepped. */
  at(id: string | Entity<Game>, tick?: number): Flight | undefined;
  /** The targets that its path crossed since the last tick, nearest first. Its shooter can be among them. */
  sweep(id: string | Entity<Game>, targets: Targets): TargetHit[];
}

/** Where an entity was seen. */
export interface Pose extends Vec3 {
  yaw: number;
  pitch: number;
  duck: number;
  /** Behind the entity's own if it has respawned or jumped since. */
  epoch: number;
}

/** What a hook's player saw: a moment ago for a command, or an input with a `lagComp` button. Otherwise, the present. */
export interface Rewind<Game extends RoomTypes = RoomTypes> {
  /** The targets that a ray meets, nearest first. It stops at the world, and never returns the player's own body. */
  hitscan(origin: Vec3, dir: Vec3, options?: Targets & { range?: number }): TargetHit[];
  at(id: string | Entity<Game>): Pose | undefined;
  /** Where the player saw their own feet. */
  readonly origin: Vec3;
}

/** The room's world. A step that both the module and the page call can take this, since the page's `World` fits it. */
export type RoomWorld = Pick<World, "raycast" | "sphereContacts" | "sweepSphere" | "sweepHull" | "hash">;
