// The fixed world of boxes and ramps that bodies move through and shots stop at: the port of Go's sim/collide.

import { checkWorld, type WorldSpec } from "./check.ts";
import { type Hit, pierce } from "./ray.ts";
import { createSolid, gapTo, type Hull, nearestFace, normalOf, type Solid } from "./solid.ts";
import { advance, type Contact, contact, GRAZING_RATE } from "./sphere.ts";
import { type Meeting, meet, offer } from "./sweep.ts";
import { buildTree, nearPath, search, type Tree } from "./tree.ts";
import { dot, finite, heading, plus, type Vec3, ZERO } from "./vec.ts";

/** Builds a world from a copy of `spec`, or throws a `WorldError` that names the first bad value. */
export function createWorld(spec: WorldSpec = {}): World {
  return spec instanceof World ? spec : new World(spec);
}

/** A checked world, indexed for queries. It never changes. A query's `dir` may have any length. */
export class World {
  readonly boxes: readonly (readonly number[])[];
  readonly ramps: readonly (readonly number[])[];
  /** Tells worlds apart: any one changed number changes it. An unsigned 32-bit integer. */
  readonly hash: number;
  /** @internal */
  readonly tree: Tree | undefined;

  constructor(spec: WorldSpec) {
    [this.boxes, this.ramps] = checkWorld(spec);
    const rows = [...this.boxes, ...this.ramps];
    let hash = 1;
    for (const word of [
      this.boxes.length,
      this.ramps.length,
      ...new Int32Array(new Float32Array(rows.flat()).buffer),
    ]) {
      hash = Math.imul(hash ^ word, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    this.hash = hash >>> 0;
    this.tree = buildTree(rows.map(createSolid));
  }

  /**
   * The first solid within `range` of `origin`. A ray that starts inside a solid hits it at 0, facing back along the
   * ray. No ray slips between solids that touch, and one may skim a floor.
   */
  raycast(origin: Vec3, dir: Vec3, range: number): Hit | undefined {
    return this.#first(origin, dir, range, 0, (solid, way) => pierce(solid, origin, way));
  }

  /** A contact for each solid that a sphere touches, deepest first. */
  sphereContacts(centre: Vec3, radius: number): Contact[] {
    const contacts: Contact[] = [];
    if (finite(centre) && radius >= 0) {
      search(
        this.tree,
        (bounds) => nearPath(bounds, centre, ZERO, 0, radius),
        (solid) => contacts.push(contact(solid, centre, radius)),
      );
    }
    return contacts.filter(({ depth }) => depth >= 0).sort((a, b) => b.depth - a.depth || a.solid - b.solid);
  }

  /** The first solid that a sphere meets. One that it touches is hit at 0, unless it is moving along or out of it. */
  sweepSphere(centre: Vec3, radius: number, dir: Vec3, range: number): Hit | undefined {
    return this.#first(centre, dir, range, radius + radius * GRAZING_RATE, (solid, way) =>
      advance(solid, centre, radius, way),
    );
  }

  /** The first solid that a hull meets. One that it touches is hit at 0, unless it is moving along or out of it. */
  sweepHull(hull: Hull, feet: Vec3, dir: Vec3, range: number): Hit | undefined {
    const way = heading(feet, dir, range);
    if (!way || !(hull.radius >= 0 && hull.height >= 0)) return undefined;
    const first: Meeting = { solid: undefined, face: 0, enter: range, earlier: 0 };
    search(
      this.tree,
      (bounds) => nearPath(bounds, feet, way, Math.max(0, first.enter), Math.max(hull.radius, hull.height)),
      (solid) => {
        // Rounding can leave a hull just inside what last stopped it, which must stop it again.
        const face = nearestFace(solid, hull, feet);
        const gap = gapTo(solid, face, hull, feet);
        if (gap < 0 && dot(normalOf(solid, face), way) < 0) offer(first, solid, face, gap, gap);
        meet(first, solid, hull, feet, way, range, 0);
      },
    );
    const { solid, face } = first;
    const dist = Math.max(0, first.enter);
    return solid && { dist, point: plus(feet, way, dist), normal: { ...normalOf(solid, face) }, solid: solid.index };
  }

  #first(
    origin: Vec3,
    dir: Vec3,
    range: number,
    margin: number,
    test: (solid: Solid, way: Vec3) => Hit | undefined,
  ): Hit | undefined {
    const way = heading(origin, dir, range);
    if (!way || !(margin >= 0)) return undefined;
    let first: Hit | undefined;
    search(
      this.tree,
      (bounds) => nearPath(bounds, origin, way, first?.dist ?? range, margin),
      (solid) => {
        const hit = test(solid, way);
        if (hit && (first ? (hit.dist - first.dist || hit.solid - first.solid) < 0 : hit.dist <= range)) first = hit;
      },
    );
    return first;
  }
}
