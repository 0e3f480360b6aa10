// Soft steps: each sub-step starts from the last one's impulses, solves with stiff springs that undo overlap, moves
// the bodies, and solves again without the springs, so that they add no energy.

import { Constraint } from "./constraint.ts";
import { senses } from "./contact.ts";
import { solveJoints } from "./joint.ts";
import { SLOP } from "./separate.ts";
import type { State } from "./state.ts";
import { apart, clamp, dot, Pool, V, ZERO } from "./vec.ts";

/** The slowest impact that bounces. */
const BOUNCE_SPEED = 1;

/** A damped spring, as the solver uses it. It starts rigid. */
export class Softness {
  /** A sub-step, in seconds. */
  h = 0;
  perSecond = 0;
  rate = 0;
  massScale = 1;
  impulseScale = 0;

  /** Takes a fifth of a cycle in each sub-step, with a damping ratio. */
  tune(w: State, damping: number): void {
    const turn = 2 * Math.PI * 0.2;
    const a = 2 * damping + turn;
    const b = turn * a;
    this.h = w.dt / w.subSteps;
    this.perSecond = 1 / this.h;
    this.rate = turn / (this.h * a);
    this.massScale = b / (1 + b);
    this.impulseScale = 1 / (1 + b);
  }
}

const constraints = /* @__PURE__ */ new Pool(() => new Constraint());
const contactSpring = /* @__PURE__ */ new Softness();
const jointSpring = /* @__PURE__ */ new Softness();
const RIGID = /* @__PURE__ */ new Softness();
const offset = /* @__PURE__ */ new V();
const middle = /* @__PURE__ */ new V();
const onB = /* @__PURE__ */ new V();
const way = /* @__PURE__ */ new V();

export function solve(w: State): void {
  contactSpring.tune(w, 10);
  jointSpring.tune(w, 2);
  RIGID.perSecond = contactSpring.perSecond;
  prepare(w);
  for (let sub = 0; sub < w.subSteps; sub++) {
    accelerate(w);
    solveJoints(w, undefined);
    for (let i = 0; i < constraints.count; i++) constraints.at(i).repeat();
    solveAll(w, jointSpring, contactSpring);
    move(w);
    for (let i = 0; i < constraints.count; i++) constraints.at(i).measureGaps();
    solveAll(w, RIGID, RIGID);
  }
  for (let i = 0; i < constraints.count; i++) store(constraints.at(i));
  for (let i = 0; i < constraints.count; i++) bounce(constraints.at(i), w.gravity);
}

function prepare(w: State): void {
  constraints.count = 0;
  for (let i = 0; i < w.contacts.count; i++) {
    const contact = w.contacts.at(i);
    if (senses(w, contact)) {
      contact.touching = contact.deepest().gap < 0;
    } else if (w.slotOf(contact.a).awake) {
      const c = constraints.next();
      c.contact = contact;
      c.a = w.slotOf(contact.a);
      c.b = w.slotOf(contact.b);
      c.friction = Math.sqrt(c.a.traits.friction * c.b.traits.friction);
      c.pushed = false;
      findMiddle(c);
      preparePoints(c);
      prepareFriction(c, w.planar);
    }
  }
}

/** Friction acts at the middle of the points, of which those that are far from touching count for little. */
function findMiddle({ contact, a, b }: Constraint): void {
  offset.sub(a.solid.center, b.solid.center);
  middle.copy(ZERO);
  let gap = 0;
  let weights = 0;
  for (let i = 0; i < contact.count; i++) {
    const p = contact.at(i);
    const weight = clamp(1 - p.gap / SLOP, 1e-3, 1);
    middle.plus(middle, p.arm, weight);
    gap += p.gap * weight;
    weights += weight;
  }
  onB.add(middle.scale(middle, 1 / weights), offset).plus(onB, contact.normal, -gap / weights);
}

