import type { Body } from "./body.ts";
import type { V } from "./vec.ts";

/**
 * Resists one relative motion of two bodies. The step's inner loop reads it, so its vectors are spelled out. Numbers are
 * handed over in members, since an engine may allocate for each that is passed or returned.
 */
export class Row {
  /** The way of the impulse on a. */
  x = 0;
  y = 0;
  z = 0;
  /** The angular impulses that go with it. */
  leverAX = 0;
  leverAY = 0;
  leverAZ = 0;
  leverBX = 0;
  leverBY = 0;
  leverBZ = 0;
  /** The changes of spin that those make. */
  turnAX = 0;
  turnAY = 0;
  turnAZ = 0;
  turnBX = 0;
  turnBY = 0;
  turnBZ = 0;
  mass = 0;
  impulse = 0;
  /** What `measure` and `measureGap` found. */
  speed = 0;
  gapNow = 0;
  /** For a point: its gap and its speed when the step began, and its distance from the patch's middle. */
  gap = 0;
  approach = 0;
  radius = 0;

  /** Acts along a direction, at an arm of each body. */
  aim(a: Body, b: Body, { x, y, z }: V, armA: V, armB: V): void {
    this.x = x;
    this.y = y;
    this.z = z;
    this.leverAX = armA.y * z - armA.z * y;
    this.leverAY = armA.z * x - armA.x * z;
    this.leverAZ = armA.x * y - armA.y * x;
    this.leverBX = armB.y * z - armB.z * y;
    this.leverBY = armB.z * x - armB.x * z;
    this.leverBZ = armB.x * y - armB.y * x;
    this.weigh(a, b);
  }

  /** Acts about an axis. */
  wind(a: Body, b: Body, axis: V): void {
    this.x = this.y = this.z = 0;
    this.leverAX = this.leverBX = axis.x;
    this.leverAY = this.leverBY = axis.y;
    this.leverAZ = this.leverBZ = axis.z;
    this.weigh(a, b);
  }

  private weigh(a: Body, b: Body): void {
    const { x, y, z, leverAX: px, leverAY: py, leverAZ: pz, leverBX: qx, leverBY: qy, leverBZ: qz } = this;
    const m = a.invInertia;
    const n = b.invInertia;
    this.turnAX = m.x.x * px + m.x.y * py + m.x.z * pz;
    this.turnAY = m.y.x * px + m.y.y * py + m.y.z * pz;
    this.turnAZ = m.z.x * px + m.z.y * py + m.z.z * pz;
    this.turnBX = n.x.x * qx + n.x.y * qy + n.x.z * qz;
    this.turnBY = n.y.x * qx + n.y.y * qy + n.y.z * qz;
    this.turnBZ = n.z.x * qx + n.z.y * qy + n.z.z * qz;
    const give =
      (a.invMass + b.invMass) * (x * x + y * y + z * z) +
      (px * this.turnAX + py * this.turnAY + pz * this.turnAZ) +
      (qx * this.turnBX + qy * this.turnBY + qz * this.turnBZ);
    this.mass = give > 1e-30 ? 1 / give : 0;
  }

  measure(a: Body, b: Body): void {
    this.speed = this.along(a.velocity, b.velocity, a.spin, b.spin);
  }

  measureGap(a: Body, b: Body): void {
    this.gapNow = this.gap + this.along(a.moved, b.moved, a.turned, b.turned);
  }

  private along(u: V, v: V, s: V, t: V): number {
    const linear = this.x * (u.x - v.x) + this.y * (u.y - v.y) + this.z * (u.z - v.z);
    const ofA = this.leverAX * s.x + this.leverAY * s.y + this.leverAZ * s.z;
    return linear + ofA - (this.leverBX * t.x + this.leverBY * t.y + this.leverBZ * t.z);
  }

  /** Changes the impulse, and applies the difference. */
  set(a: Body, b: Body, impulse: number): void {
    const change = impulse - this.impulse;
    this.impulse = impulse;
    if (change === 0) return;
    const ofA = change * a.invMass;
    a.velocity.set(a.velocity.x + this.x * ofA, a.velocity.y + this.y * ofA, a.velocity.z + this.z * ofA);
    a.spin.set(a.spin.x + this.turnAX * change, a.spin.y + this.turnAY * change, a.spin.z + this.turnAZ * change);
    if (!b.dynamic) return;
    const ofB = change * b.invMass;
    b.velocity.set(b.velocity.x - this.x * ofB, b.velocity.y - this.y * ofB, b.velocity.z - this.z * ofB);
    b.spin.set(b.spin.x - this.turnBX * change, b.spin.y - this.turnBY * change, b.spin.z - this.turnBZ * change);
  }
}
