// `sametick/rollback`: plays a game in the page's own engine. docs/sdk.md is its reference.

import { announced, Session } from "../client/session.ts";
import type { RoomModule } from "../module/room.ts";
import type { RoomTypes } from "../module/types.ts";
import { Offline } from "./offline.ts";
import { checkOptions, type OfflineOptions } from "./options.ts";

export type { Pad } from "./gamepads.ts";
export type { OfflineOptions };

/**
 * Plays a game with no server, as a session like any that `connect` gives. The game is its module's default export.
 * It throws a `TypeError` for a bad option, and an `Error` if the game does not start or admit the player.
 */
export function playOffline<Game extends RoomTypes = RoomTypes>(
  game: RoomModule<Game>,
  options: OfflineOptions<Game> = {},
): Session<Game> {
  checkOptions(options as OfflineOptions);
  const offline = new Offline(game, options as OfflineOptions);
  return announced(new Session<Game>(offline, offline));
}
