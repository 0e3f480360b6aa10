import type { Added } from "../field/game.ts";
import type { Body } from "../sim/body.ts";
import type { Vec3 } from "../sim/collide.ts";
import type { RoomTypes } from "./types.ts";

/** Who may see an entity: all within the view radius, all at any distance, a team, or players by their ids. */
export type Visibility = "everyone" | "always" | { team: number } | readonly string[];

/** What a game writes of an entity. Numbers are stored as float32, and must be finite and within ±1e9. */
export type EntityFields<Game extends RoomTypes = RoomTypes> = Body & {
  /** What it is, in up to 64 bytes. */
  kind: string;
  /** A player's id, or empty. The first entity that a player owns is their body. */
  owner: string;
  hp: number;
  /** 32 bits of the game's own. */
  flags: number;
  /** Raise it with a respawn or a teleport, so that every screen jumps and none slides. */
  epoch: number;
  /** The game's own text, up to 1 KiB. */
  data: string;
  /** What a player may not see is never sent to them. */
  visibleTo: Visibility;
} & Added<Game["fields"]>;

/** A live entity: assigning to a field is an update. State keeps its id instead. */
export type Entity<Game extends RoomTypes = RoomTypes> = EntityFields<Game> & {
  readonly id: string;
  /** A projectile's launch tick, and 0 for any other entity. */
  readonly t0: number;
  /** A projectile's pull along -z, in units a second squared. */
  readonly g: number;
  /** The player who launched a projectile, or empty. */
  readonly src: string;
};

/** A room's entities. */
export interface Entities<Game extends RoomTypes = RoomTypes> {
  /** Adds an entity. Numbers start at 0, and `cap` at 1. Throws for an id in use, and a `RangeError` in a full room. */
  spawn(fields: { id: string } & Partial<EntityFields<Game>>): Entity<Game>;
  get(id: string): Entity<Game> | undefined;
  /** Writes all of these fields, or throws and writes none. */
  update(id: string | Entity<Game>, fields: Partial<EntityFields<Game>>): Entity<Game>;
  /** One that has already gone is no error. */
  remove(id: string | Entity<Game> | undefined): void;
  /** The first that a player owns. */
  ownedBy(playerId: string): Entity<Game> | undefined;
  /** The one that a player's input moves. */
  bodyOf(playerId: string): Entity<Game> | undefined;
  /** Those of a kind, or of any, in the order of their spawn. */
  all(kind?: string): Entity<Game>[];
  /** Those of a kind, or of any, within a radius of a point, nearest first and ties by id. */
  near(point: Vec3, radius: number, kind?: string): Entity<Game>[];
}
