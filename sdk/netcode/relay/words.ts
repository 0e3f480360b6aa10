// Turns a state into whole numbers, and back. docs/protocol-relay.md is the standard.

import type { Quat, Vec3 } from "../../sim/physics/types.ts";
import { AXES, type Body, COMPONENTS, type Layout, normalise, type Pose, type State } from "./state.ts";

export const BODIES = 0;
export const ANCHORS = 1;
export type Kind = typeof BODIES | typeof ANCHORS;

/** These many fit a packet, whatever their values. */
const MAX_BODY_ROWS = 33;
export const MAX_ANCHOR_ROWS = 48;

/** A pose is the position, and the rotation's index and three components. */
export const POSE_WORDS = 7;
export const INDEX_WORD = 3;
export const FLAGS_WORD = 7;
export const JUMPS_WORD = 8;
const HEAD_WORDS = 9;
const SPIN_COLUMN = 3;
export const DISABLED_COLUMN = 6;
const BODY_POSE_COLUMN = 7;

/** In a metre. */
export const POSITION_STEPS = 1024;
const ROTATION_STEPS = 600;
/** No component but the largest passes √½. */
export const MAX_COMPONENT = 425;
/** A velocity has even steps up to twice OCTAVE_STEPS of them, and from there OCTAVE_STEPS in each doubling. */
export const VELOCITY_STEPS = 64;
const OCTAVE_STEPS = 512;
export const MAX_VELOCITY_WORD = 7168;

/** A run of bodies or of anchors that decodes without any other. Its words are a head, and then columns. */
export interface Group {
  readonly kind: Kind;
  readonly first: number;
  readonly rows: number;
  readonly head: number;
  readonly poseColumn: number;
  readonly size: number;
}

/** Splits a layout evenly, bodies first. There is always a group of bodies, since those carry the root. */
export function groupsOf({ bodies, anchors }: Layout): Group[] {
  const split = (kind: Kind, parts: number, count: number, head: number, poseColumn: number): Group[] =>
    Array.from({ length: count }, (_, i) => {
      const first = Math.floor((i * parts) / count);
      const rows = Math.floor(((i + 1) * parts) / count) - first;
      return { kind, first, rows, head, poseColumn, size: head + rows * (poseColumn + POSE_WORDS) };
    });
  return [
    ...split(BODIES, bodies, Math.max(1, Math.ceil(bodies / MAX_BODY_ROWS)), HEAD_WORDS, BODY_POSE_COLUMN),
    ...split(ANCHORS, anchors, Math.ceil(anchors / MAX_ANCHOR_ROWS), 0, 0),
  ];
}

export function wordAt(group: Group, column: number, row: number): number {
  return group.head + column * group.rows + row;
}

const round = (value: number, steps: number): number => Math.floor(value * steps + 0.5);

function packVelocity(velocity: number): number {
  let steps = Math.abs(velocity) * VELOCITY_STEPS;
  let word = 0;
  for (; steps >= 2 * OCTAVE_STEPS; steps /= 2) word += OCTAVE_STEPS;
  return Math.sign(velocity) * (word + round(steps, 1));
}

/** Returns even steps. */
export function unpackVelocity(word: number): number {
  const size = Math.abs(word);
  if (size < 2 * OCTAVE_STEPS) return word;
  return Math.sign(word) * ((OCTAVE_STEPS + (size % OCTAVE_STEPS)) << (size / OCTAVE_STEPS - 1));
}

/** A rotation leaves out its largest component, which the others give. Its index counts from w, so zeros are none. */
function putPose(words: Int32Array, start: number, stride: number, { position, rotation }: Pose): void {
  for (const [i, axis] of AXES.entries()) words[start + i * stride] = round(position[axis], POSITION_STEPS);
  const q: Quat = { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w };
  normalise(q);
  const largest = COMPONENTS.reduce((best, next) => (Math.abs(q[next]) >= Math.abs(q[best]) ? next : best));
  let at = start + INDEX_WORD * stride;
  words[at] = 3 - COMPONENTS.indexOf(largest);
  for (const component of COMPONENTS) {
    if (component === largest) continue;
    at += stride;
    words[at] = round(q[component], Math.sign(q[largest]) * ROTATION_STEPS);
  }
}

