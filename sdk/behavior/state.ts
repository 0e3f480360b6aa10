// A scene's `ctx.state`. A rollback copies it every frame, so a member that is usually unset is left out.

import type { Ctx } from "../module/ctx.ts";
import type { BehaviorEvent } from "./behavior.ts";
import type { SceneShared } from "./view.ts";

/** What the room's entity does not hold. */
export interface EntityRecord {
  id: string;
  /** Its template: empty for the scene's entity of this id, a prefab's name, or the JSON of what `spawn` was given. */
  from: string;
  /** Once they have been changed, between spaces. */
  tags?: string;
  /** The controller's, once they have been set. */
  scripted?: boolean;
  off?: boolean;
  /** With an animator: the room's tick at which its first clip began. */
  born?: number;
  /** The handles given out for its effects. A guessed tick skips `confirmedOnly` behaviours, so those count apart. */
  effects?: number;
  finalEffects?: number;
  /** Despawned in this hook. */
  gone?: true;
}

/** One behaviour on one entity. */
export interface InstanceRecord {
  use: string;
  entity: string;
  state: object;
  /** Its random stream. */
  seed: number;
  draws: number;
  /** The JSON of the props that it was spawned with. */
  props?: string;
  /** The event of each listener that `init` added, or empty for one that is off. */
  listens?: string[];
  gone?: true;
}

export interface SeatRecord {
  player: number;
  id: string;
  /** Not yet filled, under `join: "press"`. */
  waiting: boolean;
  moveX: number;
  moveY: number;
  moveZ: number;
  yaw: number;
  pitch: number;
  buttons: number;
  /** The bits that went down and up in this tick. */
  pressed: number;
  released: number;
  /** In the order of `config.inputs`. */
  axes: number[];
}

export interface Timer {
  id: number;
  /** A frame. */
  due: number;
  event: BehaviorEvent;
}

/** Something for pages. `player` is a seat, or 0 for everyone. */
export interface Request {
  source: string;
  type: string;
  data: unknown;
  player: number;
}

export interface SceneState {
  seed: number;
  /** In the order of spawning. */
  entities: EntityRecord[];
  /** In attach order. */
  behaviors: InstanceRecord[];
  /** In seat order. */
  seats: SeatRecord[];
  /** By seat, from seat 1: an entity's id, or empty. */
  figures: string[];
  /** Not yet delivered. */
  events: BehaviorEvent[];
  /** The soonest first, and then in the order of their making. */
  timers: Timer[];
  lastTimer: number;
  /** The last number in a made-up id, by what precedes it. */
  serials: Record<string, number>;
  /** What the scene's `init` asked for, which waits for the first tick. */
  requests: Request[];
  /** Sounds and particles in this tick. */
  effects: number;
  /** The last tick left events over. */
  backlog: boolean;
  /** No record is `gone`. */
  swept: boolean;
  restarting: boolean;
}

export interface SceneRoomTypes {
  state: SceneState;
  shared: SceneShared;
}

export type Room = Ctx<SceneRoomTypes>;
