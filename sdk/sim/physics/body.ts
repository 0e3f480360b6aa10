import { atan2 } from "../detmath.ts";
import * as check from "./check.ts";
import { type Field, fieldBounds, makeField } from "./field.ts";
import { SKIN } from "./separate.ts";
import { HEIGHTFIELD, NOT_GROUND, Solid } from "./shape.ts";
import type { BodySpec, BodyState, BodyType, CollisionFilter, Motion } from "./types.ts";
import { Bounds, length, Matrix, Q, V, ZERO } from "./vec.ts";

/** A handle is a slot, above the number of things that the slot has held. */
export const SLOT_SHIFT = 16;
export const LAST_USE = 0xffff;

export const BODY_TYPES: readonly BodyType[] = ["dynamic", "static", "kinematic"];
export const POSE = ["position", "rotation", "angle"];
export const MOTION = [...POSE, "velocity", "angularVelocity"];
export const FILTER = ["layer", "ignoreLayers", "group"];
const MATERIAL = ["mass", "friction", "restitution", "linearDamping", "angularDamping", "gravityScale"];
export const SPEC = ["id", "type", "shape", ...MOTION, ...MATERIAL, "fixedRotation", "sensor", ...FILTER];

/** What never changes about a body, so copies of a world share it. It is data alone. */
export class Traits {
  id = "";
  idBytes: readonly number[] = [];
  type: BodyType = "static";
  field: Field | undefined = undefined;
  mass = 0;
  friction = 0;
  restitution = 0;
  linearDamping = 0;
  angularDamping = 0;
  gravityScale = 0;
  fixedRotation = false;
  sensor = false;
  /** About the body's own axes. */
  readonly invMoments = new V();
  /** From the centre to the farthest point of the core. */
  reach = 0;
}

const NO_TRAITS = /* @__PURE__ */ new Traits();
const u = /* @__PURE__ */ new V();
const v = /* @__PURE__ */ new V();
const w = /* @__PURE__ */ new V();

export class Body {
  handle = 0;
  live = false;
  dynamic = false;
  traits = NO_TRAITS;
  readonly solid = new Solid();
  layer = 0;
  ignoreLayers = 0;
  group = 0;
  readonly rotation = new Q();
  readonly velocity = new V();
  readonly spin = new V();
  /** What impulses will add to those at the next step. */
  readonly kick = new V();
  readonly spinKick = new V();
  /** Whether a dynamic body is being solved, or another has moved since its contacts were found. */
  awake = false;
  /** The steps for which it has been nearly still. */
  rest = 0;

  // These follow from the rest.
  invMass = 0;
  readonly invInertia = new Matrix();
  readonly box = new Bounds();
  /** The most that turning can move its surface in a step. */
  swing = 0;

  // These last for one step.
  readonly moved = new V();
  readonly turned = new V();
  /** The slot of another body in its island, or its own. */
  island = 0;
  islandRest = 0;
  firstJoint = -1;

  copy(b: Body): void {
    this.handle = b.handle;
    this.live = b.live;
    this.dynamic = b.dynamic;
    this.traits = b.traits;
    this.layer = b.layer;
    this.ignoreLayers = b.ignoreLayers;
    this.group = b.group;
    this.awake = b.awake;
    this.rest = b.rest;
    this.invMass = b.invMass;
    this.swing = b.swing;
    const { solid, invInertia } = this;
    solid.kind = b.solid.kind;
    solid.radius = b.solid.radius;
    solid.center.copy(b.solid.center);
    solid.half.copy(b.solid.half);
    solid.u.copy(b.solid.u);
    solid.v.copy(b.solid.v);
    solid.w.copy(b.solid.w);
    invInertia.x.copy(b.invInertia.x);
    invInertia.y.copy(b.invInertia.y);
    invInertia.z.copy(b.invInertia.z);
    this.rotation.copy(b.rotation);
    this.velocity.copy(b.velocity);
    this.spin.copy(b.spin);
    this.kick.copy(b.kick);
    this.spinKick.copy(b.spinKick);
    this.box.copy(b.box);
  }

  setFilter(filter: CollisionFilter): void {
    const layer = check.integer("layer", filter.layer ?? 0, 0, 31);
    const group = check.integer("group", filter.group ?? 0, 0, check.MAX_INT);
    this.ignoreLayers = check.layers(filter.ignoreLayers);
    this.layer = layer;
    this.group = group;
  }

