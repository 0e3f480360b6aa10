import type { Added, GameTypes } from "../field/game.ts";
import type { Input } from "../sim/input.ts";

/** What a module tells the compiler of its game. Each key may be left out. The page's `connect` takes the same type. */
export interface RoomTypes extends GameTypes {
  /** `ctx.state`. */
  state?: unknown;
  /** The room's options, once `setup` has checked them. */
  options?: unknown;
}

/** A key of the game's types, or an object of unknown members if it was left out. */
export type Declared<Game, Key extends keyof RoomTypes> =
  Game extends Record<Key, infer Type> ? Type : Record<string, unknown>;

/** One step of a player's controls, as their client predicted with it. */
export type InputData<Game extends RoomTypes = RoomTypes> = Input & {
  /** The client's number for it, from 1. The inputs that stand in for a silent client repeat the last. */
  seq: number;
  /** How many of the player's inputs have been applied, this one included. Count cooldowns in it, not in ticks. */
  count: number;
} & Added<Game["inputs"]>;
