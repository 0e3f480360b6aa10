import { FILTER, MOTION, SLOT_SHIFT, withAngle } from "./body.ts";
import * as check from "./check.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";
import { join, makeJoint, unjoin } from "./joint.ts";
import { overlap, raycast, shapeCast } from "./query.ts";
import { holds, nextHandle, State } from "./state.ts";
import { step } from "./step.ts";
import type * as T from "./types.ts";
import { V } from "./vec.ts";

const KICK_GRID = 0x1000_0000;
const push = /* @__PURE__ */ new V();
const arm = /* @__PURE__ */ new V();

/** Rounds a change of velocity to a multiple of 2^-28. Such numbers add up exactly, and so in any order. */
function addKick(sum: V, kick: V): void {
  const { x, y, z } = kick.cap(2 * check.MAX_SPEED).scale(kick, KICK_GRID);
  sum.plus(sum, kick.set(Math.floor(x + 0.5), Math.floor(y + 0.5), Math.floor(z + 0.5)), 1 / KICK_GRID);
}

/**
 * Bodies and joints, which move by the same bits everywhere. Each is known by a handle: a plain number that can sit
 * in a game's state, is never 0, and is never used twice. A call that throws has changed nothing.
 */
export abstract class PhysicsWorld {
  // Not a # member: each room evaluates its own copy of this class, and `copyFrom` reads another's.
  /** @internal */
  protected state: State;

  protected constructor(planar: boolean, options: T.PhysicsOptions) {
    this.state = new State(planar, options);
  }

  /** Steps a second. */
  get tickRate(): number {
    return this.state.tickRate;
  }

  /** Advances one tick. */
  step(): void {
    step(this.state);
  }

  /** Adds a body, awake, and returns its handle. */
  addBody(spec: T.BodySpec): number {
    return this.state.add(spec);
  }

  /** Removes a body and its joints. What it touched wakes at the next step. */
  removeBody(body: number): void {
    this.state.remove(body);
  }

  hasBody(body: number): boolean {
    return this.state.has(body);
  }

  /** Returns the handle of the body with an id. */
  resolveBody(id: string): number {
    return this.state.ids.get(id) ?? check.noId(id);
  }

  /** Every body's handle, in rising order. */
  bodies(): number[] {
    return this.state.bodies.list().flatMap((b) => (b.live ? b.handle : []));
  }

  /** Returns a copy of a body's state. */
  getBody(body: number): T.BodyState {
    const b = this.state.find(body);
    const { x, y, z, w } = b.rotation;
    const state: T.BodyState = {
      id: b.traits.id,
      type: b.traits.type,
      position: b.solid.center.plain(),
      rotation: { x, y, z, w },
      velocity: b.velocity.plain(),
      angularVelocity: b.spin.plain(),
      mass: b.dynamic ? b.traits.mass : 0,
      sleeping: b.dynamic && !b.awake,
      layer: b.layer,
      ignoreLayers: b.ignoreLayers >>> 0,
      group: b.group,
    };
    return this.state.planar ? withAngle(state) : state;
  }

  /** Writes seven numbers for each handle: its position's x, y and z, and its rotation's x, y, z and w. */
  readPoses(bodies: readonly number[], into?: Float64Array): Float64Array {
    const out = check.roomForPoses(bodies, into);
    for (const body of bodies) this.state.find(body);
    let at = 0;
    for (const body of bodies) {
      const { solid, rotation } = this.state.slotOf(body);
      out[at++] = solid.center.x;
      out[at++] = solid.center.y;
      out[at++] = solid.center.z;
      out[at++] = rotation.x;
      out[at++] = rotation.y;
      out[at++] = rotation.z;
      out[at++] = rotation.w;
    }
    return out;
  }

  /** Places a body or sets its velocities, at once, and wakes it. What is left out stays. */
  setMotion(body: number, change: T.Motion): void {
    const b = this.state.find(body);
    check.members("a motion", change, MOTION);
    b.setMotion(this.state.planar, change);
    b.derive(this.state);
    b.wake();
    this.state.tree.fitted = false;
  }

