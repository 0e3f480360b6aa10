import type { Entity } from "../field/entity.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Controls } from "../netcode/authority/movement.ts";
import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { World } from "../sim/collide.ts";
import type { RoomWorld } from "./shots.ts";
import type { Declared, RoomTypes } from "./types.ts";

/** A bot's seat. Its members are those of a page's session, and it sees only what a player would. */
export interface BotSession<Game extends RoomTypes = RoomTypes> {
  /** The player's id. */
  readonly id: string;
  /** Read when the bot returns, and kept from frame to frame. */
  input: Controls<Game>;
  /** The bot's own body among the entities. */
  me(): Entity<Game> | undefined;
  /** Everything that a page would draw in this frame. */
  entities(): Entity<Game>[];
  /** The room's, in seat order. */
  readonly players: readonly Player[];
  readonly shared: Declared<Game, "shared">;
  readonly private: Declared<Game, "private">;
  /** The server's tick, as estimated. It is not a whole number. */
  readonly tick: number;
  readonly tickHz: number;
  readonly world: RoomWorld & Pick<World, "boxes" | "ramps">;
  /** A bot can also be on UDP, which no page can. */
  readonly telemetry: Omit<Telemetry, "transport"> & { transport: Telemetry["transport"] | "udp" };
  /** Gives the game a command. It throws a `RangeError` past 4 KiB, or past 60 commands or 8 KiB in a second. */
  send(name: string, data?: unknown): void;
  /** Calls a listener with each event of a type, before the bot's next run, and returns its own undoing. */
  on<Type extends (keyof Declared<Game, "events"> & string) | `$${string}`>(
    type: Type,
    listener: (
      data: Type extends keyof Declared<Game, "events"> ? Declared<Game, "events">[Type] : unknown,
      info: { id: string; tick: number },
    ) => void,
    options?: { at?: "view" | "confirmed" },
  ): () => void;
}

/**
 * What a project's bot module exports as `bot`. It is called before each frame, and sets `session.input`. Each bot has
 * an instance of the module to itself, so it remembers in top-level variables. `random` gives from 0 up to 1.
 */
export type Bot<Game extends RoomTypes = RoomTypes> = (session: BotSession<Game>, random: () => number) => void;
