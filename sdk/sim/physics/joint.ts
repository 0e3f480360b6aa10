import { type Body, SLOT_SHIFT } from "./body.ts";
import * as check from "./check.ts";
import type { Softness } from "./solver.ts";
import type { State } from "./state.ts";
import type { JointSpec } from "./types.ts";
import { dot, Matrix, V, X, Y, Z, ZERO } from "./vec.ts";

export class Joint {
  handle = 0;
  /** 0 in a free slot. */
  a = 0;
  b = 0;
  hinge = false;
  collide = false;
  /** In each body's own frame. */
  readonly anchorA = new V();
  readonly anchorB = new V();
  readonly axisA = new V();
  readonly axisB = new V();
  /** On b, in the last sub-step. */
  readonly impulse = new V();
  readonly torque = new V();
  /** Each body's next joint, for one step. */
  nextA = -1;
  nextB = -1;

  get live(): boolean {
    return this.a !== 0;
  }

  copy(j: Joint): void {
    this.handle = j.handle;
    this.a = j.a;
    this.b = j.b;
    this.hinge = j.hinge;
    this.collide = j.collide;
    this.anchorA.copy(j.anchorA);
    this.anchorB.copy(j.anchorB);
    this.axisA.copy(j.axisA);
    this.axisB.copy(j.axisB);
    this.impulse.copy(j.impulse);
    this.torque.copy(j.torque);
  }
}

/** Checks all of a spec but its bodies. */
export function checkJoint(planar: boolean, spec: JointSpec): [anchor: V, axis: V] {
  check.members("a joint", spec, ["type", "a", "b", "anchor", "axis", "collide"]);
  if ((spec.type ?? "ball") !== "ball" && spec.type !== "hinge") check.refuse("type must be ball or hinge");
  check.flag("collide", spec.collide);
  const anchor = check.vector(planar, "anchor", spec.anchor, check.MAX_PLACE);
  return [anchor, check.axial(planar, "axis", spec.axis ?? ZERO, check.MAX_AMOUNT)];
}

/** Checks a spec, and makes a joint that has no handle yet. */
export function makeJoint(w: State, spec: JointSpec): Joint {
  const [anchor, axis] = checkJoint(w.planar, spec);
  const [a, b] = [w.find(spec.a), w.find(spec.b)];
  if (a === b || !(a.dynamic || b.dynamic)) check.refuse("a joint needs two bodies, of which one is dynamic");
  const j = new Joint();
  j.a = spec.a;
  j.b = spec.b;
  j.hinge = spec.type === "hinge" && !w.planar;
  j.collide = spec.collide === true;
  j.anchorA.rotate(a.rotation.inverse(), j.anchorA.sub(anchor, a.solid.center));
  j.anchorB.rotate(b.rotation.inverse(), j.anchorB.sub(anchor, b.solid.center));
  if (j.hinge) {
    j.axisA.rotate(a.rotation.inverse(), check.heading("axis", axis));
    j.axisB.rotate(b.rotation.inverse(), axis);
  }
  return j;
}

export function join(w: State, j: Joint): void {
  w.joints.at(j.handle >>> SLOT_SHIFT).copy(j);
  wakeJoined(w, j);
}

export function unjoin(w: State, j: Joint): void {
  wakeJoined(w, j);
  j.a = j.b = 0;
}

function wakeJoined(w: State, j: Joint): void {
  for (const b of [w.slotOf(j.a), w.slotOf(j.b)]) if (b.dynamic) b.wake();
}

/** Lists, for each body, the joints that keep it from colliding. */
export function linkJoints(w: State): void {
  for (let i = 0; i < w.joints.count; i++) {
    const j = w.joints.at(i);
    if (!j.live || j.collide) continue;
    j.nextA = w.slotOf(j.a).firstJoint;
    j.nextB = w.slotOf(j.b).firstJoint;
    w.slotOf(j.a).firstJoint = w.slotOf(j.b).firstJoint = i;
  }
}

export function joined(w: State, a: Body, b: Body): boolean {
  for (let i = a.firstJoint; i >= 0; ) {
    const j = w.joints.at(i);
    if (j.a === b.handle || j.b === b.handle) return true;
    i = j.a === a.handle ? j.nextA : j.nextB;
  }
  return false;
}

