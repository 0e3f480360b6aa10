import type { Fields } from "./field.ts";
import type { Added, GameTypes } from "./game.ts";

/** What an entity has besides its id and its numeric fields. */
export interface Parts {
  kind: string;
  /** A player's id, or empty. */
  owner: string;
  /** The game's own text. */
  data: string;
  /** A projectile's launch tick, and 0 for any other entity. */
  t0: number;
  /** A projectile's pull along -z, in units a second squared. */
  g: number;
  /** The player who launched a projectile, or empty. */
  src: string;
}

/** An entity as it is drawn in a frame. A projectile has been moved to where it is now. */
export type Entity<Game extends GameTypes = GameTypes> = { id: string } & Fields & Parts & Added<Game["fields"]>;

export const NO_PARTS: Readonly<Parts> = { kind: "", owner: "", data: "", t0: 0, g: 0, src: "" };
