// The files here mirror Go's sim/physics, operation for operation: the order of a sum is part of the result.
// A step makes no objects, so each method writes into its receiver, which may also be one of its arguments.

import type { Quat, Vec3 } from "./types.ts";

export class V {
  x = 0;
  y = 0;
  z = 0;

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy(a: Vec3): this {
    this.x = a.x;
    this.y = a.y;
    this.z = a.z;
    return this;
  }

  add(a: V, b: V): this {
    this.x = a.x + b.x;
    this.y = a.y + b.y;
    this.z = a.z + b.z;
    return this;
  }

  sub(a: V, b: V): this {
    this.x = a.x - b.x;
    this.y = a.y - b.y;
    this.z = a.z - b.z;
    return this;
  }

  neg(a: V): this {
    this.x = -a.x;
    this.y = -a.y;
    this.z = -a.z;
    return this;
  }

  scale(a: V, k: number): this {
    this.x = a.x * k;
    this.y = a.y * k;
    this.z = a.z * k;
    return this;
  }

  /** Becomes a + b·k. */
  plus(a: V, b: V, k: number): this {
    this.x = a.x + b.x * k;
    this.y = a.y + b.y * k;
    this.z = a.z + b.z * k;
    return this;
  }

  cross(a: V, b: V): this {
    const x = a.y * b.z - a.z * b.y;
    const y = a.z * b.x - a.x * b.z;
    this.z = a.x * b.y - a.y * b.x;
    this.x = x;
    this.y = y;
    return this;
  }

  unit(a: V): this {
    const k = 1 / Math.sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
    this.x = a.x * k;
    this.y = a.y * k;
    this.z = a.z * k;
    return this;
  }

  lower(a: V, b: V): this {
    this.x = Math.min(a.x, b.x);
    this.y = Math.min(a.y, b.y);
    this.z = Math.min(a.z, b.z);
    return this;
  }

  upper(a: V, b: V): this {
    this.x = Math.max(a.x, b.x);
    this.y = Math.max(a.y, b.y);
    this.z = Math.max(a.z, b.z);
    return this;
  }

  /** Shortens this to a length. */
  cap(most: number): this {
    const square = this.x * this.x + this.y * this.y + this.z * this.z;
    return square > most * most ? this.scale(this, most / Math.sqrt(square)) : this;
  }

  /** Becomes a unit vector at a right angle to the unit vector a. If a is in the x/y plane, so is this. */
  across(a: V): this {
    const { x, y, z } = a;
    const flat = Math.abs(z) < 0.7;
    this.x = flat ? -y : 0;
    this.y = flat ? x : -z;
    this.z = flat ? 0 : y;
    return this.unit(this);
  }

  times(m: Matrix, a: V): this {
    const { x, y, z } = a;
    this.x = m.x.x * x + m.x.y * y + m.x.z * z;
    this.y = m.y.x * x + m.y.y * y + m.y.z * z;
    this.z = m.z.x * x + m.z.y * y + m.z.z * z;
    return this;
  }

  rotate(q: Q, a: V): this {
    const x = (q.y * a.z - q.z * a.y) * 2;
    const y = (q.z * a.x - q.x * a.z) * 2;
    const z = (q.x * a.y - q.y * a.x) * 2;
    this.x = a.x + x * q.w + (q.y * z - q.z * y);
    this.y = a.y + y * q.w + (q.z * x - q.x * z);
    this.z = a.z + z * q.w + (q.x * y - q.y * x);
    return this;
  }

  isZero(): boolean {
    return this.x === 0 && this.y === 0 && this.z === 0;
  }

  plain(): Vec3 {
    return { x: this.x, y: this.y, z: this.z };
  }
}

export const ZERO = /* @__PURE__ */ new V();
export const X = /* @__PURE__ */ new V().set(1, 0, 0);
export const Y = /* @__PURE__ */ new V().set(0, 1, 0);
export const Z = /* @__PURE__ */ new V().set(0, 0, 1);

export function dot(a: V, b: V): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function length(a: V): number {
  return Math.sqrt(dot(a, a));
}

/** The square of the distance. */
export function apart(a: V, b: V): number {
  const x = a.x - b.x;
  const y = a.y - b.y;
  const z = a.z - b.z;
  return x * x + y * y + z * z;
}

