import type { Entity } from "../field/entity.ts";
import type { GameTypes } from "../field/game.ts";
import type { Schema } from "../field/schema.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Launch } from "../netcode/authority/shots.ts";
import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { SessionError } from "../seats/protocol.ts";
import type { Status } from "../session/session.ts";
import type { World } from "../sim/collide.ts";
import type { Input } from "../sim/input.ts";
import type { News } from "./events.ts";
import type { PredictionStatus } from "./predict.ts";
import type { Room } from "./reload.ts";

/** Who simulates a room: only the server, or every machine. */
export type Sync = "authority" | "rollback";

/** The room as of its last final tick. */
export interface Confirmed<Game extends GameTypes = GameTypes> {
  readonly tick: number;
  readonly shared: Game["shared"];
  /** Good until the next frame. */
  entities(): Entity<Game>[];
}

// A session stands on these two. A member that `Session` has too is described there.

/** A place in a room, from its join to its end. */
export interface Seat {
  readonly id: string;
  readonly room: Room;
  readonly spectator: boolean;
  readonly tickHz: number;
  readonly telemetry: Telemetry;
  readonly status: Status;
  readonly error: SessionError | undefined;

  /** Whether it has neither closed nor begun to leave. Only then is its model given frames and commands. */
  playing(): boolean;
  /** Sets the one function to call when it closes, and when news may have come between frames. */
  watch(onChange: () => void): void;
  leave(): void;
}

/** One way to keep in step with a room. */
export interface Model {
  readonly sync: Sync;
  readonly schema: Schema;
  readonly players: readonly Player[];
  readonly documents: { readonly shared: unknown; readonly private: unknown };
  readonly tick: number;
  readonly viewTick: number;
  readonly confirmed: Confirmed;
  readonly world: World;
  readonly prediction: PredictionStatus;

  /** `now` is the page's clock, and `steady` the frame's own time on it. It returns how many inputs it made. */
  frame(now: number, steady: number, input: Input): number;
  /** What listeners have yet to hear, in order. It also brings the documents up to date. */
  takeNews(): News[];
  entities(): Entity[];
  me(): Entity | undefined;
  predictProjectile(launch: Launch): string;
  send(name: string, data: unknown, projectiles: readonly Launch[]): string[];
  setWorld(world: World): void;
}