function preparePoints(c: Constraint): void {
  const { contact, a, b } = c;
  for (let i = 0; i < contact.count; i++) {
    const p = contact.at(i);
    const r = c.at(i);
    r.radius = Math.sqrt(apart(p.arm, middle));
    r.aim(a, b, contact.normal, p.arm, way.add(p.arm, offset));
    r.measure(a, b);
    r.impulse = p.impulse;
    r.gap = p.gap;
    r.approach = r.speed;
    r.measureGap(a, b);
  }
}

function prepareFriction({ contact, a, b, first, second, twist }: Constraint, planar: boolean): void {
  const { normal } = contact;
  first.aim(a, b, way.across(normal), middle, onB);
  first.impulse = dot(contact.friction, way);
  second.aim(a, b, planar ? way.copy(ZERO) : way.cross(normal, way), middle, onB);
  second.impulse = dot(contact.friction, way);
  twist.wind(a, b, normal);
  twist.impulse = contact.twist;
  // With one mass for both, friction points straight against the sliding.
  if (!planar) first.mass = Math.min(first.mass, second.mass);
}

function accelerate(w: State): void {
  const { h } = contactSpring;
  for (let i = 0; i < w.bodies.count; i++) {
    const b = w.bodies.at(i);
    if (!b.awake || !b.dynamic) continue;
    const { velocity, spin, traits } = b;
    velocity.scale(velocity, 1 / (1 + h * traits.linearDamping)).plus(velocity, w.gravity, h * traits.gravityScale);
    spin.scale(spin, 1 / (1 + h * traits.angularDamping));
    b.limit();
  }
}

function move(w: State): void {
  const { h } = contactSpring;
  for (let i = 0; i < w.bodies.count; i++) {
    const b = w.bodies.at(i);
    if (!b.awake || b.traits.type === "static") continue;
    if (b.dynamic) b.limit();
    b.solid.center.add(b.solid.center, way.scale(b.velocity, h));
    b.moved.add(b.moved, way);
    b.turned.add(b.turned, way.scale(b.spin, h));
    b.rotation.turn(way);
  }
}

function solveAll(w: State, joints: Softness, contacts: Softness): void {
  solveJoints(w, joints);
  for (let i = 0; i < constraints.count; i++) constraints.at(i).solve(contacts);
}

/** Keeps the impulses for the next step. A touch lasts until there is a clear gap, so that it does not flicker. */
function store(c: Constraint): void {
  const { contact, first, second } = c;
  let gap = Infinity;
  for (let i = 0; i < contact.count; i++) {
    const r = c.at(i);
    contact.at(i).impulse = r.impulse;
    gap = Math.min(gap, r.gapNow);
  }
  contact.friction.scale(way.set(first.x, first.y, first.z), first.impulse);
  contact.friction.plus(contact.friction, way.set(second.x, second.y, second.z), second.impulse);
  contact.twist = c.twist.impulse;
  contact.touching = c.pushed || gap < 1e-3 || (contact.touching && gap < SLOP);
}

/** Sends apart the points that hit in this step. The speed of an impact includes the fall up to it. */
function bounce(c: Constraint, gravity: V): void {
  const { a, b, contact } = c;
  const restitution = Math.max(a.traits.restitution, b.traits.restitution);
  if (restitution === 0 || !c.pushed) return;
  const scale = b.dynamic ? a.traits.gravityScale - b.traits.gravityScale : a.traits.gravityScale;
  const pull = scale * (-2 * dot(gravity, contact.normal));
  for (let round = 1; round < 2 * contact.count; round++) {
    for (let i = 0; i < contact.count; i++) {
      const r = c.at(i);
      if (!(r.approach < -BOUNCE_SPEED && r.gapNow < SLOP - r.approach * contactSpring.h)) continue;
      const impact = Math.sqrt(Math.max(0, r.approach * r.approach + pull * (r.gap - r.gapNow)));
      r.measure(a, b);
      r.set(a, b, Math.max(0, r.impulse - r.mass * (r.speed - restitution * impact)));
    }
  }
}
