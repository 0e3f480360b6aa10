import { BODY_TYPES, checkId, LAST_USE, makeBody, SLOT_SHIFT } from "./body.ts";
import { bytes as checkBytes, MAX_ID_BYTES, MAX_INT, MAX_PLACE, MAX_SAMPLES, MAX_SLOTS, refuse } from "./check.ts";
import { MAX_FACINGS, MAX_POINTS } from "./contact.ts";
import { FORMAT } from "./encode.ts";
import { BOX, CAPSULE, HEIGHTFIELD, SPHERE } from "./shape.ts";
import { State } from "./state.ts";
import type { BodySpec, Quat, Shape } from "./types.ts";
import { dot, length, V } from "./vec.ts";

/** Bounds the numbers that only the solver writes, far above any that it makes and far below overflow. */
const MAX_STORED = 1e30;

function need(ok: boolean): void {
  if (!ok) throw new RangeError("bad bytes");
}

function needUnit(square: number): void {
  need(Math.abs(square - 1) < 1e-6);
}

class Reader {
  part = "the settings";
  planar = false;
  offset = 0;
  readonly view: DataView;

  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Returns where the next bytes are. */
  take(count: number): number {
    this.offset += count;
    need(this.offset <= this.view.byteLength);
    return this.offset - count;
  }

  small(most: number): number {
    const x = this.view.getUint8(this.take(1));
    need(x <= most);
    return x;
  }

  word(most = 0xffffffff): number {
    const x = this.view.getUint32(this.take(4), true);
    need(x <= most);
    return x;
  }

  float(): number {
    const x = this.view.getFloat64(this.take(8), true);
    need(Math.abs(x) <= MAX_STORED);
    return x;
  }

  vec(out = new V()): V {
    return out.set(this.float(), this.float(), this.float());
  }

  /** This and `axial` also hold a 2D world to its plane. */
  vector(out: V): V {
    need(this.vec(out).z === 0 || !this.planar);
    return out;
  }

  axial(out: V): void {
    need((this.vec(out).x === 0 && out.y === 0) || !this.planar);
  }

  /** Reads the handle of a slot. */
  handle(slot: number): number {
    const handle = this.word();
    need(handle >>> SLOT_SHIFT === slot && (handle & LAST_USE) !== 0);
    return handle;
  }

  /** Reads the handle of a body that the world has, or once had. */
  known(w: State): number {
    const handle = this.word();
    need((handle & LAST_USE) !== 0 && handle >>> SLOT_SHIFT < w.bodies.count && handle <= w.slotOf(handle).handle);
    return handle;
  }

  list(part: string, most: number, w: State, read: (r: Reader, w: State, index: number) => void): void {
    this.part = part;
    for (let i = 0, count = this.word(most); i < count; i++) read(this, w, i);
  }
}

export function decode(bytes: Uint8Array): State {
  checkBytes(bytes);
  const r = new Reader(bytes);
  try {
    need(r.small(FORMAT) === FORMAT);
    const flags = r.small(3);
    r.planar = (flags & 1) !== 0;
    const w = new State(r.planar, { noSleep: flags > 1, tickRate: r.word(), subSteps: r.word(), gravity: r.vec() });
    r.list("the bodies", MAX_SLOTS, w, readBody);
    r.list("the joints", MAX_SLOTS, w, readJoint);
    r.list("the contacts", MAX_INT, w, readContact);
    r.list("the events", MAX_INT, w, readEvent);
    r.part = "the length";
    need(r.offset === bytes.length);
    return w;
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof URIError)) throw error;
    return refuse(`the bytes are not a world's; the fault is in ${r.part}`);
  }
}

function readShape(r: Reader, kind: number): Shape {
  if (kind === SPHERE) return { type: "sphere", radius: r.float() };
  if (kind === CAPSULE) return { type: "capsule", radius: r.float(), halfHeight: r.float() };
  if (kind === BOX) return { type: "box", halfExtents: r.vec() };
  const [columns, rows, cellSize] = [r.word(MAX_SAMPLES), r.word(MAX_SAMPLES), r.float()];
  const start = r.take(4 * columns * rows);
  const heights = new Float32Array(columns * rows).map((_, i) => r.view.getFloat32(start + 4 * i, true));
  return { type: "heightfield", columns, rows, cellSize, heights };
}

