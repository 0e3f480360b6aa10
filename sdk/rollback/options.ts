import { checkMembers, JSON_DATA, type Rule, TEXT } from "../client/options.ts";
import type { GameTypes } from "../field/game.ts";
import type { Controls } from "../netcode/authority/movement.ts";
import type { Pad } from "./gamepads.ts";

/** Each may be left out. */
export interface OfflineOptions<Game extends GameTypes = GameTypes> {
  /** The first player's. */
  name?: string;
  /** JSON data for the game's `setup`. */
  options?: unknown;
  /** Starts the room's random stream. The default is another each time. */
  seed?: number;
  /** Turns a gamepad into its player's controls, given their last. With `false`, gamepads get no seats. */
  gamepads?: false | ((pad: Pad, last: Controls<Game>) => Partial<Controls<Game>>);
}

const RULES: Record<keyof OfflineOptions, Rule> = {
  name: TEXT,
  options: JSON_DATA,
  seed: ["a whole number from 0", (value) => Number.isSafeInteger(value) && (value as number) >= 0],
  gamepads: ["false, or a function", (value) => value === false || typeof value === "function"],
};

export function checkOptions(options: OfflineOptions): void {
  checkMembers("playOffline", options, RULES);
}
