import { BODY_TYPES, type Body, POSE } from "./body.ts";
import * as check from "./check.ts";
import { exposed, type Field, gather, triangle } from "./field.ts";
import { addSpot, buried, deepest, facet, fill, meet, meetTriangle, overFacet, part, patch, spot } from "./manifold.ts";
import { narrow } from "./separate.ts";
import { Solid, SPHERE } from "./shape.ts";
import type { State } from "./state.ts";
import type { Hit, Probe, QueryFilter, VecLike } from "./types.ts";
import { Bounds, clamp, dot, Q, V, ZERO } from "./vec.ts";

/** The gap at which a cast has arrived. */
const TOUCH = 1e-9;
/** The angle below which a cast glances off a curve or an edge. */
const GRAZE = 2e-4;

const PROBE = ["shape", ...POSE];
const QUERY_FILTER = ["ignoreIds", "ignoreTypes", "ignoreLayers", "sensors"];
const UNTURNED = /* @__PURE__ */ new Q();

/** What `firstHit` is to do, and what it found. */
class Sweep {
  readonly from = new V();
  readonly way = new V();
  most = 0;
  distance = 0;
  readonly point = new V();
  readonly normal = new V();
}

export const sweep = /* @__PURE__ */ new Sweep();
const probed = /* @__PURE__ */ new Solid();
const box = /* @__PURE__ */ new Bounds();
const travel = /* @__PURE__ */ new V();
const last = /* @__PURE__ */ new V();

export function checkFilter(f: QueryFilter): void {
  check.members("the filter", f, QUERY_FILTER);
  check.layers(f.ignoreLayers);
  check.flag("sensors", f.sensors);
  const { ignoreIds: ids = [], ignoreTypes: types = [] } = f;
  if (!Array.isArray(ids) || !ids.every((id) => typeof id === "string")) {
    check.refuse("ignoreIds must be an array of ids, which are text; getBody gives a handle's id");
  }
  if (!Array.isArray(types) || !types.every((type) => BODY_TYPES.includes(type))) {
    check.refuse("ignoreTypes must be an array of dynamic, static or kinematic");
  }
}

function admits(_: State, f: QueryFilter, b: Body): boolean {
  const { sensor, type, id } = b.traits;
  if (((f.ignoreLayers ?? 0) >> b.layer) & 1 || (sensor && !f.sensors)) return false;
  return !f.ignoreTypes?.includes(type) && !f.ignoreIds?.includes(id);
}

/** Checks a probe, and returns its rotation. */
export function checkProbe(planar: boolean, probe: Probe): Q {
  check.members("the probe", probe, PROBE);
  probed.shape(planar, probe.shape);
  check.vector(planar, "position", probe.position ?? ZERO, check.MAX_PLACE, probed.center);
  return probe.rotation === undefined && probe.angle === undefined ? UNTURNED : check.rotation(planar, probe);
}

function place(planar: boolean, probe: Probe): Solid {
  probed.orient(checkProbe(planar, probe));
  return probed;
}

/** The solid of a ray from `sweep.from`. */
export function ray(): Solid {
  probed.kind = SPHERE;
  probed.radius = 0;
  probed.half.copy(ZERO);
  probed.center.copy(sweep.from);
  probed.orient(UNTURNED);
  return probed;
}

/** Keeps the point and the normal that the narrow phase has just found. */
function note(): void {
  const { at, gap } = deepest();
  sweep.point.plus(at, narrow.normal, -gap);
  sweep.normal.copy(narrow.normal);
}

function hitOn(b: Body, distance: number, depth: number): Hit {
  const { id, type } = b.traits;
  return { body: b.handle, id, type, point: sweep.point.plain(), normal: sweep.normal.plain(), distance, depth };
}

function begin(w: State, margin: number): void {
  w.tree.update(w.bodies);
  narrow.planar = w.planar;
  narrow.margin = margin;
  narrow.bias = 0;
  narrow.travel.copy(ZERO);
}

export function overlap(w: State, probe: Probe, filter: QueryFilter): Hit[] {
  const s = place(w.planar, probe);
  checkFilter(filter);
  begin(w, 0);
  const hits: Hit[] = [];
  const found = w.tree.search(s.bounds(TOUCH, box), ZERO);
  for (let i = 0; i < found.count; i++) {
    const b = w.bodies.at(found.at(i));
    if (!admits(w, filter, b)) continue;
    const { field } = b.traits;
    let depth = 0;
    const deepen = (met: boolean): void => {
      if (!met || -narrow.gap <= depth) return;
      depth = -narrow.gap;
      note();
    };
    if (!field) deepen(meet(b.solid, s));
    else if (buried(field, b.solid.center, s)) deepen(true);
    else {
      const triangles = gather(field, b.solid.center, box, ZERO);
      for (let k = 0; k < triangles.count; k++) deepen(meetTriangle(field, b.solid.center, triangles.at(k), s));
    }
    if (depth > 0) hits.push(hitOn(b, 0, depth));
  }
  return hits;
}

