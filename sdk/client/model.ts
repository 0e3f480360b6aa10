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

/** The room as of its last final tick. */
export interface Confirmed<Game extends GameTypes = GameTypes> {
  readonly tick: number;
  readonly shared: Game["shared"];
  /** Good until the next frame. */
  entities(): Entity<Game>[];
}

/** What a session stands on: one way to keep in step with a room. A member that `Session` has too is described there. */
export interface Model {
  readonly id: string;
  readonly room: Room;
  readonly spectator: boolean;
  readonly tickHz: number;
  readonly schema: Schema;
  readonly players: readonly Player[];
  readonly shared: unknown;
  readonly private: unknown;
  readonly tick: number;
  readonly viewTick: number;
  readonly confirmed: Confirmed;
  readonly world: World;
  readonly prediction: PredictionStatus;
  readonly telemetry: Telemetry;
  readonly status: Status;
  readonly error: SessionError | undefined;

  /** Whether it has neither closed nor begun to leave. Only then is it given frames and commands. */
  playing(): boolean;
  /** `now` is the page's clock, and `steady` the frame's own time on it. It returns how many inputs it made. */
  frame(now: number, steady: number, input: Input): number;
  /** What listeners have yet to hear, in order. It also brings `shared` and `private` up to date. */
  takeNews(): News[];
  /** Sets the one function to call when it closes, and when news may have come between frames. */
  watch(onChange: () => void): void;
  entities(): Entity[];
  me(): Entity | undefined;
  predictProjectile(launch: Launch): string;
  send(name: string, data: unknown, projectiles: readonly Launch[]): string[];
  setWorld(world: World): void;
  leave(): void;
}
