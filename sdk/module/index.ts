// `sametick/module`: a room's rules, as the server runs them.

import type { RoomModule } from "./room.ts";
import type { RoomTypes } from "./types.ts";

export type { Added } from "../field/game.ts";
export type { Vec3, WorldSpec } from "../sim/collide.ts";
export type { Bot, BotSession } from "./bot.ts";
export type { Config, FieldSpec, FullConfig } from "./config.ts";
export type { Audience, Ctx, LeaveReason, Player } from "./ctx.ts";
export type { Entities, Entity, EntityFields, Visibility } from "./entities.ts";
export type { RoomModule, Setup } from "./room.ts";
export type { Flight, Launch, Pose, Projectiles, Rewind, RoomWorld, TargetHit, Targets } from "./shots.ts";
export type { Declared, InputData, RoomTypes } from "./types.ts";

/**
 * Declares a room. Make what it returns the module's default export. Say what the game keeps and adds, and every hook
 * is typed by it:
 *
 * ```ts
 * export default defineRoom<{ state: { round: number }; fields: "stamina" }>({ … });
 * ```
 */
export function defineRoom<Game extends RoomTypes = RoomTypes>(room: RoomModule<NoInfer<Game>>): RoomModule<Game> {
  return room;
}
