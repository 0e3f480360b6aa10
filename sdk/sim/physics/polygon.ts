import { BOX, HEIGHTFIELD, type Solid } from "./shape.ts";
import { dot, V } from "./vec.ts";

/** Room for all that rounding could make of a clipped face. */
const MAX_CORNERS = 16;

const middle = /* @__PURE__ */ new V();
const half = /* @__PURE__ */ new V();
/** How far each corner is past the limit. */
const beyond = /* @__PURE__ */ new Float64Array(MAX_CORNERS);

export class Polygon {
  count = 0;
  /** The last takes whatever does not fit. */
  private corners = Array.from({ length: MAX_CORNERS + 1 }, () => new V());
  private spare = Array.from({ length: MAX_CORNERS + 1 }, () => new V());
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
    const { x, y, z } = way;
    let lo = Infinity;
    let hi = -Infinity;
    for (let i = 0; i < base.count; i++) {
      const p = base.corners[i] as V;
      const along = p.x * x + p.y * y + p.z * z;
      if (along < lo) lo = along;
      if (along > hi) hi = along;
    }
    this.limit = hi + 1e-7;
    this.clip(way, 1);
    this.limit = 1e-7 - lo;
    this.clip(way, -1);
  }

  /** Keeps the part that is no farther than the limit along `way`, or against it. */
  private clip(way: V, sign: number): void {
    const { corners, count, limit } = this;
    const x = way.x * sign;
    const y = way.y * sign;
    const z = way.z * sign;
    let outside = 0;
    for (let i = 0; i < count; i++) {
      const p = corners[i] as V;
      const past = p.x * x + p.y * y + p.z * z - limit;
      beyond[i] = past;
      if (past > 0) outside++;
    }
    if (outside === 0) return;
    this.count = 0;
    if (outside === count) return;
    this.corners = this.spare;
    this.spare = corners;
    let last = corners[count - 1] as V;
    let was = beyond[count - 1] as number;
    for (let i = 0; i < count; i++) {
      const next = corners[i] as V;
      const is = beyond[i] as number;
      if (was > 0 !== is > 0) {
        const k = was / (was - is);
        this.next().set(last.x + (next.x - last.x) * k, last.y + (next.y - last.y) * k, last.z + (next.z - last.z) * k);
      }
      if (is <= 0) this.next().set(next.x, next.y, next.z);
      last = next;
      was = is;
    }
  }
}
