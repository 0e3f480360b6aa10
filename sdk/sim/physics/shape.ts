import { flat, MAX_SIZE, MIN_SIZE, members, number, refuse } from "./check.ts";
import type { Shape } from "./types.ts";
import { type Bounds, clamp, dot, type Q, V, X, Y, Z, ZERO } from "./vec.ts";

export const SPHERE = 0;
export const CAPSULE = 1;
export const BOX = 2;
export const HEIGHTFIELD = 3;

export const NOT_GROUND = "a heightfield must be a static body with no rotation";

const offset = /* @__PURE__ */ new V();

/**
 * A convex shape in its place: a core, grown by a radius. A sphere's core is a point, and a capsule's a segment, so
 * all three are boxes, some of whose sides have no length. One of the kind HEIGHTFIELD is a triangle.
 */
export class Solid {
  kind = SPHERE;
  radius = 0;
  readonly center = new V();
  readonly half = new V();
  /** A box's axes, or the directions of a triangle's edges. */
  readonly u = new V();
  readonly v = new V();
  readonly w = new V();
  /** A triangle's corners and its upward normal. Other solids never write them. */
  p = ZERO;
  q = ZERO;
  r = ZERO;
  normal = ZERO;

  /** Checks any shape but a heightfield, and takes its size. */
  shape(planar: boolean, s: Shape): this {
    this.radius = 0;
    this.half.copy(ZERO);
    if (s?.type === "sphere" || s?.type === "capsule") {
      members("shape", s, s.type === "sphere" ? ["type", "radius"] : ["type", "radius", "halfHeight"]);
      this.kind = s.type === "sphere" ? SPHERE : CAPSULE;
      this.radius = number("shape.radius", s.radius, MIN_SIZE, MAX_SIZE);
      if (s.type === "capsule") this.half.y = number("shape.halfHeight", s.halfHeight, 0, MAX_SIZE);
    } else if (s?.type === "box") {
      members("shape", s, ["type", "halfExtents"]);
      this.kind = BOX;
      this.half.x = number("shape.halfExtents.x", s.halfExtents?.x, MIN_SIZE, MAX_SIZE);
      this.half.y = number("shape.halfExtents.y", s.halfExtents.y, MIN_SIZE, MAX_SIZE);
      const { z } = s.halfExtents;
      flat(planar, "shape.halfExtents", ".z", z ?? 0);
      this.half.z = planar ? (z ?? 0) : number("shape.halfExtents.z", z, MIN_SIZE, MAX_SIZE);
    } else {
      refuse(s?.type === "heightfield" ? NOT_GROUND : "shape.type must be sphere, capsule, box or heightfield");
    }
    return this;
  }

  orient(q: Q): void {
    this.u.rotate(q, X);
    this.v.rotate(q, Y);
    this.w.rotate(q, Z);
  }

  /** How far the solid reaches from its centre along a unit vector. */
  extent(n: V): number {
    const { u, v, w, half } = this;
    return Math.abs(dot(u, n)) * half.x + Math.abs(dot(v, n)) * half.y + Math.abs(dot(w, n)) * half.z + this.radius;
  }

  bounds(margin: number, out: Bounds): Bounds {
    const { u, v, w, half, radius } = this;
    offset.x = Math.abs(u.x) * half.x + Math.abs(v.x) * half.y + Math.abs(w.x) * half.z + radius + margin;
    offset.y = Math.abs(u.y) * half.x + Math.abs(v.y) * half.y + Math.abs(w.y) * half.z + radius + margin;
    offset.z = Math.abs(u.z) * half.x + Math.abs(v.z) * half.y + Math.abs(w.z) * half.z + radius + margin;
    out.lo.sub(this.center, offset);
    out.hi.add(this.center, offset);
    return out;
  }

  /** Finds the point at the coordinates in `offset`. */
  private locate(out: V): V {
    return out.plus(this.center, this.u, offset.x).plus(out, this.v, offset.y).plus(out, this.w, offset.z);
  }

  /** Finds the core's farthest point along n, or the middle of an edge or face that is level there. */
  support(n: V, out: V): V {
    offset.x = side(dot(this.u, n), this.half.x);
    offset.y = side(dot(this.v, n), this.half.y);
    offset.z = side(dot(this.w, n), this.half.z);
    return this.locate(out);
  }

  /** Finds the point of the core that is nearest to p. */
  nearest(p: V, out: V): V {
    const { half } = this;
    out.sub(p, this.center);
    offset.x = clamp(dot(out, this.u), -half.x, half.x);
    offset.y = clamp(dot(out, this.v), -half.y, half.y);
    offset.z = clamp(dot(out, this.w), -half.z, half.z);
    return this.locate(out);
  }

  /** The moments of inertia of one kilogram, spread evenly. */
  gyration(planar: boolean): V {
    const { half, radius: r } = this;
    const [x, y, z] = [half.x * half.x, half.y * half.y, half.z * half.z];
    if (this.kind === BOX) return new V().set((y + z) / 3, (x + z) / 3, (x + y) / 3);
    const [h, rr] = [half.y, r * r];
    if (planar) {
      const caps = (Math.PI * r) / (Math.PI * r + 4 * h);
      const about = (1 - caps) * ((rr + y) / 3) + caps * (rr * 0.5 + y + (8 * h * r) / (3 * Math.PI));
      return new V().set(about, about, about);
    }
    const caps = r / (r + 1.5 * h);
    const over = (1 - caps) * (rr * 0.25 + y / 3) + caps * (rr * 0.4 + y + 0.75 * h * r);
    return new V().set(over, (1 - caps) * rr * 0.5 + caps * rr * 0.4, over);
  }
}

function side(lean: number, half: number): number {
  return lean > 1e-9 ? half : lean < -1e-9 ? -half : 0;
}
