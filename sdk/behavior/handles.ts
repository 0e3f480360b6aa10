/** A point or a direction, in metres. Z is up. */
export type Vec3 = [x: number, y: number, z: number];

export type Quat = [x: number, y: number, z: number, w: number];

/** A point, or an entity's position. */
export type Target = Readonly<Vec3> | Entity;

/** A live entity. State keeps its id instead. One that was despawned can be read until the tick ends. */
export interface Entity {
  readonly id: string;
  readonly alive: boolean;
  /** What a page draws it as. */
  readonly kind: string;
  /** Each read makes a copy. */
  readonly tags: string[];
  /** The number of the seat whose figure it is, or 0. */
  readonly player: number;
  readonly controller: Controller | undefined;
  readonly animator: Animator | undefined;
  /** Stored as float32. Each read makes a copy, so assign a whole one. */
  get position(): Vec3;
  set position(to: Readonly<Vec3>);
  /** Metres a second. It moves only an entity that a controller steps. */
  get velocity(): Vec3;
  set velocity(to: Readonly<Vec3>);
  /** Radians: 0 faces +x, and it grows toward +y. */
  yaw: number;
  /** These three are the game's own, and pages see them. */
  hp: number;
  flags: number;
  data: string;
  /** Reads one of `config.fields`, or another of the room entity's numbers, such as `cap`. */
  field(name: string): number;
  setField(name: string, value: number): void;
  hasTag(tag: string): boolean;
  addTag(tag: string): void;
  removeTag(tag: string): void;
  /** Goes straight at a target, through anything, by at most a distance. Returns whether it is there. */
  moveToward(target: Target, distance: number): boolean;
  /** Turns its yaw to a target. */
  face(target: Target): void;
  /** Puts it somewhere at rest, so that every screen jumps and none slides. */
  teleport(to: Target, yaw?: number): void;
}

/** Moves an entity through the scene's world. The entity's position is its feet. */
export interface Controller {
  /** "auto" takes the seat's input into the room's preset. "script" moves only by the calls below. */
  input: "auto" | "script";
  /** While it is off, `move` and `moveToward` do nothing, and an "auto" seat's stick and buttons read 0. */
  enabled: boolean;
  readonly grounded: boolean;
  /** Runs one tick of the room's preset, gravity included. The stick is in the world's axes, so `ctx.input` fits. */
  move(input: { moveX?: number; moveY?: number; yaw?: number; pitch?: number; buttons?: number }): void;
  /** Goes at a target by at most a distance, sliding along the world, with no gravity. Returns whether it is there. */
  moveToward(target: Target, distance: number): boolean;
  teleport(to: Target, yaw?: number): void;
}

/** A bone in the world, as its clip has it on this tick. */
export interface BonePose {
  position: Vec3;
  rotation: Quat;
}

declare const drawn: unique symbol;

/** A bone as each page draws it. It holds no number that a tick could read: only an effect's `at` takes it. */
export interface Anchor {
  readonly [drawn]: true;
}

/** Plays the clips of an entity's rig. */
export interface Animator {
  /** The clip that is playing, or empty. */
  readonly clip: string;
  /** Seconds into it. */
  readonly time: number;
  /** Starts a clip from its beginning, unless it is playing at that speed already and `restart` is not set. */
  play(clip: string, options?: { speed?: number; restart?: boolean }): void;
  bone(name: string, options?: { pose?: "sim" }): BonePose;
  bone(name: string, options: { pose: "drawn" }): Anchor;
}
