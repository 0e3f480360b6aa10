import { exposed, type Field, triangle, under } from "./field.ts";
import { Polygon } from "./polygon.ts";
import { narrow, SKIN, separate } from "./separate.ts";
import { BOX, CAPSULE, HEIGHTFIELD, Solid, SPHERE } from "./shape.ts";
import { apart, dot, Pool, V } from "./vec.ts";

/** A point of the second solid's surface, with its gap along the normal. */
export class Spot {
  readonly at = new V();
  gap = 0;
}

/** The spots at which two solids meet. */
export const patch = /* @__PURE__ */ new Pool(() => new Spot());
/** What `addSpot` adds. */
export const spot = /* @__PURE__ */ new Spot();
/** The triangle being met. */
export const facet = /* @__PURE__ */ Object.assign(new Solid(), {
  p: new V(),
  q: new V(),
  r: new V(),
  normal: new V(),
});

const faceA = /* @__PURE__ */ new Polygon();
const faceB = /* @__PURE__ */ new Polygon();
const way = /* @__PURE__ */ new V();

/** Keeps only the deeper of two spots that are within a millimetre. */
export function addSpot(): void {
  let i = 0;
  while (i < patch.count && !(apart(patch.at(i).at, spot.at) < 1e-6)) i++;
  if (i === patch.count) patch.next();
  else if (!(spot.gap < patch.at(i).gap)) return;
  patch.at(i).at.copy(spot.at);
  patch.at(i).gap = spot.gap;
}

/** The patch must not be empty. */
export function deepest(): Spot {
  let best = patch.at(0);
  for (let i = 1; i < patch.count; i++) if (patch.at(i).gap < best.gap) best = patch.at(i);
  return best;
}

/** Finds the normal and the patch of two solids that are not triangles. */
export function meet(a: Solid, b: Solid): boolean {
  if (!part(a, b)) return false;
  fill(a, b);
  return patch.count > 0;
}

/** `separate`, for solids in either order. */
export function part(a: Solid, b: Solid): boolean {
  if (a.kind >= b.kind) return separate(a, b);
  const { travel, normal } = narrow;
  travel.neg(travel);
  const near = separate(b, a);
  travel.neg(travel);
  normal.neg(normal);
  return near;
}

/** Finds the patch, after `part`. */
export function fill(a: Solid, b: Solid): void {
  const { normal } = narrow;
  if (a.kind >= b.kind) {
    spread(a, b);
    return;
  }
  normal.neg(normal);
  spread(b, a);
  for (let i = 0; i < patch.count; i++) {
    const s = patch.at(i);
    s.at.plus(s.at, normal, -s.gap);
  }
  normal.neg(normal);
}

/** Finds the patch, after `separate`. For a query it has at least one spot. */
function spread(a: Solid, b: Solid): void {
  const n = narrow;
  patch.count = 0;
  if (b.kind !== SPHERE) overlay(a, b);
  if (patch.count > 0 && (b.kind === BOX || deepest().gap < n.gap + 1e-6)) return;
  // The two pass beside each other, and a point would hold the box up on nothing.
  if (b.kind === BOX && n.bias > 0 && n.gap < SKIN) return;
  if (n.joined) {
    spot.at.plus(n.nearB, n.normal, -b.radius);
  } else if (a.kind !== HEIGHTFIELD && dot(a.half, a.half) < dot(b.half, b.half)) {
    a.support(n.normal, spot.at).plus(spot.at, n.normal, a.radius + n.gap);
  } else {
    findLowest(b);
  }
  spot.gap = n.gap;
  addSpot();
}

function findLowest(b: Solid): void {
  b.support(way.neg(narrow.normal), spot.at).plus(spot.at, narrow.normal, -b.radius);
}

/** Adds the corners of what the solids' facing sides have in common, as seen along the normal. */
function overlay(a: Solid, b: Solid): void {
  const { normal } = narrow;
  faceA.outline(a, normal);
  faceB.outline(b, way.neg(normal));
  if (a.kind === CAPSULE) {
    overlayCapsules(a, b);
    return;
  }
  const leanA = dot(faceA.normal, normal);
  const leanB = -dot(faceB.normal, normal);
  const onB = b.kind === BOX && leanB > leanA + 1e-6;
  const base = onB ? faceB : faceA;
  const over = onB ? faceA : faceB;
  const lean = onB ? leanB : leanA;
  if (lean < 0.1) return;
  trimToFace(base, over, onB ? b : a, normal);
  for (let i = 0; i < over.count; i++) {
    spot.gap = dot(way.sub(over.at(i), base.at(0)), base.normal) / lean - b.radius;
    spot.at.plus(over.at(i), normal, onB ? spot.gap : -b.radius);
    if (spot.gap <= narrow.margin) addSpot();
  }
}

function trimToFace(base: Polygon, over: Polygon, s: Solid, normal: V): void {
  over.trim(base, way.cross(base.first, normal));
  over.trim(base, way.cross(base.second, normal));
  if (s.kind === HEIGHTFIELD) over.trim(base, way.cross(s.w, normal));
}

function overlayCapsules(a: Solid, b: Solid): void {
  const { normal } = narrow;
  if (Math.abs(dot(a.v, b.v)) < 0.99) return;
  faceB.trim(faceA, a.v);
  const top = dot(a.center, normal) + a.extent(normal) + b.radius;
  for (let i = 0; i < faceB.count; i++) {
    spot.at.plus(faceB.at(i), normal, -b.radius);
    spot.gap = dot(faceB.at(i), normal) - top;
    if (spot.gap <= narrow.margin) addSpot();
  }
}

/** Whether a point is over the facet. */
export function overFacet(point: V): boolean {
  faceA.outline(facet, facet.normal);
  faceB.count = 0;
  faceB.next().copy(point);
  trimToFace(faceA, faceB, facet, facet.normal);
  return faceB.count > 0;
}

/** Finds the normal and the patch of one triangle of a heightfield, and a solid. */
export function meetTriangle(field: Field, origin: V, index: number, b: Solid): boolean {
  const n = narrow;
  triangle(field, facet, origin, index);
  if (!separate(facet, b)) return false;
  if (exposed(field, origin, facet, n.normal)) {
    spread(facet, b);
    return patch.count > 0;
  }
  // Past an inner edge is another triangle, so this one answers only for what is over its face.
  const parted = n.gap > 0;
  n.normal.copy(facet.normal);
  patch.count = 0;
  overlay(facet, b);
  if (patch.count === 0) return false;
  n.gap = deepest().gap;
  return !parted || n.gap >= 0;
}

/** Whether a solid's centre is under a heightfield. If so, it finds the way up. */
export function buried(field: Field, origin: V, b: Solid): boolean {
  const index = under(field, origin, b.center, way);
  if (way.y >= 0) return false;
  triangle(field, facet, origin, index);
  narrow.normal.copy(facet.normal);
  narrow.gap = spot.gap = way.y * facet.normal.y - b.extent(facet.normal);
  patch.count = 0;
  findLowest(b);
  addSpot();
  return true;
}
