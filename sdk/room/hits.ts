// What a path meets, for a sweep or a hitscan.

import { MAX_NAME, X } from "../field/field.ts";
import type { TargetHit } from "../module/shots.ts";
import { dot, length, set, vec } from "../sim/collide/vec.ts";
import { type Hull, raycastHull, type Vec3 } from "../sim/collide.ts";
import { MAX_FLOAT32 } from "../sim/input.ts";
import * as arg from "./args.ts";
import { fieldIndex, newBody } from "./body.ts";
import { type Hit, nearestFirst } from "./entities.ts";
import { refuse, shown } from "./refuse.ts";
import type { Stage } from "./stage.ts";
import { newFlight, type Row } from "./table.ts";

const DUCK = /* @__PURE__ */ fieldIndex("duck");
/** Of a path's distance from the origin: far more than rounding can move a hit. */
const MARGIN = 1e-6;

export interface Targets {
  kinds: string[];
  /** Of a sphere around each target, or 0 for the preset's hull. */
  radius: number;
  range: number;
}

/** Reads the members that a call knows of `{ kinds, radius, range }`. */
export function targetsOf(what: string, given: unknown, known: readonly string[]): Targets {
  const targets: Targets = { kinds: [], radius: 0, range: Infinity };
  for (const [name, value] of given === undefined ? [] : arg.members(what, given)) {
    if (!known.includes(name)) arg.only(what, given, known);
    if (name === "kinds")
      targets.kinds = Array.from(arg.items(name, value), (kind) => arg.text("a kind", kind, MAX_NAME));
    else targets[name as "radius" | "range"] = arg.number(name, value);
  }
  return targets;
}

/** The targets along a path of `targets.range`, nearest first. */
export function cast(stage: Stage, call: string, from: Vec3, path: Vec3, targets: Targets, except?: Row): TargetHit[] {
  const { kinds, radius, range } = targets;
  const posed = newBody();
  const { movement } = stage.round;
  // The furthest that a target reaches from its position, along x or y.
  const extent = radius === 0 ? (movement?.hull(posed)?.radius ?? 0) : radius;
  if (!(extent > 0 && extent <= MAX_FLOAT32)) {
    refuse(`${call}: the radius is ${shown(radius)}; it must be above 0, or 0 for the hull of a preset that has one`);
  }
  const scale = length(path) > 0 ? 1 / length(path) : 1;
  const toward = vec(path.x * scale, path.y * scale, path.z * scale);
  // From a path that is a point, any direction will do.
  if (radius === 0 && toward.x === 0 && toward.y === 0 && toward.z === 0) toward.z = 1;
  // The path and all that can touch it lie within these of its middle. Without an end they are not finite, and bar nothing.
  const middleX = from.x + (toward.x * range) / 2;
  const middleY = from.y + (toward.y * range) / 2;
  const slack = extent + MARGIN * (extent + range + Math.abs(from.x) + Math.abs(from.y) + Math.abs(from.z));
  const reachX = Math.abs(toward.x * range) / 2 + slack;
  const reachY = Math.abs(toward.y * range) / 2 + slack;
  const at = newFlight();
  const centre = vec(0, 0, 0);
  const hits: Hit[] = [];
  for (const kind of kinds.length === 0 || kinds.includes("") ? [""] : new Set(kinds)) {
    for (const row of stage.table.around(kind, middleX, reachX, kinds.length > 0)) {
      if (row === except || (row.t0 > 0 && kinds.length === 0)) continue;
      if (row.t0 === 0 && Math.abs((row.numbers[X] as number) - middleX) > reachX) continue;
      if (row.t0 === 0 && Math.abs((row.numbers[X + 1] as number) - middleY) > reachY) continue;
      row.flight(stage.secondsOf(row), at);
      posed.duck = row.t0 > 0 ? 0 : (row.numbers[DUCK] as number);
      const dist =
        radius > 0
          ? enter(set(centre, at.x - from.x, at.y - from.y, at.z - from.z), toward, radius)
          : (raycastHull(movement?.hull(posed) as Hull, at, from, toward, range)?.dist ?? Number.NaN);
      if (dist <= range) hits.push({ row, dist });
    }
  }
  return hits.sort(nearestFirst).map(({ row, dist }) => ({ id: row.id, dist }));
}

/** How far a ray from the origin goes before it is inside a sphere, or NaN if it misses. */
function enter(centre: Vec3, direction: Vec3, radius: number): number {
  const outside = dot(centre, centre) - radius * radius;
  if (outside <= 0) return 0;
  const along = dot(centre, direction);
  return along > 0 ? along - Math.sqrt(along * along - outside) : Number.NaN;
}
