// On the server a world lives in Go. Arguments are checked here, by the code that checks them in a browser, so a refusal
// has the same words in both. solved.ts documents the methods.

import { host } from "../host.ts";
import { checkId, FILTER, MOTION, makeBody, SPEC, withAngle } from "./body.ts";
import * as check from "./check.ts";
import { encode } from "./encode.ts";
import { checkJoint } from "./joint.ts";
import { checkCast, checkFilter, checkProbe } from "./query.ts";
import type { PhysicsWorld } from "./solved.ts";
import { State } from "./state.ts";
import type * as T from "./types.ts";
import { V } from "./vec.ts";

/** A world in Go. It is freed with this object, and counts as the script's memory. */
type Kept = { readonly kept: unique symbol };

type Methods = Pick<PhysicsWorld, keyof PhysicsWorld>;
type Reshaped = "tickRate" | "addBody" | "readPoses" | "toBytes" | "copyFrom";

/** Most are a world's methods, with the world first. `resolveBody` gives 0 for an unknown id. */
type Natives = {
  [Name in Exclude<keyof Methods, Reshaped>]: (
    w: Kept,
    ...args: Parameters<Methods[Name]>
  ) => ReturnType<Methods[Name]>;
} & {
  load(bytes: Uint8Array): Kept;
  save(w: Kept): ArrayBuffer;
  copy(w: Kept, from: Kept): void;
  tickRate(w: Kept): number;
  addBody(w: Kept, spec: T.BodySpec, heights: Float32Array | undefined): number;
  readPoses(w: Kept, bodies: Float64Array, out: Float64Array): void;
};

const go = host?.physics as Natives;
const checked = /* @__PURE__ */ new V();
/** For a 3D and a 2D world. Each takes a change in a body's place, to check it. What depends on the body, Go refuses. */
const STAND_INS = /* @__PURE__ */ [0, 1].map(() =>
  makeBody(false, { type: "kinematic", shape: { type: "sphere", radius: 1 } }),
);

export class BoundWorld implements Omit<Methods, "copyFrom"> {
  /** The server reads this member by name, to encode state. */
  private kept: Kept;
  private readonly planar: boolean;

  constructor(planar: boolean, options: T.PhysicsOptions) {
    this.planar = planar;
    this.kept = go.load(encode(new State(planar, options)));
  }

  get tickRate(): number {
    return go.tickRate(this.kept);
  }

  step(): void {
    go.step(this.kept);
  }

  addBody(spec: T.BodySpec): number {
    check.members("a body", spec, SPEC);
    checkId(spec.id ?? "", { has: (id) => go.resolveBody(this.kept, id) !== 0 });
    const { field } = makeBody(this.planar, spec).traits;
    return go.addBody(this.kept, spec, field && new Float32Array(field.heights.buffer));
  }

  removeBody(body: number): void {
    go.removeBody(this.kept, this.known(body));
  }

  hasBody(body: number): boolean {
    return go.hasBody(this.kept, body);
  }

  resolveBody(id: string): number {
    return go.resolveBody(this.kept, id) || check.noId(id);
  }

  bodies(): number[] {
    return go.bodies(this.kept);
  }

  getBody(body: number): T.BodyState {
    const state = go.getBody(this.kept, this.known(body));
    return this.planar ? withAngle(state) : state;
  }

  readPoses(bodies: readonly number[], into?: Float64Array): Float64Array {
    const out = check.roomForPoses(bodies, into);
    const handles = new Float64Array(bodies.length);
    const poses = new Float64Array(7 * bodies.length);
    for (let i = 0; i < handles.length; i++) handles[i] = this.known(bodies[i] as number);
    go.readPoses(this.kept, handles, poses);
    out.set(poses);
    return out;
  }

  setMotion(body: number, change: T.Motion): void {
    this.known(body);
    check.members("a motion", change, MOTION);
    STAND_INS[+this.planar]?.setMotion(this.planar, change);
    go.setMotion(this.kept, body, change);
  }

  setFilter(body: number, filter: T.CollisionFilter): void {
    this.known(body);
    check.members("the filter", filter, FILTER);
    STAND_INS[0]?.setFilter(filter);
    go.setFilter(this.kept, body, filter);
  }

  applyImpulse(body: number, impulse: T.VecLike, point?: T.VecLike): void {
    this.known(body);
    check.vector(this.planar, "impulse", impulse, check.MAX_AMOUNT, checked);
    check.vector(this.planar, "point", point ?? checked, check.MAX_AMOUNT, checked);
    go.applyImpulse(this.kept, body, impulse, point);
  }

  velocityAt(body: number, point: T.VecLike): T.Vec3 {
    this.known(body);
    return go.velocityAt(this.kept, body, check.vector(this.planar, "point", point, check.MAX_AMOUNT, checked));
  }

  addJoint(spec: T.JointSpec): number {
    checkJoint(this.planar, spec);
    this.known(spec.a);
    this.known(spec.b);
    return go.addJoint(this.kept, spec);
  }

  removeJoint(joint: number): void {
    if (!this.hasJoint(joint)) check.noHandle("joint", joint);
    go.removeJoint(this.kept, joint);
  }

  hasJoint(joint: number): boolean {
    return go.hasJoint(this.kept, joint);
  }

  contactEvents(): T.ContactEvent[] {
    return go.contactEvents(this.kept);
  }

  raycast(origin: T.VecLike, direction: T.VecLike, most: number, filter: T.QueryFilter = {}): T.Hit | undefined {
    check.vector(this.planar, "origin", origin, check.MAX_PLACE, checked);
    checkCast(this.planar, direction, most, filter);
    return go.raycast(this.kept, origin, direction, most, filter);
  }

  shapeCast(probe: T.Probe, direction: T.VecLike, most: number, filter: T.QueryFilter = {}): T.Hit | undefined {
    checkProbe(this.planar, probe);
    checkCast(this.planar, direction, most, filter);
    return go.shapeCast(this.kept, probe, direction, most, filter);
  }

  overlap(probe: T.Probe, filter: T.QueryFilter = {}): T.Hit[] {
    checkProbe(this.planar, probe);
    checkFilter(filter);
    return go.overlap(this.kept, probe, filter);
  }

  toBytes(): Uint8Array {
    return new Uint8Array(go.save(this.kept));
  }

  copyFrom(other: BoundWorld): void {
    check.alike(this.planar, other.kept && other.planar);
    go.copy(this.kept, other.kept);
  }

  protected restore(bytes: Uint8Array): this {
    check.bytes(bytes);
    const loaded = go.load(bytes);
    check.alike(this.planar, ((bytes[1] as number) & 1) === 1);
    this.kept = loaded;
    return this;
  }

  private known(body: number): number {
    return go.hasBody(this.kept, body) ? body : check.noHandle("body", body);
  }
}
