import { BOX, HEIGHTFIELD, type Solid, SPHERE } from "./shape.ts";
import { apart, clamp, dot, V } from "./vec.ts";

/** The gap within which bodies at rest have a contact. */
export const SKIN = 0.02;
/** The overlap that still counts as resting on a surface. */
export const SLOP = 0.01;
/** How much better a later axis must be, so that a resting contact keeps its face. */
export const FACE_BIAS = 5e-4;
/** Lifts the score of an axis along which two solids are clear of each other above all others. */
const CLEAR_RANK = 1e3;
/** The steps for which an axis is judged. It is over 1, so that one that would only just hold loses. */
const LOOK_AHEAD = 1.5;

/** How two solids meet. The caller sets the first four members. */
class Narrow {
  planar = false;
  /** Solids that are farther apart do not meet. */
  margin = 0;
  bias = 0;
  /** The second solid's move in this step, as the first sees it. */
  readonly travel = new V();

  /** From the first solid to the second. */
  readonly normal = new V();
  /** Along the normal; below 0 for an overlap. */
  gap = 0;
  score = 0;
  /** What the axes now being tried lose from their scores. */
  penalty = 0;
  /** For a sphere or a capsule: the nearest points of the two cores, and whether the normal joins them. */
  readonly nearA = new V();
  readonly nearB = new V();
  nearSquare = 0;
  joined = false;
}

export const narrow = /* @__PURE__ */ new Narrow();

const way = /* @__PURE__ */ new V();
const offset = /* @__PURE__ */ new V();
const from = /* @__PURE__ */ new V();
const to = /* @__PURE__ */ new V();
const onA = /* @__PURE__ */ new V();
const onB = /* @__PURE__ */ new V();
const u = /* @__PURE__ */ new V();
const v = /* @__PURE__ */ new V();
const w = /* @__PURE__ */ new V();

/**
 * Finds the axis that best parts two solids, of which a has the later kind, and returns whether they are within the
 * margin. With no travel and no bias, the gap is exact, except that it may be less between parted polytopes.
 */
export function separate(a: Solid, b: Solid): boolean {
  const n = narrow;
  n.score = -Infinity;
  n.joined = false;
  n.penalty = 0;
  if (a.kind === HEIGHTFIELD && !tryAxis(a, b, a.normal)) return false;
  if (a.kind === BOX && !tryFaces(a, b, a)) return false;
  if (b.kind !== BOX) return separateRound(a, b);
  n.penalty = n.bias;
  return tryFaces(a, b, b) && tryEdges(a, b, b.u) && tryEdges(a, b, b.v) && tryEdges(a, b, b.w);
}

function separateRound(a: Solid, b: Solid): boolean {
  const n = narrow;
  findNearest(a, b);
  offset.sub(n.nearB, n.nearA);
  if (n.nearSquare > 1e-20) {
    const before = n.score;
    n.penalty = 1e-10;
    if (!tryAxis(a, b, way.unit(offset))) return false;
    n.joined = n.score > before;
  }
  if (a.kind >= BOX) return b.kind === SPHERE || n.gap + b.radius > 0 || tryEdges(a, b, b.v);
  if (n.nearSquare <= 1e-20) return tryAxis(a, b, a.u) && tryAlong(a, b, way.cross(a.v, b.v));
  // The axis on which the two would pass each other.
  const square = dot(n.travel, n.travel);
  n.penalty = n.bias;
  return square <= 4e-4 || tryAlong(a, b, way.plus(offset, n.travel, -dot(offset, n.travel) / square));
}

function tryFaces(a: Solid, b: Solid, box: Solid): boolean {
  return tryAxis(a, b, box.v) && tryAxis(a, b, box.u) && tryAxis(a, b, box.w);
}

function tryEdges(a: Solid, b: Solid, edge: V): boolean {
  narrow.penalty = 2 * narrow.bias;
  return (
    tryAlong(a, b, way.cross(a.u, edge)) && tryAlong(a, b, way.cross(a.v, edge)) && tryAlong(a, b, way.cross(a.w, edge))
  );
}

function tryAlong(a: Solid, b: Solid, along: V): boolean {
  const { x, y, z } = along;
  return x * x + y * y + z * z < 1e-12 || tryAxis(a, b, along.unit(along));
}

