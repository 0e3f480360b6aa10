import type { WorldSpec } from "../sim/collide.ts";
import type { Config } from "./config.ts";
import type { Ctx, LeaveReason, Player } from "./ctx.ts";
import type { InputData, RoomTypes } from "./types.ts";

/** What one round has in place of the module's own. */
export interface Setup<Game extends RoomTypes = RoomTypes> {
  world?: WorldSpec;
  /** Each key replaces the module's. */
  config?: Config<Game>;
}

/**
 * A room's rules. In a tick the hooks run in this order: leaves, joins, messages; each seat's inputs and commands; `step`.
 * One that throws is a fault: it is logged with its line, and the tick goes on.
 */
export interface RoomModule<Game extends RoomTypes = RoomTypes> {
  /** The version of this interface that the module was written for. */
  contract: 1;
  config?: Config<Game>;
  /** The solids that bodies move through and shots stop at. */
  world?: WorldSpec;
  /** Chooses a round's settings from options that cannot be trusted. Throw an `Error` to turn them down. */
  setup?(options: Readonly<Record<string, unknown>>): Setup<Game> | undefined;
  /** Starts each round. */
  init?(ctx: Ctx<Game>): void;
  /** Returns why a player or a spectator may not come in, or nothing. What it changes is undone. */
  onAdmit?(ctx: Ctx<Game>, player: Player<Game>): string | undefined;
  onJoin?(ctx: Ctx<Game>, player: Player<Game>): void;
  onLeave?(ctx: Ctx<Game>, player: Player<Game>, reason: LeaveReason): void;
  /** Runs for each input, after the preset has moved the body. A tick may bring a player's none, or several. */
  onInput?(ctx: Ctx<Game>, playerId: string, input: InputData<Game>): void;
  /** Runs once for each `session.send`. Its data can be anything, so check it. */
  onCommand?(ctx: Ctx<Game>, playerId: string, name: string, data: unknown): void;
  /** Hears from the program that hosts the room. */
  onMessage?(ctx: Ctx<Game>, name: string, data: unknown): void;
  /** Runs once a tick, after the inputs. */
  step?(ctx: Ctx<Game>): void;
  /** Runs when the room ends, before its last players leave. */
  onClose?(ctx: Ctx<Game>): void;
}
