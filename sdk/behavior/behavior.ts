import type { FixedMath } from "../sim/fixed.ts";
import type { Animator, Controller, Entity } from "./handles.ts";
import type {
  Audio,
  Events,
  Hud,
  Page,
  Particles,
  Players,
  Save,
  SeatInput,
  Session,
  Time,
  Ui,
  World,
} from "./services.ts";

/** What `emit`, `emitTo` or a timer sent. */
export interface BehaviorEvent {
  readonly name: string;
  /** Every listener is handed the same value, so copy what you keep of it. */
  readonly data: unknown;
  /** The id of the sender's entity, or empty for the engine's own events. */
  readonly from: string;
  /** The id of the entity that it is for, or empty if it is for all. */
  readonly to: string;
}

/** A seat with someone in it. It is also the data of `player-joined` and `player-left`. */
export interface Seat {
  /** The seat's number, from 1. */
  player: number;
  /** The room's id for them, which is their page's `session.id`. */
  id: string;
  /** Their own text. Show it as text. */
  name: string;
  /** The id of the seat's figure, or empty. */
  entity: string;
}

/** The data of the event `command`: one `session.send`. Its name and its data can be anything, so check them. */
export interface CommandData {
  player: number;
  name: string;
  data: unknown;
}

/** The data of the event `message`: what the host program sent. */
export interface MessageData {
  name: string;
  data: unknown;
}

/** Every instance of a behaviour, in attach order. */
export interface Batch<State> {
  readonly count: number;
  readonly entities: readonly Entity[];
  /** Each instance's `ctx.state`. */
  readonly states: readonly State[];
}

/** One instance's access to its scene. In `updateAll` it is the first instance's. */
export interface BehaviorCtx<State = Record<string, unknown>, Props = Record<string, unknown>> {
  /** All that the instance remembers, as plain data. It starts as `{}`, so fill it in `init`. */
  state: State;
  readonly props: Readonly<Props>;
  readonly entity: Entity;
  /** The entity's, if it has one. */
  readonly controller: Controller | undefined;
  readonly animator: Animator | undefined;
  /** That of the seat whose figure the entity is. Without one it is all 0. */
  readonly input: SeatInput;
  /** The view of that seat, in radians, as it was recorded with their input. */
  readonly camera: { readonly viewYaw: number; readonly viewPitch: number };
  readonly world: World;
  readonly events: Events;
  readonly time: Time;
  /** Fixed-point maths on integers, at the scene's `config.fixedScale`. */
  readonly math: FixedMath;
  readonly players: Players;
  readonly audio: Audio;
  readonly particles: Particles;
  readonly hud: Hud;
  readonly ui: Ui;
  readonly page: Page;
  readonly save: Save;
  readonly session: Session;
  readonly debug: {
    /** Real time, for measuring your own code. It differs between machines, so never keep it or branch on it. */
    wallMs(): number;
  };
}

/** A script that entities carry. A hook that throws is a fault, and the other behaviours' tick goes on. */
export interface Behavior<State = Record<string, unknown>, Props = Record<string, unknown>> {
  /** Runs only on ticks that are final, so it sees each once. Its `init` and `dispose` always run. */
  confirmedOnly?: boolean;
  /** When its entity is spawned. At a round's start, every entity of the scene is there first. */
  init?(ctx: BehaviorCtx<State, Props>): void;
  /** Once a tick, in attach order. `dt` is in seconds. */
  update?(ctx: BehaviorCtx<State, Props>, dt: number): void;
  /** In place of `update`: once a tick for every instance, at the first one's place in attach order. */
  updateAll?(ctx: BehaviorCtx<State, Props>, dt: number, batch: Batch<State>): void;
  /** At the end of the tick, for each event that is for its entity or for all. */
  onEvent?(ctx: BehaviorCtx<State, Props>, event: BehaviorEvent): void;
  /** When its entity is despawned, the round restarts or the room closes. */
  dispose?(ctx: BehaviorCtx<State, Props>): void;
}