/**
 * Keeps a unit axis if it is the best so far, and returns false if it shows that the solids do not meet. Of the axes
 * on which they are clear now, the best is the one that stays clearest through the step. So a body that slides over
 * the seam between two flush boxes meets the next one's top, and not its side.
 */
function tryAxis(a: Solid, b: Solid, axis: V): boolean {
  const n = narrow;
  const { x, y, z } = axis;
  if (n.planar && Math.abs(z) > 0.5) return true;
  let lo: number;
  let hi: number;
  if (a.kind === HEIGHTFIELD) {
    const p = a.p.x * x + a.p.y * y + a.p.z * z;
    const q = a.q.x * x + a.q.y * y + a.q.z * z;
    const r = a.r.x * x + a.r.y * y + a.r.z * z;
    lo = Math.min(p, q, r);
    hi = Math.max(p, q, r);
  } else {
    const middle = a.center.x * x + a.center.y * y + a.center.z * z;
    const reach = a.extent(axis);
    lo = middle - reach;
    hi = middle + reach;
  }
  const middle = b.center.x * x + b.center.y * y + b.center.z * z;
  const reach = b.extent(axis);
  const ahead = middle - reach - hi;
  const behind = lo - middle - reach;
  const flipped = behind > ahead;
  const gap = flipped ? behind : ahead;
  if (gap > n.margin) return false;
  let score = gap - n.penalty;
  if (gap >= -SLOP && n.bias > 0) {
    const travel = n.travel.x * x + n.travel.y * y + n.travel.z * z;
    score += CLEAR_RANK + Math.min(0, (flipped ? -travel : travel) * LOOK_AHEAD);
  }
  if (score > n.score) {
    n.score = score;
    n.gap = gap;
    n.joined = false;
    n.normal.scale(axis, flipped ? -1 : 1);
  }
  return true;
}

/** Finds the nearest points of a's core and of the round b's. It leaves out a triangle's face, which has its own axis. */
function findNearest(a: Solid, b: Solid): void {
  narrow.nearSquare = Infinity;
  if (a.kind === HEIGHTFIELD) {
    nearEdge(a.p, a.q, b);
    nearEdge(a.q, a.r, b);
    nearEdge(a.r, a.p, b);
  } else if (a.kind === BOX) {
    nearBox(a, b);
  } else {
    nearEdge(from.plus(a.center, a.v, -a.half.y), to.plus(a.center, a.v, a.half.y), b);
  }
}

function nearBox(a: Solid, b: Solid): void {
  a.nearest(onB.plus(b.center, b.v, b.half.y), onA);
  nearPair();
  if (b.kind === SPHERE) return;
  a.nearest(onB.plus(b.center, b.v, -b.half.y), onA);
  nearPair();
  if (apart(b.nearest(narrow.nearA, onB), narrow.nearB) <= 1e-20) return;
  u.scale(a.u, a.half.x);
  v.scale(a.v, a.half.y);
  w.scale(a.w, a.half.z);
  nearEdges(a, b, u, v, w);
  nearEdges(a, b, v, w, u);
  nearEdges(a, b, w, u, v);
}

/** Tries the four edges of a box that run one way. */
function nearEdges(a: Solid, b: Solid, along: V, first: V, second: V): void {
  for (let i = 0; i < 4; i++) {
    to.plus(a.center, first, (i & 1) * 2 - 1).plus(to, second, (i & 2) - 1);
    nearEdge(from.sub(to, along), to.add(to, along), b);
  }
}

function nearEdge(start: V, end: V, b: Solid): void {
  const edge = onA.sub(end, start);
  const square = dot(edge, edge);
  const lean = dot(edge, b.v);
  const along = dot(onB.sub(start, b.center), b.v);
  const ahead = dot(onB, edge);
  const skew = square - lean * lean;
  let s = skew > square * 1e-12 ? clamp((lean * along - ahead) / skew, 0, 1) : 0;
  const t = clamp(along + s * lean, -b.half.y, b.half.y);
  if (square > 0) s = clamp((t * lean - ahead) / square, 0, 1);
  onA.plus(start, edge, s);
  onB.plus(b.center, b.v, t);
  nearPair();
}

/** Keeps `onA` and `onB` if they are the nearest so far. */
function nearPair(): void {
  const square = apart(onA, onB);
  if (square < narrow.nearSquare) {
    narrow.nearSquare = square;
    narrow.nearA.copy(onA);
    narrow.nearB.copy(onB);
  }
}