const armA = /* @__PURE__ */ new V();
const armB = /* @__PURE__ */ new V();
const axis = /* @__PURE__ */ new V();
const p = /* @__PURE__ */ new V();
const q = /* @__PURE__ */ new V();
const drift = /* @__PURE__ */ new V();
const change = /* @__PURE__ */ new V();
const other = /* @__PURE__ */ new V();
const given = /* @__PURE__ */ new Matrix();
const inverse = /* @__PURE__ */ new Matrix();

/** Solves each joint that is awake. With no softness, it repeats the last sub-step's impulses. */
export function solveJoints(w: State, soft: Softness | undefined): void {
  for (let i = 0; i < w.joints.count; i++) {
    const j = w.joints.at(i);
    if (!j.live) continue;
    const a = w.slotOf(j.a);
    const b = w.slotOf(j.b);
    if (!(a.awake && a.dynamic) && !(b.awake && b.dynamic)) continue;
    armA.rotate(a.rotation, j.anchorA);
    armB.rotate(b.rotation, j.anchorB);
    if (soft) {
      if (j.hinge) align(j, a, b, soft);
      pin(j, a, b, soft);
    } else {
      if (racing(a) || racing(b)) j.torque.copy(j.impulse.copy(ZERO));
      push(a, p.neg(j.impulse), q.cross(armA, j.impulse).add(q, j.torque).neg(q));
      push(b, j.impulse, q.cross(armB, j.impulse).add(q, j.torque));
    }
  }
}

/** A joint that has lost hold of a body at a speed limit would feed on its own impulses, so it starts from none. */
function racing({ dynamic, velocity, spin }: Body): boolean {
  return dynamic && (dot(velocity, velocity) > 499 * 499 || dot(spin, spin) > 199 * 199);
}

function push(b: Body, impulse: V, angular: V): void {
  if (!b.dynamic) return;
  b.velocity.plus(b.velocity, impulse, b.invMass);
  b.spin.add(b.spin, other.times(b.invInertia, angular));
}

/** Keeps a hinge's two axes together. */
function align(j: Joint, a: Body, b: Body, soft: Softness): void {
  q.cross(axis.rotate(a.rotation, j.axisA), p.across(axis));
  const turnP = given.x.times(a.invInertia, p).add(given.x, other.times(b.invInertia, p));
  const turnQ = given.y.times(a.invInertia, q).add(given.y, other.times(b.invInertia, q));
  const pp = dot(p, turnP);
  const pq = dot(p, turnQ);
  const qq = dot(q, turnQ);
  const det = pp * qq - pq * pq;
  if (!(det > 0)) return;
  drift.sub(b.spin, a.spin).plus(drift, other.cross(axis, other.rotate(b.rotation, j.axisB)), soft.rate);
  const x = dot(drift, p);
  const y = dot(drift, q);
  const k = soft.massScale / det;
  const keep = 1 - soft.impulseScale;
  drift.scale(p, dot(j.torque, p) * keep - k * (qq * x - pq * y));
  drift.plus(drift, q, dot(j.torque, q) * keep - k * (pp * y - pq * x));
  change.sub(drift, j.torque);
  j.torque.copy(drift);
  push(a, ZERO, p.neg(change));
  push(b, ZERO, change);
}

/** Finds how the anchors part under a unit impulse. */
function give(a: Body, b: Body, way: V, out: V): V {
  out.times(a.invInertia, out.cross(armA, way)).cross(out, armA);
  other.times(b.invInertia, other.cross(armB, way)).cross(other, armB);
  return out.add(out, other).plus(out, way, a.invMass + b.invMass);
}

/** Keeps the two anchors together. */
function pin(j: Joint, a: Body, b: Body, soft: Softness): void {
  const x = give(a, b, X, given.x);
  const y = give(a, b, Y, given.y);
  const z = give(a, b, Z, given.z);
  inverse.y.cross(z, x);
  inverse.z.cross(x, y);
  const det = dot(x, inverse.x.cross(y, z));
  if (!(det > 0)) return;
  drift.sub(p.add(b.velocity, p.cross(b.spin, armB)), q.add(a.velocity, q.cross(a.spin, armA)));
  drift.plus(drift, p.sub(p.add(b.solid.center, armB), q.add(a.solid.center, armA)), soft.rate);
  change.times(inverse, drift).scale(change, -soft.massScale / det);
  change.plus(change, j.impulse, -soft.impulseScale);
  j.impulse.add(j.impulse, change);
  push(a, p.neg(change), q.cross(armA, change).neg(q));
  push(b, change, q.cross(armB, change));
}