function readRotation(words: Int32Array, start: number, stride: number, q: Quat): void {
  const index = words[start] as number;
  const a = words[start + stride] as number;
  const b = words[start + 2 * stride] as number;
  const c = words[start + 3 * stride] as number;
  const largest = Math.sqrt(Math.max(0, ROTATION_STEPS * ROTATION_STEPS - a * a - b * b - c * c));
  q.x = index === 3 ? largest : a;
  q.y = index === 3 ? a : index === 2 ? largest : b;
  q.z = index >= 2 ? b : index === 1 ? largest : c;
  q.w = index === 0 ? largest : c;
  normalise(q);
}

function readPose(words: Int32Array, start: number, stride: number, { position, rotation }: Pose): void {
  position.x = (words[start] as number) / POSITION_STEPS;
  position.y = (words[start + stride] as number) / POSITION_STEPS;
  position.z = (words[start + 2 * stride] as number) / POSITION_STEPS;
  readRotation(words, start + INDEX_WORD * stride, stride, rotation);
}

function readVelocity(words: Int32Array, start: number, stride: number, velocity: Vec3): void {
  velocity.x = unpackVelocity(words[start] as number) / VELOCITY_STEPS;
  velocity.y = unpackVelocity(words[start + stride] as number) / VELOCITY_STEPS;
  velocity.z = unpackVelocity(words[start + 2 * stride] as number) / VELOCITY_STEPS;
}

/** Reads the root from any group of bodies. */
export function readRoot(words: Int32Array, root: Pose): void {
  readPose(words, 0, 1, root);
}

export function readAnchor(group: Group, words: Int32Array, row: number, anchor: Pose): void {
  readPose(words, row, group.rows, anchor);
}

/** Reads only where a body is, and returns whether it is enabled. */
export function readPlace(group: Group, words: Int32Array, row: number, position: Vec3): boolean {
  const at = wordAt(group, BODY_POSE_COLUMN, row);
  position.x = (((words[0] as number) + (words[at] as number)) | 0) / POSITION_STEPS;
  position.y = (((words[1] as number) + (words[at + group.rows] as number)) | 0) / POSITION_STEPS;
  position.z = (((words[2] as number) + (words[at + 2 * group.rows] as number)) | 0) / POSITION_STEPS;
  return words[wordAt(group, DISABLED_COLUMN, row)] === 0;
}

export function readBody(group: Group, words: Int32Array, row: number, body: Body): void {
  body.disabled = !readPlace(group, words, row, body.position);
  readRotation(words, wordAt(group, BODY_POSE_COLUMN + INDEX_WORD, row), group.rows, body.rotation);
  readVelocity(words, wordAt(group, 0, row), group.rows, body.velocity);
  readVelocity(words, wordAt(group, SPIN_COLUMN, row), group.rows, body.spin);
}

/** Fills words with the group's part of a state that has no problem. */
export function quantise(group: Group, state: State, words: Int32Array): void {
  const { first, rows } = group;
  if (group.kind === ANCHORS) {
    for (let row = 0; row < rows; row++) putPose(words, row, rows, state.anchors[first + row] as Pose);
    return;
  }
  putPose(words, 0, 1, state.root);
  words[FLAGS_WORD] = state.flags;
  words[JUMPS_WORD] = state.jumps & 0xff;
  for (let row = 0; row < rows; row++) {
    const body = state.bodies[first + row] as Body;
    putPose(words, wordAt(group, BODY_POSE_COLUMN, row), rows, body);
    for (const [i, axis] of AXES.entries()) {
      words[wordAt(group, i, row)] = packVelocity(body.velocity[axis]);
      words[wordAt(group, SPIN_COLUMN + i, row)] = packVelocity(body.spin[axis]);
      (words[wordAt(group, BODY_POSE_COLUMN + i, row)] as number) -= words[i] as number;
    }
    words[wordAt(group, DISABLED_COLUMN, row)] = body.disabled ? 1 : 0;
  }
}

/** Fills the group's part of a state. The first group gives the root too. */
export function dequantise(group: Group, words: Int32Array, state: State): void {
  if (group.kind === BODIES && group.first === 0) {
    readRoot(words, state.root);
    state.flags = (words[FLAGS_WORD] as number) >>> 0;
    state.jumps = words[JUMPS_WORD] as number;
  }
  for (let row = 0; row < group.rows; row++) {
    if (group.kind === BODIES) readBody(group, words, row, state.bodies[group.first + row] as Body);
    else readAnchor(group, words, row, state.anchors[group.first + row] as Pose);
  }
}
