// Draws an actor between two of its revisions, or a little past the newest.

import type { Vec3 } from "../../sim/physics/types.ts";
import type { Actor } from "./actor.ts";
import { type Body, newBody, normalise, type Pose, type State } from "./state.ts";
import type { Revision, Stream } from "./stream.ts";
import { ANCHORS, BODIES, dequantise, JUMPS_WORD, readAnchor, readBody, readRoot } from "./words.ts";

/** The most that a body is moved on past its newest revision. */
export const MAX_PREDICTION = 50;

const next = /* @__PURE__ */ newBody();

/** Moves a body on by some milliseconds, without turning it. */
export function predict({ position, velocity }: Body, ahead: number): void {
  position.x += (velocity.x * ahead) / 1000;
  position.y += (velocity.y * ahead) / 1000;
  position.z += (velocity.z * ahead) / 1000;
}

function blend(from: Vec3, to: Vec3, t: number, sign: number = 1): void {
  from.x += (sign * to.x - from.x) * t;
  from.y += (sign * to.y - from.y) * t;
  from.z += (sign * to.z - from.z) * t;
}

/** Turns the short way round. */
function blendPose({ position, rotation: a }: Pose, to: Pose, t: number): void {
  const b = to.rotation;
  const sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
  blend(position, to.position, t);
  blend(a, b, t, sign);
  a.w += (sign * b.w - a.w) * t;
  normalise(a);
}

/** How far a moment lies from one revision toward another. */
function share(moment: number, from: Revision, to: Revision): number {
  return (moment - from.stamp) / (to.stamp - from.stamp);
}

function carryOn(stream: Stream, from: Revision, moment: number, state: State): void {
  const { first, rows } = stream.group;
  const ahead = Math.min(moment - from.stamp, MAX_PREDICTION);
  for (let row = 0; row < rows; row++) predict(state.bodies[first + row] as Body, ahead);
  // The root has no velocity, so it goes on as it came.
  const [earlier] = stream.around(from.stamp - 1);
  if (first > 0 || earlier?.words[JUMPS_WORD] !== state.jumps) return;
  readRoot(earlier.words, next);
  blend(state.root.position, next.position, share(from.stamp + ahead, from, earlier));
}

function sampleStream(stream: Stream, moment: number, state: State): void {
  const { group } = stream;
  const [before, after] = stream.around(moment);
  const shown = before ?? after;
  if (shown) dequantise(group, shown.words, state);
  if (!before) return;
  if (group.kind === BODIES && after?.words[JUMPS_WORD] !== before.words[JUMPS_WORD]) {
    carryOn(stream, before, moment, state);
    return;
  }
  if (!after) return;
  const t = share(moment, before, after);
  if (group.kind === BODIES && group.first === 0) {
    readRoot(after.words, next);
    blendPose(state.root, next, t);
  }
  for (let row = 0; row < group.rows; row++) {
    if (group.kind === ANCHORS) {
      readAnchor(group, after.words, row, next);
      blendPose(state.anchors[group.first + row] as Pose, next, t);
      continue;
    }
    const body = state.bodies[group.first + row] as Body;
    readBody(group, after.words, row, next);
    blendPose(body, next, t);
    blend(body.velocity, next.velocity, t);
    blend(body.spin, next.spin, t);
  }
}

/** Fills a state with a whole actor as it should be drawn now. Anchors that have not come stay as they are. */
export function sampleActor(now: number, actor: Actor, withAnchors: boolean, state: State): void {
  for (const stream of actor.streams) {
    const { kind } = stream.group;
    if (kind === BODIES || withAnchors) sampleStream(stream, actor.playheads[kind].read(now), state);
  }
}
