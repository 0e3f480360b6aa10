import { type Body, SLOT_SHIFT } from "./body.ts";
import { MAX_PLACE } from "./check.ts";
import { collides, findContacts, senses } from "./contact.ts";
import { reportContacts } from "./event.ts";
import { linkJoints } from "./joint.ts";
import { firstHit, ray, sweep } from "./query.ts";
import { solve } from "./solver.ts";
import type { State } from "./state.ts";
import { length, V, ZERO } from "./vec.ts";

/** A body that is slower than this at every point is at rest. */
const REST_SPEED = 0.03;
const FARTHEST = /* @__PURE__ */ new V().set(MAX_PLACE, MAX_PLACE, MAX_PLACE);
const NEAREST = /* @__PURE__ */ new V().neg(FARTHEST);

export function step(w: State): void {
  w.events.count = 0;
  if (!stirred(w)) return;
  for (let i = 0; i < w.bodies.count; i++) {
    const b = w.bodies.at(i);
    b.island = i;
    b.islandRest = b.rest;
    b.firstJoint = -1;
    if (b.kick.isZero() && b.spinKick.isZero()) continue;
    b.velocity.add(b.velocity, b.kick);
    b.spin.add(b.spin, b.spinKick);
    b.kick.copy(ZERO);
    b.spinKick.copy(ZERO);
    b.limit();
    b.derive(w);
    w.tree.fitted = false;
  }
  linkJoints(w);
  findContacts(w);
  findIslands(w);
  solve(w);
  reportContacts(w);
  for (let i = 0; i < w.bodies.count; i++) if (w.bodies.at(i).awake) settle(w, w.bodies.at(i));
  w.tree.fitted = false;
}

/** Whether a step has anything to do. */
function stirred(w: State): boolean {
  for (let i = 0; i < w.bodies.count; i++) if (w.bodies.at(i).awake) return true;
  for (let i = 0; i < w.contacts.count; i++) if (!w.has(w.contacts.at(i).a) || !w.has(w.contacts.at(i).b)) return true;
  return false;
}

function root(w: State, start: number): Body {
  let slot = start;
  while (w.bodies.at(slot).island !== slot) {
    const b = w.bodies.at(slot);
    slot = b.island = w.bodies.at(b.island).island;
  }
  return w.bodies.at(slot);
}

/** Puts two dynamic bodies in one island, or lets another body that has moved disturb a dynamic one. */
function connect(w: State, first: number, second: number): void {
  const a = root(w, first >>> SLOT_SHIFT);
  const b = root(w, second >>> SLOT_SHIFT);
  if (a.dynamic && b.dynamic) {
    b.island = a.island;
    a.islandRest = Math.min(a.islandRest, b.islandRest);
  } else if (a.dynamic && b.awake) {
    a.islandRest = 0;
  } else if (b.dynamic && a.awake) {
    b.islandRest = 0;
  }
}

/**
 * Wakes or puts to sleep each group of bodies that lean on each other. It runs between finding contacts and solving
 * them, so a sleeping body's contacts are exact for as long as it sleeps.
 */
function findIslands(w: State): void {
  for (let i = 0; i < w.contacts.count; i++) {
    const c = w.contacts.at(i);
    if (!senses(w, c)) connect(w, c.a, c.b);
  }
  for (let i = 0; i < w.joints.count; i++) {
    const j = w.joints.at(i);
    if (j.live) connect(w, j.a, j.b);
  }
  for (let i = 0; i < w.bodies.count; i++) {
    const b = w.bodies.at(i);
    if (!b.dynamic) continue;
    const awake = root(w, i).islandRest < w.sleepSteps;
    if (b.awake && !awake) {
      b.velocity.copy(ZERO);
      b.spin.copy(ZERO);
      b.derive(w);
    }
    b.awake = awake;
  }
}

/** Ends the step for a body that took part. */
function settle(w: State, b: Body): void {
  const { center } = b.solid;
  if (b.dynamic) {
    b.limit();
    holdBack(w, b);
    countRest(w, b);
  } else {
    b.awake = !b.velocity.isZero() || !b.spin.isZero();
  }
  center.lower(center, FARTHEST).upper(center, NEAREST);
  b.moved.copy(ZERO);
  b.turned.copy(ZERO);
  b.derive(w);
}

function countRest(w: State, b: Body): void {
  // What pushes overlapping bodies apart moves them, and leaves no velocity.
  const linear = Math.max(length(b.velocity), length(b.moved) / w.dt);
  const speed = linear + length(b.spin) * (b.traits.reach + b.solid.radius);
  b.rest = speed > REST_SPEED || w.noSleep ? 0 : Math.min(b.rest + 1, w.sleepSteps);
}

function stops(w: State, b: Body, other: Body): boolean {
  return other.traits.type === "static" && !other.traits.sensor && collides(w, b, other);
}

/**
 * Keeps a fast body's centre from crossing a static surface. Contacts see to that unless the body was turned aside or
 * struck within the step. It keeps its velocity, for the next step's contact to answer.
 */
function holdBack(w: State, b: Body): void {
  const { center, half, radius } = b.solid;
  const girth = radius + Math.min(half.x, half.y, w.planar ? half.y : half.z);
  const distance = length(b.moved);
  if (distance <= girth || b.traits.sensor) return;
  sweep.from.sub(center, b.moved);
  sweep.way.scale(b.moved, 1 / distance);
  sweep.most = distance;
  if (firstHit(w, ray(), b, stops)) center.plus(sweep.from, sweep.way, Math.max(0, sweep.distance - girth));
}
