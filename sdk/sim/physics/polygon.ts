import { BOX, HEIGHTFIELD, type Solid } from "./shape.ts";
import { dot, V } from "./vec.ts";

/** Room for all that rounding could make of a clipped face. */
const MAX_CORNERS = 16;

const middle = /* @__PURE__ */ new V();
const half = /* @__PURE__ */ new V();
const back = /* @__PURE__ */ new V();

export class Polygon {
  count = 0;
  /** The last takes whatever does not fit. */
  readonly corners = Array.from({ length: MAX_CORNERS + 1 }, () => new V());
  /** After `outline`: the face's normal, and two of its edges' directions. */
  readonly normal = new V();
  first = this.normal;
  second = this.normal;
  /** How far `clip` keeps. */
  private limit = 0;

  at(index: number): V {
    return this.corners[index] as V;
  }

  next(): V {
    return this.at(this.count < MAX_CORNERS ? this.count++ : MAX_CORNERS);
  }

  /** Becomes the face of a core that looks most along n. */
  outline(s: Solid, n: V): void {
    this.count = 0;
    if (s.kind === HEIGHTFIELD) {
      this.next().copy(s.p);
      this.next().copy(s.q);
      this.next().copy(s.r);
      this.face(s.normal, s.u, s.v);
    } else if (s.kind === BOX) {
      this.chooseFace(s, n);
      middle.plus(s.center, this.normal, half.x);
      for (let i = 0; i < 4; i++) {
        const corner = this.next().plus(middle, this.first, i % 3 === 0 ? half.y : -half.y);
        corner.plus(corner, this.second, i < 2 ? half.z : -half.z);
      }
    } else {
      this.next().plus(s.center, s.v, s.half.y);
      this.next().plus(s.center, s.v, -s.half.y);
    }
  }

  /** Also puts in `half` the box's size along the normal and the two edges. */
  private chooseFace(s: Solid, n: V): void {
    const x = Math.abs(dot(s.u, n));
    const y = Math.abs(dot(s.v, n));
    const z = Math.abs(dot(s.w, n));
    if (y >= x && y >= z) {
      this.face(s.v, s.w, s.u);
      half.set(s.half.y, s.half.z, s.half.x);
    } else if (z > x) {
      this.face(s.w, s.u, s.v);
      half.set(s.half.z, s.half.x, s.half.y);
    } else {
      this.face(s.u, s.v, s.w);
      half.copy(s.half);
    }
    if (dot(this.normal, n) < 0) this.normal.neg(this.normal);
  }

  private face(normal: V, first: V, second: V): void {
    this.normal.copy(normal);
    this.first = first;
    this.second = second;
  }

  /** Is cut down to the stretch that `base` takes along `way`. */
  trim(base: Polygon, way: V): void {
    let lo = Infinity;
    let hi = -Infinity;
    for (let i = 0; i < base.count; i++) {
      const along = dot(base.at(i), way);
      lo = Math.min(lo, along);
      hi = Math.max(hi, along);
    }
    rim.limit = hi + 1e-7;
    this.limit = 1e-7 - lo;
    rim.clip(this, way);
    this.clip(rim, back.neg(way));
  }

  /** Becomes the part of `from` that is no farther than the limit along `way`. */
  private clip(from: Polygon, way: V): void {
    this.count = 0;
    if (from.count === 0) return;
    let last = from.at(from.count - 1);
    let was = dot(last, way) - this.limit;
    for (let i = 0; i < from.count; i++) {
      const next = from.at(i);
      const is = dot(next, way) - this.limit;
      if (was > 0 !== is > 0) this.next().plus(last, middle.sub(next, last), was / (was - is));
      if (is <= 0) this.next().copy(next);
      last = next;
      was = is;
    }
  }
}

const rim = /* @__PURE__ */ new Polygon();
