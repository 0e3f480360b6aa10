import type { RoomTypes } from "./types.ts";

/** A number that a game adds to every entity. It starts at 0, and travels exactly. */
export interface FieldSpec {
  /** The default is "f32". */
  type?: "f32" | "i32";
  /** Sends it only to the entity's owner, and to the player whose body it is. */
  ownerOnly?: boolean;
  /** Draws an f32 between its values, like a position. Otherwise it shows on arrival. */
  blend?: boolean;
}

/** A room's settings. */
export interface Config<Game extends RoomTypes = RoomTypes> {
  /** Ticks in a second, from 10 to 128. The default is 30. */
  tickHz?: number;
  /** Seats, from 1 to 256. The default is 16. */
  maxPlayers?: number;
  /** How many may watch, from 0 to 256. The default is 16, and 0 under a `viewRadius`. */
  maxSpectators?: number;
  /** Moves each player's body before `onInput`, and lets their client predict it. */
  preset?: { name: "topdown" | "firstperson" | "vehicle"; params?: Readonly<Record<string, number>> };
  /** Turns rewinding on, for commands and for inputs that hold one of `buttons`. `maxMs` is 600 unless it is given. */
  lagComp?: { buttons?: number; maxMs?: number };
  /** Up to 32 more numbers for each entity. Name them in the game's types too, as `fields`. */
  fields?: Readonly<Record<Game["fields"] extends string ? Game["fields"] : string, FieldSpec>>;
  /** Up to 8 more axes for each input, held to ±1. Name them in the game's types too, as `inputs`. */
  inputs?: readonly (Game["inputs"] extends string ? Game["inputs"] : string)[];
  /** How far each player sees from their body or their viewpoint. Without it, they see all. */
  viewRadius?: number;
  /** The step in which other bodies' motion travels, in world units. The default is 1/256, and 0 is exact. */
  precision?: number;
  /** Up to 65,536. The default is 1,024. */
  maxEntities?: number;
  /** How long a seat outlives its connection, up to 3,600. The default is 30. */
  reconnectSeconds?: number;
  /** Refuses a page that says it was built for another. */
  version?: string;
  /** Who simulates: the server alone, which is the default, or every machine. */
  sync?: "authority" | "rollback";
  /**
   * In ticks, each up to 400 ms. `inputDelay` holds inputs back, so that less is guessed, and is 0 unless it is given.
   * `maxPrediction` is how far a client may run ahead of the confirmed tick.
   */
  rollback?: { inputDelay?: number; maxPrediction?: number };
  /** The integer that stands for 1, and for a whole turn, in `ctx.math`. The default is 1,000. */
  fixedScale?: number;
}

type Optional = "preset" | "lagComp" | "viewRadius";

/** A round's settings, with their defaults filled in. */
export type FullConfig<Game extends RoomTypes = RoomTypes> = Required<Omit<Config<Game>, Optional | "rollback">> & {
  rollback: { inputDelay: number; maxPrediction: number };
} & {
  [Key in Optional]?: Required<NonNullable<Config<Game>[Key]>>;
};
