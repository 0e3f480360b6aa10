// An actor's state. Its vectors and rotations are shaped as those of three.js and of the physics world are.

import type { Quat, Vec3 } from "../../sim/physics/types.ts";

export interface Pose {
  /** Metres. */
  position: Vec3;
  /** All zeros mean none. */
  rotation: Quat;
}

/** One rigid part of an actor, in world space. */
export interface Body extends Pose {
  /** Metres a second. */
  velocity: Vec3;
  /** Radians a second. */
  spin: Vec3;
  /** It takes no part in collisions. */
  disabled: boolean;
}

/** One actor at one moment. */
export interface State {
  root: Pose;
  /** 32 bits of the game's own, such as whether the figure is a ragdoll. */
  flags: number;
  /** Add 1 with each teleport, so that nobody draws the way between. Its low 8 bits travel. */
  jumps: number;
  bodies: Body[];
  /** What only the picture needs, such as joints relative to their parents. */
  anchors: Pose[];
}

/** The shape of every actor in a game: up to 128 of each. */
export interface Layout {
  bodies: number;
  anchors: number;
}

export const MAX_PARTS = 128;
export const AXES = ["x", "y", "z"] as const;
export const COMPONENTS = ["x", "y", "z", "w"] as const;

/** On any axis, in metres. It keeps the offset between any two positions within a word. */
const MAX_POSITION = 1e6;
const MAX_VELOCITY = 65_536;
const MAX_FLOAT32 = 3.4028234663852886e38;

export function newVec(): Vec3 {
  return { x: 0, y: 0, z: 0 };
}

export function newPose(): Pose {
  return { position: newVec(), rotation: { x: 0, y: 0, z: 0, w: 1 } };
}

export function newBody(): Body {
  return { ...newPose(), velocity: newVec(), spin: newVec(), disabled: false };
}

/** Returns a state of this shape, at rest at the origin. */
export function newState({ bodies, anchors }: Layout): State {
  return {
    root: newPose(),
    flags: 0,
    jumps: 0,
    bodies: Array.from({ length: bodies }, newBody),
    anchors: Array.from({ length: anchors }, newPose),
  };
}

export function copyPose(to: Pose, from: Pose): void {
  for (const axis of AXES) to.position[axis] = from.position[axis];
  for (const component of COMPONENTS) to.rotation[component] = from.rotation[component];
}

export function squaredDistance(a: Vec3, b: Vec3): number {
  return (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2;
}

/** Scales a rotation to a length of 1. One with no length becomes no rotation. */
export function normalise(q: Quat): void {
  const length = Math.sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  for (const component of COMPONENTS) q[component] = length < 1e-9 ? Number(component === "w") : q[component] / length;
}

function outside(what: string, v: Vec3 | undefined, limit: number): string | undefined {
  if (v && Math.abs(v.x) <= limit && Math.abs(v.y) <= limit && Math.abs(v.z) <= limit) return undefined;
  return `the ${what} is [${v?.x} ${v?.y} ${v?.z}]; each number must be within ±${limit}`;
}

export function poseProblem(pose: Pose | undefined): string | undefined {
  const q = pose?.rotation;
  if (q && COMPONENTS.every((component) => Math.abs(q[component]) <= MAX_FLOAT32)) {
    return outside("position", pose.position, MAX_POSITION);
  }
  return `the rotation is [${q?.x} ${q?.y} ${q?.z} ${q?.w}]; it must be a finite quaternion`;
}

export function shapeProblem(layout: Layout, state: State): string | undefined {
  const [bodies, anchors] = [state?.bodies?.length, state?.anchors?.length];
  if (bodies === layout.bodies && anchors === layout.anchors) return undefined;
  return `the state has ${bodies} bodies and ${anchors} anchors; the layout has ${layout.bodies} and ${layout.anchors}`;
}

/** Says why a state of the right shape cannot be sent, if it cannot. */
export function stateProblem({ root, bodies, anchors }: State): string | undefined {
  let problem = poseProblem(root);
  if (problem) return `the root: ${problem}`;
  for (const [i, b] of bodies.entries()) {
    problem = poseProblem(b) ?? outside("velocity", b.velocity, MAX_VELOCITY) ?? outside("spin", b.spin, MAX_VELOCITY);
    if (problem) return `body ${i}: ${problem}`;
  }
  for (const [i, anchor] of anchors.entries()) {
    problem = poseProblem(anchor);
    if (problem) return `anchor ${i}: ${problem}`;
  }
  return undefined;
}
