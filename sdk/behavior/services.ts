// The members of a behaviour's ctx.

import type { BehaviorEvent, Seat } from "./behavior.ts";
import type { Anchor, Entity, Target, Vec3 } from "./handles.ts";
import type { EntityData } from "./scenedata.ts";
import type { EffectHandle, Screen, UiNode } from "./view.ts";

export interface Query {
  tag?: string;
  near?: Target;
  /** Around `near`, its edge included. The default is any distance. */
  radius?: number;
  /** The default is "distance" with `near`, and otherwise the order of spawning. Equal distances go to the lower id. */
  sort?: "distance" | "id";
  limit?: number;
}

/** Three numbers a point, or a list of points. They are rounded to float32. */
export type Points = Float32Array | readonly number[] | readonly Readonly<Vec3>[];

export interface RayOptions {
  /** Only entities with this tag can be hit. */
  tag?: string;
  /** For each ray, an entity or an id that it passes through, such as its shooter. */
  excludeEach?: readonly (Entity | string | undefined)[];
  /** Whether rays pass through the scene's `world`. */
  throughWalls?: boolean;
}

export interface RayHit {
  /** Undefined for the scene's `world`. */
  entity: Entity | undefined;
  /** 0 for a ray that starts inside. */
  distance: number;
  point: Vec3;
}

export interface World {
  find(id: string): Entity | undefined;
  query(query?: Query): Entity[];
  /** Three numbers for each entity. */
  positions(entities: readonly Entity[]): Float32Array;
  /** For each point of `from`, the index of the nearest of `to` within the radius, or -1. A tie goes to the lower index. */
  nearestMany(from: Points, to: Points, radius?: number): Int32Array;
  /** What each ray first meets within a range. A tie goes to the entity that was spawned first. */
  raycastMany(origins: Points, directions: Points, range: number, options?: RayOptions): (RayHit | undefined)[];
  /** Adds an entity, and runs its behaviours' `init`. Without an id it gets one such as `drone#7`. */
  spawn(prefab: string, entity?: Omit<EntityData, "prefab">): Entity;
  spawn(entity: EntityData): Entity;
  /** Runs its behaviours' `dispose`, and removes it. One that has already gone is no error. */
  despawn(entity: Entity | string): void;
}

export interface Events {
  /** Tells every behaviour in the scene, at the end of the tick. */
  emit(name: string, data?: unknown): void;
  /** Tells one entity's behaviours. If it has gone by then, nobody hears. */
  emitTo(entity: Entity | string, name: string, data?: unknown): void;
  /** In `init`, adds a listener for the instance's life. It should read `ctx`, and keep nothing in variables. */
  on(name: string, listener: (event: BehaviorEvent) => void): void;
  /** Ends the instance's listeners for a name. */
  off(name: string): void;
}

export interface Time {
  /** Seconds since the round began, counted in ticks. */
  readonly now: number;
  /** Ticks since the round began. It is 0 in the scene's `init`. */
  readonly frame: number;
  /** A tick's seconds. */
  readonly dt: number;
  /** Sends an event at the end of the first later tick that is so many seconds on. Returns a number for `cancel`. */
  after(seconds: number, name: string, data?: unknown, options?: { to?: Entity | string }): number;
  cancel(timer: number): void;
}

/** A seat's controls on this tick. */
export interface SeatInput {
  /** The stick as it was sent: forward, left and up. */
  readonly moveX: number;
  readonly moveY: number;
  readonly moveZ: number;
  /** The stick in the world's axes, turned by the view's yaw. */
  readonly worldX: number;
  readonly worldY: number;
  readonly yaw: number;
  readonly pitch: number;
  readonly buttons: number;
  /** Whether any of these bits is down. */
  held(buttons: number): boolean;
  /** Whether any went down in this tick. */
  pressed(buttons: number): boolean;
  released(buttons: number): boolean;
  /** One of `config.inputs`. */
  axis(name: string): number;
}

export interface Players {
  /** The seats that are filled, in order. */
  list(): Seat[];
  input(player: number): SeatInput;
}

/** Where an effect is, and whom it is for. */
export interface EffectOptions {
  at?: Target | Anchor;
  /** A seat's number. The default is everyone. */
  player?: number;
}

/** Without `at`, it comes from nowhere in particular. `volume` and `pitch` are factors. */
export interface SoundOptions extends EffectOptions {
  volume?: number;
  pitch?: number;
  loop?: boolean;
}

export interface Audio {
  play(name: string, options?: SoundOptions): EffectHandle;
  stop(handle: EffectHandle): void;
}

/** `at` is `ctx.entity` unless it is given. */
export interface ParticleOptions extends EffectOptions {
  count?: number;
  direction?: Readonly<Vec3>;
  /** The far end, for a beam or a trail. */
  to?: Target | Anchor;
  color?: string;
  scale?: number;
}

export interface Particles {
  /** One burst. */
  emit(name: string, options?: ParticleOptions): void;
  /** An emitter, which runs until it is stopped. */
  play(name: string, options?: ParticleOptions): EffectHandle;
  stop(handle: EffectHandle): void;
}

/** The stock HUD. A text is a key of `meta.strings`, and a missing one reads `[[key]]`. Null takes a value away. */
export interface Hud {
  set(slot: string, value: string | number | null): void;
  score(points: number | null): void;
  timer(seconds: number | null): void;
  objective(key: string | null): void;
}

export type UiProperty = "text" | "value" | "visible" | "disabled" | "color" | "class";

export interface Ui {
  /** Registers a screen, or replaces the one of its name. */
  screen(screen: Screen): void;
  /** Changes a node, which is named as `screen:node-id`. */
  set<Property extends UiProperty>(
    node: string,
    property: Property,
    value: Property extends "text" ? string | number : Required<UiNode>[Property],
  ): void;
  /** Shows a screen on top. One that is on the stack already stays where it is. */
  push(screen: string): void;
  /** Takes away the screen of this name, or the top one. `hud` always stays. */
  pop(screen?: string): void;
  /** From the bottom, which is `hud`. */
  stack(): string[];
}

export interface Page {
  /** An event for `session.on`. */
  emit(name: string, data?: unknown, options?: { player?: number }): void;
  /** Sets a member of `session.shared.data`. Undefined removes it. */
  set(key: string, value: unknown): void;
}

/** What each page stores. A tick that is not confirmed writes nothing, and no tick can read it. */
export interface Save {
  set(key: string, value: unknown, options?: { player?: number }): void;
  remove(key: string, options?: { player?: number }): void;
}

export interface Session {
  /** Builds the scene again when the tick ends. Only the seats are kept. */
  restart(): void;
  /** The room's `ctx.report`, for the studio's backend. */
  report(name: string, data?: unknown): void;
}