  /** Sets the parts that are given, or none if one is wrong. */
  setMotion(planar: boolean, m: Motion): void {
    const { position = this.solid.center, velocity = this.velocity, angularVelocity: about = this.spin } = m;
    const center = check.vector(planar, "position", position, check.MAX_PLACE);
    const q = m.rotation === undefined && m.angle === undefined ? this.rotation : check.rotation(planar, m);
    const linear = check.vector(planar, "velocity", velocity, check.MAX_SPEED);
    const turning = typeof about === "number" ? { x: 0, y: 0, z: about } : about;
    const spin = check.axial(planar, "angularVelocity", turning, check.MAX_SPIN);
    if (this.traits.field && (q.x !== 0 || q.y !== 0 || q.z !== 0)) check.refuse(NOT_GROUND);
    if (this.traits.type === "static" && !(linear.isZero() && spin.isZero())) {
      check.refuse("a static body has no velocity; make it kinematic");
    }
    this.solid.center.copy(center);
    this.rotation.copy(q);
    this.velocity.copy(linear);
    this.spin.copy(spin);
  }

  /** Brings up to date all that follows from the body's motion. Its bounds hold all of its next step. */
  derive(clock: { readonly dt: number }): void {
    const { solid, traits } = this;
    if (traits.field) {
      fieldBounds(traits.field, solid.center, this.box);
      return;
    }
    solid.orient(this.rotation);
    this.deriveInertia();
    this.swing = Math.min(1, length(this.spin) * clock.dt) * traits.reach;
    solid.bounds(SKIN + this.swing, this.box).sweep(u.scale(this.velocity, clock.dt));
  }

  private deriveInertia(): void {
    const { solid: s, traits } = this;
    const { x, y, z } = this.invInertia;
    u.scale(s.u, traits.invMoments.x);
    v.scale(s.v, traits.invMoments.y);
    w.scale(s.w, traits.invMoments.z);
    x.scale(u, s.u.x).plus(x, v, s.v.x).plus(x, w, s.w.x);
    y.scale(u, s.u.y).plus(y, v, s.v.y).plus(y, w, s.w.y);
    z.scale(u, s.u.z).plus(z, v, s.v.z).plus(z, w, s.w.z);
  }

  /** Keeps a dynamic body just inside the speeds that may be given. */
  limit(): void {
    this.velocity.cap(499.999);
    this.spin.cap(199.999);
  }

  wake(): void {
    this.awake = true;
    this.rest = 0;
  }

  /** Takes a handle, and with it an id if it was given none. */
  name(handle: number, id: string): void {
    this.handle = handle;
    this.traits.id = id || `#${handle}`;
    this.traits.idBytes = check.utf8(this.traits.id) ?? [];
  }

  /** Leaves only the handle. */
  free(): void {
    const { handle } = this;
    this.copy(new Body());
    this.handle = handle;
  }
}

/** Adds what only a 2D world tells of a body. */
export function withAngle(state: BodyState): BodyState {
  const { z, w } = state.rotation;
  state.angle = atan2(2 * z * w, w * w - z * z);
  return state;
}

export function checkId(id: unknown, taken: { has(id: string): boolean }): string {
  const short = typeof id === "string" && id.length <= check.MAX_ID_BYTES;
  if (!short || (check.utf8(id)?.length ?? Infinity) > check.MAX_ID_BYTES || id.startsWith("#")) {
    check.refuse(`id must be text of at most ${check.MAX_ID_BYTES} bytes that does not start with #`);
  }
  if (taken.has(id)) check.refuse(`a body already has the id "${id}"`);
  return id;
}

/** Checks a spec, all but its id, and makes the body. */
export function makeBody(planar: boolean, spec: BodySpec): Body {
  const b = new Body();
  const t = new Traits();
  b.traits = t;
  b.live = b.awake = true;
  t.type = spec.type ?? "dynamic";
  if (!BODY_TYPES.includes(t.type)) check.refuse("type must be dynamic, static or kinematic");
  if (spec.shape?.type === "heightfield" && t.type === "static") {
    b.solid.kind = HEIGHTFIELD;
    t.field = makeField(planar, spec.shape);
  } else {
    b.solid.shape(planar, spec.shape);
  }
  t.mass = check.number("mass", spec.mass ?? 1, 1e-6, 1e9);
  t.friction = check.number("friction", spec.friction ?? 0.5, 0, 100);
  t.restitution = check.number("restitution", spec.restitution ?? 0, 0, 1);
  t.linearDamping = check.number("linearDamping", spec.linearDamping ?? 0, 0, 1000);
  t.angularDamping = check.number("angularDamping", spec.angularDamping ?? 0, 0, 1000);
  t.gravityScale = check.number("gravityScale", spec.gravityScale ?? 1, -100, 100);
  t.fixedRotation = check.flag("fixedRotation", spec.fixedRotation);
  t.sensor = check.flag("sensor", spec.sensor);
  b.setFilter(spec);
  b.setMotion(planar, spec);
  t.reach = length(b.solid.half);
  b.dynamic = t.type === "dynamic";
  if (b.dynamic) {
    b.invMass = 1 / t.mass;
    const g = b.solid.gyration(planar);
    t.invMoments.set(planar ? 0 : b.invMass / g.x, planar ? 0 : b.invMass / g.y, b.invMass / g.z);
    if (t.fixedRotation) t.invMoments.copy(ZERO);
  }
  return b;
}
