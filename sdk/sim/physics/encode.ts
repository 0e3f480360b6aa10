import { BODY_TYPES, type Body } from "./body.ts";
import { BOX, CAPSULE } from "./shape.ts";
import type { State } from "./state.ts";
import type { Vec3 } from "./types.ts";

/** The encoding's first byte. docs/physics.md has the outline. */
export const FORMAT = 1;

class Writer {
  length = 0;
  readonly bytes: Uint8Array;
  readonly #view: DataView;

  constructor(room: number) {
    this.bytes = new Uint8Array(room);
    this.#view = new DataView(this.bytes.buffer);
  }

  byte(x: number): this {
    this.bytes[this.length++] = x;
    return this;
  }

  flags(first: boolean, second = false, third = false): this {
    return this.byte(+first | (+second << 1) | (+third << 2));
  }

  word(x: number): this {
    this.#view.setUint32(this.length, x, true);
    this.length += 4;
    return this;
  }

  float(x: number): this {
    this.#view.setFloat64(this.length, x, true);
    this.length += 8;
    return this;
  }

  vec(a: Vec3): this {
    return this.float(a.x).float(a.y).float(a.z);
  }

  raw(bytes: ArrayLike<number>): this {
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }
}

/** No body but for its heights, and no joint, contact or event, takes more bytes. */
const LARGEST_RECORD = 320;

export function encode(w: State): Uint8Array {
  const bodies = w.bodies.list();
  const records = 1 + bodies.length + w.joints.count + w.contacts.count + w.events.count;
  const heights = bodies.reduce((sum, b) => sum + (b.traits.field?.heights.byteLength ?? 0), 0);
  const out = new Writer(records * LARGEST_RECORD + heights);
  out.byte(FORMAT).flags(w.planar, w.noSleep).word(w.tickRate).word(w.subSteps).vec(w.gravity).word(bodies.length);
  for (const b of bodies) writeBody(out, b);
  out.word(w.joints.count);
  for (const j of w.joints.list()) {
    out.word(j.handle).word(j.a);
    if (!j.live) continue;
    out.word(j.b).flags(j.hinge, j.collide);
    out.vec(j.anchorA).vec(j.anchorB).vec(j.axisA).vec(j.axisB).vec(j.impulse).vec(j.torque);
  }
  out.word(w.contacts.count);
  for (const c of w.contacts.list()) {
    out.word(c.a).word(c.b).flags(c.touching).vec(c.normal).vec(c.friction).float(c.twist).byte(c.count);
    for (let i = 0; i < c.count; i++) out.vec(c.at(i).arm).float(c.at(i).gap).float(c.at(i).impulse);
  }
  out.word(w.events.count);
  for (const e of w.events.list()) out.word(e.a).word(e.b).flags(e.began).vec(e.point).vec(e.normal).float(e.speed);
  return out.bytes.slice(0, out.length);
}

function writeBody(out: Writer, b: Body): void {
  const { traits: t, solid: s } = b;
  out.word(b.handle).byte(t.idBytes.length).raw(t.idBytes);
  if (!b.live) return;
  out.byte(BODY_TYPES.indexOf(t.type)).byte(s.kind).flags(t.fixedRotation, t.sensor, b.awake);
  if (t.field) {
    const { columns, rows, cell, heights } = t.field;
    out.word(columns).word(rows).float(cell).raw(new Uint8Array(heights.buffer));
  } else if (s.kind === BOX) {
    out.vec(s.half);
  } else {
    out.float(s.radius);
    if (s.kind === CAPSULE) out.float(s.half.y);
  }
  out.float(t.mass).float(t.friction).float(t.restitution);
  out.float(t.linearDamping).float(t.angularDamping).float(t.gravityScale);
  out.byte(b.layer).word(b.ignoreLayers).word(b.group).word(b.rest);
  out.vec(s.center).vec(b.rotation).float(b.rotation.w).vec(b.velocity).vec(b.spin).vec(b.kick).vec(b.spinKick);
}