export function clamp(x: number, lo: number, hi: number): number {
  return Math.max(lo, Math.min(hi, x));
}

export class Q {
  x = 0;
  y = 0;
  z = 0;
  w = 1;

  copy(q: Readonly<Quat>): this {
    this.x = q.x;
    this.y = q.y;
    this.z = q.z;
    this.w = q.w;
    return this;
  }

  square(): number {
    return this.x * this.x + this.y * this.y + this.z * this.z + this.w * this.w;
  }

  normalize(): this {
    const k = 1 / Math.sqrt(this.square());
    this.x *= k;
    this.y *= k;
    this.z *= k;
    this.w *= k;
    return this;
  }

  inverse(): Q {
    return new Q().copy({ x: -this.x, y: -this.y, z: -this.z, w: this.w });
  }

  /** Makes a small turn, whose length is its angle. */
  turn(turn: V): void {
    const { x, y, z, w } = this;
    // The tangent of half the angle, to third order.
    const k = 0.5 + dot(turn, turn) / 24;
    const a = turn.x * k;
    const b = turn.y * k;
    const c = turn.z * k;
    this.x = x + a * w + (b * z - c * y);
    this.y = y + b * w + (c * x - a * z);
    this.z = z + c * w + (a * y - b * x);
    this.w = w - (a * x + b * y + c * z);
    this.normalize();
  }
}

/** It is symmetric, so its columns are also its rows. */
export class Matrix {
  readonly x = new V();
  readonly y = new V();
  readonly z = new V();
}

/** A part of a move, from 0 to 1. */
export class Interval {
  from = 0;
  to = 1;

  reset(): this {
    this.from = 0;
    this.to = 1;
    return this;
  }

  /** Keeps the part in which a move by `travel` along one axis has covered from `lo` to `hi`. */
  within(lo: number, hi: number, travel: number): boolean {
    if (travel === 0) return lo <= 0 && hi >= 0;
    this.from = Math.max(this.from, Math.min(lo / travel, hi / travel));
    this.to = Math.min(this.to, Math.max(lo / travel, hi / travel));
    return this.from <= this.to;
  }
}

const shifted = /* @__PURE__ */ new V();
const part = /* @__PURE__ */ new Interval();

/** A box along the axes. */
export class Bounds {
  readonly lo = new V();
  readonly hi = new V();

  copy(b: Bounds): this {
    this.lo.copy(b.lo);
    this.hi.copy(b.hi);
    return this;
  }

  meets(b: Bounds): boolean {
    const { lo, hi } = this;
    return lo.x <= b.hi.x && b.lo.x <= hi.x && lo.z <= b.hi.z && b.lo.z <= hi.z && lo.y <= b.hi.y && b.lo.y <= hi.y;
  }

  /** Grows to the room that it takes as it moves by `travel`. */
  sweep(travel: V): this {
    this.lo.lower(this.lo, shifted.add(this.lo, travel));
    this.hi.upper(this.hi, shifted.add(this.hi, travel));
    return this;
  }

  /** Whether this meets b as it moves by `travel`. */
  crosses(b: Bounds, travel: V): boolean {
    const { lo, hi } = this;
    return (
      part.reset().within(b.lo.x - hi.x, b.hi.x - lo.x, travel.x) &&
      part.within(b.lo.y - hi.y, b.hi.y - lo.y, travel.y) &&
      part.within(b.lo.z - hi.z, b.hi.z - lo.z, travel.z)
    );
  }
}

/** A list that keeps its items for reuse when it is cut short. */
export class Pool<Item> {
  count = 0;
  readonly items: Item[] = [];
  readonly make: () => Item;

  constructor(make: () => Item) {
    this.make = make;
  }

  at(index: number): Item {
    return this.items[index] as Item;
  }

  /** Adds an item, which holds whatever it last held. */
  next(): Item {
    if (this.count === this.items.length) this.items.push(this.make());
    return this.at(this.count++);
  }

  list(): Item[] {
    return this.items.slice(0, this.count);
  }
}

/** A list of small integers that keeps its memory. */
export class Indices {
  count = 0;
  readonly items: number[] = [];

  at(index: number): number {
    return this.items[index] as number;
  }

  push(value: number): void {
    this.items[this.count++] = value;
  }
}