function readBody(r: Reader, w: State, slot: number): void {
  const b = w.bodies.next();
  b.handle = r.handle(slot);
  const escapes = Array.from({ length: r.small(MAX_ID_BYTES) }, () => `%${r.small(255).toString(16).padStart(2, "0")}`);
  const id = decodeURIComponent(escapes.join(""));
  if (id === "") return;
  if (id !== `#${b.handle}`) checkId(id, w.ids);
  const [type, kind, flags] = [BODY_TYPES[r.small(2)], r.small(HEIGHTFIELD), r.small(7)];
  const spec: BodySpec = {
    type,
    fixedRotation: (flags & 1) !== 0,
    sensor: (flags & 2) !== 0,
    shape: readShape(r, kind),
    mass: r.float(),
    friction: r.float(),
    restitution: r.float(),
    linearDamping: r.float(),
    angularDamping: r.float(),
    gravityScale: r.float(),
    layer: r.small(31),
    ignoreLayers: r.word(),
    group: r.word(),
  };
  const rest = r.word(w.sleepSteps);
  const position = r.vec();
  const rotation: Quat = { x: r.float(), y: r.float(), z: r.float(), w: r.float() };
  const made = makeBody(w.planar, { ...spec, position, rotation, velocity: r.vec(), angularVelocity: r.vec() });
  needUnit(made.rotation.copy(rotation).square());
  made.awake = (flags & 4) !== 0;
  made.rest = rest;
  r.vector(made.kick);
  r.axial(made.spinKick);
  need(made.awake || (made.velocity.isZero() && made.spin.isZero()));
  need((made.awake && made.dynamic) || (made.kick.isZero() && made.spinKick.isZero()));
  made.name(b.handle, id);
  made.derive(w);
  b.copy(made);
  w.ids.set(id, b.handle);
}

function readJoint(r: Reader, w: State, slot: number): void {
  const j = w.joints.next();
  j.handle = r.handle(slot);
  j.a = r.word();
  if (!j.live) return;
  j.b = r.word();
  const flags = r.small(3);
  j.hinge = (flags & 1) !== 0;
  j.collide = flags > 1;
  need(j.a !== j.b && w.has(j.a) && w.has(j.b));
  need(length(r.vector(j.anchorA)) < 4 * MAX_PLACE && length(r.vector(j.anchorB)) < 4 * MAX_PLACE);
  r.vec(j.axisA);
  r.vec(j.axisB);
  r.vector(j.impulse);
  r.axial(j.torque);
  if (!j.hinge) return;
  need(!w.planar);
  needUnit(dot(j.axisA, j.axisA));
  needUnit(dot(j.axisB, j.axisB));
}

function readContact(r: Reader, w: State, index: number): void {
  const c = w.contacts.next();
  c.a = r.known(w);
  c.b = r.known(w);
  c.touching = r.small(1) === 1;
  needUnit(dot(r.vector(c.normal), c.normal));
  r.vector(c.friction);
  c.twist = r.float();
  c.count = r.small(MAX_POINTS);
  need(c.count > 0 && c.a !== c.b);
  need(index === 0 || !c.precedes(w.contacts.at(index - 1).a, w.contacts.at(index - 1).b));
  need(index < MAX_FACINGS || w.contacts.at(index - MAX_FACINGS).precedes(c.a, c.b));
  for (const p of c.points.slice(0, c.count)) {
    need(length(r.vector(p.arm)) < 4 * MAX_PLACE);
    p.gap = r.float();
    p.impulse = r.float();
    need(p.impulse >= 0);
  }
}

function readEvent(r: Reader, w: State): void {
  const e = w.events.next();
  e.a = r.known(w);
  e.b = r.known(w);
  e.began = r.small(1) === 1;
  r.vector(e.point);
  r.vector(e.normal);
  e.speed = r.float();
}