  /** Replaces what a body passes through, and wakes it. */
  setFilter(body: number, filter: T.CollisionFilter): void {
    const b = this.state.find(body);
    check.members("the filter", filter, FILTER);
    b.setFilter(filter);
    b.wake();
  }

  /**
   * Gives a dynamic body an impulse, in N·s, at a point of the world; by default its centre. It lands on the next step,
   * and the order of a step's impulses changes no bit. Other types of body ignore it.
   */
  applyImpulse(body: number, impulse: T.VecLike, point?: T.VecLike): void {
    const b = this.state.find(body);
    check.vector(this.state.planar, "impulse", impulse, check.MAX_AMOUNT, push);
    check.vector(this.state.planar, "point", point ?? b.solid.center, check.MAX_AMOUNT, arm);
    if (!b.dynamic) return;
    addKick(b.spinKick, arm.times(b.invInertia, arm.sub(arm, b.solid.center).cross(arm, push)));
    addKick(b.kick, push.scale(push, b.invMass));
    b.wake();
  }

  /** The velocity of the point of a body that is now at a point of the world. */
  velocityAt(body: number, point: T.VecLike): T.Vec3 {
    const b = this.state.find(body);
    check.vector(this.state.planar, "point", point, check.MAX_AMOUNT, arm);
    return arm.add(b.velocity, arm.cross(b.spin, arm.sub(arm, b.solid.center))).plain();
  }

  /** Adds a joint, wakes its bodies, and returns its handle. */
  addJoint(spec: T.JointSpec): number {
    const made = makeJoint(this.state, spec);
    made.handle = nextHandle(this.state.joints, 0, "joints");
    join(this.state, made);
    return made.handle;
  }

  /** Removes a joint, and wakes its bodies. */
  removeJoint(joint: number): void {
    if (!this.hasJoint(joint)) check.noHandle("joint", joint);
    unjoin(this.state, this.state.joints.at(joint >>> SLOT_SHIFT));
  }

  hasJoint(joint: number): boolean {
    return holds(this.state.joints, joint);
  }

  /** The last step's, in the order of their handles. */
  contactEvents(): T.ContactEvent[] {
    return this.state.events.list().map(({ began, a, b, point, normal, speed }) => {
      return { began, a, b, point: point.plain(), normal: normal.plain(), speed };
    });
  }

  /**
   * The first body along a ray. It passes out of one that it starts in, and meets a heightfield only from above. The
   * direction may have any length.
   */
  raycast(origin: T.VecLike, direction: T.VecLike, maxDistance: number, filter: T.QueryFilter = {}): T.Hit | undefined {
    return raycast(this.state, origin, direction, maxDistance, filter);
  }

  /**
   * The first body that a probe meets as it moves, without turning. One that it already touches is hit at distance 0
   * if the move goes further in, and otherwise not at all.
   */
  shapeCast(probe: T.Probe, direction: T.VecLike, maxDistance: number, filter: T.QueryFilter = {}): T.Hit | undefined {
    return shapeCast(this.state, probe, direction, maxDistance, filter);
  }

  /** A hit for each body that a probe overlaps, by rising handle. A heightfield's is its deepest. */
  overlap(probe: T.Probe, filter: T.QueryFilter = {}): T.Hit[] {
    return overlap(this.state, probe, filter);
  }

  /** All that steers the world's later steps. Go writes the same bytes. */
  toBytes(): Uint8Array {
    return encode(this.state);
  }

  /** Becomes equal to another world. It shares what never changes, heightfields included. */
  copyFrom(other: this): void {
    this.state.copy(this.alike(other.state));
  }

  protected restore(bytes: Uint8Array): this {
    this.state = this.alike(decode(bytes));
    return this;
  }

  private alike(state: State): State {
    check.alike(this.state.planar, state?.planar);
    return state;
  }
}
