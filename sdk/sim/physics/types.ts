// What a world is given and gives back. Units are metres, kilograms, seconds and radians, and y is up.

export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A 2D world lets `z` be left out. */
export interface VecLike {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
}

export interface Quat extends Vec3 {
  w: number;
}

export interface PhysicsOptions {
  /** Steps a second; 60 by default. */
  tickRate?: number;
  /** Of the solver, in each step; by default enough for 240 a second. */
  subSteps?: number;
  /** By default 9.81 down. */
  gravity?: VecLike;
  /** Keeps solving bodies that have come to rest. */
  noSleep?: boolean;
}

export type ConvexShape =
  | { type: "sphere"; radius: number }
  /** Along y. `halfHeight` is from its middle to the centre of each cap. */
  | { type: "capsule"; radius: number; halfHeight: number }
  | { type: "box"; halfExtents: VecLike };

/** The sample at `row * columns + column` stands at `x = column * cellSize` and `z = row * cellSize`. */
export interface Heightfield {
  type: "heightfield";
  /** Copied, and rounded to float32. */
  heights: ArrayLike<number>;
  columns: number;
  /** 1 in a 2D world. */
  rows: number;
  cellSize: number;
}

export type Shape = ConvexShape | Heightfield;
export type BodyType = "dynamic" | "static" | "kinematic";

export interface Pose {
  position?: VecLike;
  rotation?: Readonly<Quat>;
  /** In place of `rotation`: a turn about z, from x towards y. */
  angle?: number;
}

export interface Motion extends Pose {
  velocity?: VecLike;
  /** A number is a spin about z. */
  angularVelocity?: VecLike | number;
}

export interface CollisionFilter {
  /** From 0 to 31. */
  layer?: number;
  /** Bit n stands for layer n. It is enough that one of two bodies ignores the other. */
  ignoreLayers?: number;
  /** Bodies that share a group other than 0 pass through each other. */
  group?: number;
}

export interface BodySpec extends Motion, CollisionFilter {
  /** A name of up to 64 bytes, for `resolveBody`. The default is "#" and the handle. */
  id?: string;
  /** Dynamic by default. */
  type?: BodyType;
  shape: Shape;
  /** 1 by default. */
  mass?: number;
  /** 0.5 by default. A contact has the geometric mean of its bodies'. */
  friction?: number;
  /** From 0 to 1. A contact has the greater of its bodies'. */
  restitution?: number;
  /** A rate of decay, per second. */
  linearDamping?: number;
  angularDamping?: number;
  gravityScale?: number;
  /** Keeps contacts, joints and impulses from turning the body. */
  fixedRotation?: boolean;
  /** Makes a body that reports contact events and stops nothing. */
  sensor?: boolean;
}

export interface BodyState extends Required<CollisionFilter> {
  id: string;
  type: BodyType;
  position: Vec3;
  rotation: Quat;
  /** In a 2D world only: the rotation, within ±π. */
  angle?: number;
  velocity: Vec3;
  angularVelocity: Vec3;
  /** 0 unless the body is dynamic. */
  mass: number;
  sleeping: boolean;
}

/** Joins two bodies as they stand. At least one is dynamic. */
export interface JointSpec {
  /** Ball by default. In a 2D world the two are the same. */
  type?: "ball" | "hinge";
  a: number;
  b: number;
  /** A point of the world. */
  anchor: VecLike;
  /** A hinge's, as a direction in the world. A 2D world needs none. */
  axis?: VecLike;
  /** Whether the two still collide with each other. */
  collide?: boolean;
}

export interface Probe extends Pose {
  shape: ConvexShape;
}

export interface QueryFilter {
  ignoreIds?: readonly string[];
  ignoreTypes?: readonly BodyType[];
  /** Bit n stands for layer n. */
  ignoreLayers?: number;
  /** Whether sensors are found. */
  sensors?: boolean;
}

export interface Hit {
  body: number;
  id: string;
  type: BodyType;
  /** On the body. */
  point: Vec3;
  /** Of length 1, out of the body. */
  normal: Vec3;
  /** That a ray or a cast went. */
  distance: number;
  /** Of an overlap: how far the shape must move along the normal to be clear. */
  depth: number;
}

/** Two bodies began or ceased to touch. Only one that began has a point, a normal and a speed other than 0. */
export interface ContactEvent {
  began: boolean;
  /** A dynamic body. When a touch ended by a body's removal, that handle is stale. */
  a: number;
  b: number;
  /** On `a`. */
  point: Vec3;
  /** From `b` to `a`. */
  normal: Vec3;
  /** At which they were closing. */
  speed: number;
}
