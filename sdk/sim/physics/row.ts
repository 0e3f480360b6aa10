import type { Body } from "./body.ts";
import { V } from "./vec.ts";

/**
 * Resists one relative motion of two bodies. Its methods are the step's inner loop. They hand numbers over in members,
 * since an engine may allocate for each that is passed or returned.
 */
export class Row {
  /** Of the impulse on a. */
  readonly way = new V();
  /** The angular impulses that go with it. */
  readonly leverA = new V();
  readonly leverB = new V();
  /** The changes of spin that those make. */
  readonly turnA = new V();
  readonly turnB = new V();
  mass = 0;
  impulse = 0;
  /** What `apply` makes the impulse. */
  wanted = 0;
  /** What `measure` and `measureGap` found. */
  speed = 0;
  gapNow = 0;
  /** For a point: its gap and its speed when the step began, and its distance from the patch's middle. */
  gap = 0;
  approach = 0;
  radius = 0;

  /** Acts along a direction, at an arm of each body. */
  aim(a: Body, b: Body, way: V, armA: V, armB: V): this {
    this.way.copy(way);
    this.leverA.cross(armA, way);
    this.leverB.cross(armB, way);
    return this.weigh(a, b);
  }

  weigh(a: Body, b: Body): this {
    const { way, leverA: p, leverB: q } = this;
    const s = this.turnA.times(a.invInertia, p);
    const t = this.turnB.times(b.invInertia, q);
    const linear = (a.invMass + b.invMass) * (way.x * way.x + way.y * way.y + way.z * way.z);
    const give = linear + (p.x * s.x + p.y * s.y + p.z * s.z) + (q.x * t.x + q.y * t.y + q.z * t.z);
    this.mass = give > 1e-30 ? 1 / give : 0;
    return this;
  }

  measure(a: Body, b: Body): void {
    this.speed = this.along(a.velocity, b.velocity, a.spin, b.spin);
  }

  measureGap(a: Body, b: Body): void {
    this.gapNow = this.gap + this.along(a.moved, b.moved, a.turned, b.turned);
  }

  private along(u: V, v: V, s: V, t: V): number {
    const { way, leverA: p, leverB: q } = this;
    const linear = way.x * (u.x - v.x) + way.y * (u.y - v.y) + way.z * (u.z - v.z);
    return linear + (p.x * s.x + p.y * s.y + p.z * s.z) - (q.x * t.x + q.y * t.y + q.z * t.z);
  }

  /** Applies the whole impulse again. */
  repeat(a: Body, b: Body): void {
    this.wanted = this.impulse;
    this.impulse = 0;
    this.apply(a, b);
  }

  /** Makes the impulse the wanted one, and applies the difference. */
  apply(a: Body, b: Body): void {
    const change = this.wanted - this.impulse;
    this.impulse = this.wanted;
    if (change === 0) return;
    a.velocity.plus(a.velocity, this.way, change * a.invMass);
    a.spin.plus(a.spin, this.turnA, change);
    if (!b.dynamic) return;
    b.velocity.plus(b.velocity, this.way, -change * b.invMass);
    b.spin.plus(b.spin, this.turnB, -change);
  }
}