export function raycast(w: State, origin: VecLike, way: VecLike, most: number, filter: QueryFilter): Hit | undefined {
  check.vector(w.planar, "origin", origin, check.MAX_PLACE, sweep.from);
  return cast(w, ray(), way, most, filter);
}

export function shapeCast(w: State, probe: Probe, way: VecLike, most: number, filter: QueryFilter): Hit | undefined {
  sweep.from.copy(place(w.planar, probe).center);
  return cast(w, probed, way, most, filter);
}

/** Checks what a ray and a cast have in common, and puts it in `sweep`. */
export function checkCast(planar: boolean, way: VecLike, most: number, filter: QueryFilter): void {
  const { MAX_AMOUNT } = check;
  check.heading("direction", check.vector(planar, "direction", way, MAX_AMOUNT, sweep.way));
  sweep.most = check.number("maxDistance", typeof most === "number" ? Math.min(most, MAX_AMOUNT) : most, 0, MAX_AMOUNT);
  checkFilter(filter);
}

function cast(w: State, s: Solid, way: VecLike, most: number, filter: QueryFilter): Hit | undefined {
  checkCast(w.planar, way, most, filter);
  const b = firstHit(w, s, filter, admits);
  return b && hitOn(b, sweep.distance, 0);
}

/** Moves a solid as `sweep` says, and returns the first body that it meets of those that pass a test. */
export function firstHit<Test>(
  w: State,
  s: Solid,
  test: Test,
  passes: (w: State, test: Test, b: Body) => boolean,
): Body | undefined {
  begin(w, Infinity);
  sweep.distance = Infinity;
  let best: Body | undefined;
  const found = w.tree.search(s.bounds(1e-6, box), travel.scale(sweep.way, sweep.most));
  for (let i = 0; i < found.count; i++) {
    const b = w.bodies.at(found.at(i));
    if (!passes(w, test, b)) continue;
    const { field } = b.traits;
    if (field) {
      const triangles = gather(field, b.solid.center, box, travel);
      for (let k = 0; k < triangles.count; k++) {
        if (shorten(advanceToTriangle(field, b.solid.center, triangles.at(k), s))) best = b;
      }
    } else if (shorten(advance(b.solid, s))) {
      best = b;
    }
  }
  return best;
}

function shorten(distance: number): boolean {
  if (!(distance >= 0 && distance < sweep.distance)) return false;
  sweep.distance = distance;
  note();
  return true;
}

function isPoint(s: Solid): boolean {
  return s.kind === SPHERE && s.radius === 0;
}

/**
 * Moves b up to a, and returns the distance, or -1 for a miss. Each move goes as far as the plane that parts them,
 * which is Newton's method on a convex function, and so never overshoots.
 */
function advance(a: Solid, b: Solid): number {
  const n = narrow;
  let distance = 0;
  for (let round = 0; ; round++) {
    b.center.plus(sweep.from, sweep.way, distance);
    part(a, b);
    const closing = -dot(n.normal, sweep.way);
    const arrived = n.gap <= TOUCH || round === 32;
    if (closing <= 1e-9) {
      if (round === 0 || !arrived) return -1;
      n.normal.copy(last);
    }
    if ((round === 0 && n.gap < -TOUCH && isPoint(b)) || (arrived && n.joined && closing < GRAZE)) return -1;
    if (arrived) {
      fill(a, b);
      return distance;
    }
    distance += n.gap / closing;
    last.copy(n.normal);
    if (distance > sweep.most + TOUCH) return -1;
    distance = Math.min(distance, sweep.most);
  }
}

function advanceToTriangle(field: Field, origin: V, index: number, b: Solid): number {
  triangle(field, facet, origin, index);
  const closing = -dot(facet.normal, sweep.way);
  if (!isPoint(b)) {
    const distance = advance(facet, b);
    if (distance < 0 || exposed(field, origin, facet, narrow.normal)) return distance;
    if (closing <= 1e-9 || dot(last.sub(b.center, facet.p), facet.normal) < 0) return -1;
    narrow.normal.copy(facet.normal);
    return distance;
  }
  const height = dot(last.sub(sweep.from, facet.p), facet.normal);
  if (closing <= 0 || height < -TOUCH || height / closing > sweep.most + TOUCH) return -1;
  const distance = clamp(height / closing, 0, sweep.most);
  if (!overFacet(spot.at.plus(sweep.from, sweep.way, distance))) return -1;
  narrow.normal.copy(facet.normal);
  patch.count = 0;
  spot.gap = 0;
  addSpot();
  return distance;
}
