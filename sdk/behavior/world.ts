// Finding entities. One point's neighbours come from the room's `near`, and many points' from a tree made for the call.

import { host } from "../sim/host.ts";
import * as check from "./check.ts";
import { service } from "./engine.ts";
import { EntityHandle, idOf, pointOf } from "./entity.ts";
import type { Entity, Vec3 } from "./handles.ts";
import { despawn, spawn } from "./lifecycle.ts";
import { reading, writing } from "./running.ts";
import type { Points, Query, RayHit, RayOptions, World } from "./services.ts";
import { castRays, nearestMany } from "./spatial.ts";
import type { Stage, Targets } from "./stage.ts";
import { shapeRow } from "./template.ts";

const QUERY = ["tag", "near", "radius", "sort", "limit"];
const RAYS = ["tag", "excludeEach", "throughWalls"];
/** So few candidates are quicker measured than looked up among everything near. */
const FEW = 12;
/** A search with a limit starts small and widens, as parts of its radius, or of `FAR` if that is less. */
const WIDENING = [1 / 16, 1 / 4];
const FAR = 64;
const MAX_POINTS = 65536;

const byId = (a: Entity, b: Entity): number => (a.id < b.id ? -1 : 1);

function query(given: Query = {}): Entity[] {
  const stage = reading();
  check.object("query: the query", given, QUERY);
  const { tag = "", near, radius = Infinity, limit = Infinity, sort } = given;
  check.text("query: tag", tag);
  check.number("query: radius", radius, 0, Infinity);
  check.number("query: limit", limit, 0, Infinity);
  if (sort !== undefined) check.oneOf("query: sort", sort, ["distance", "id"]);
  let found: Entity[];
  if (near !== undefined) {
    found = nearest(stage, tag, pointOf("query: near", near), radius, sort === "id" ? Infinity : limit);
  } else if (sort === "distance" || given.radius !== undefined) {
    throw new TypeError('query: a radius, or sort: "distance", needs near');
  } else {
    found = stage.withTag(tag).slice();
  }
  if (sort === "id") found.sort(byId);
  if (found.length > limit) found.length = Math.floor(limit);
  return found;
}

/** Nearest first, and ties by id. It has at least `limit` of them, if there are so many. */
function nearest(stage: Stage, tag: string, at: Vec3, radius: number, limit: number): Entity[] {
  const candidates = stage.withTag(tag);
  if (candidates.length <= FEW) return measure(candidates, at, radius);
  const point = { x: at[0], y: at[1], z: at[2] };
  for (let step = limit < candidates.length ? 0 : WIDENING.length; ; step++) {
    const part = WIDENING[step];
    const hits = stage.room.entities.near(point, part ? Math.min(radius, FAR) * part : radius);
    const found: Entity[] = [];
    for (let i = 0; i < hits.length && found.length < limit; i++) {
      const node = stage.byId.get(hits[i]?.id ?? "");
      if (node && (tag === "" || node.tags.includes(tag))) found.push(node.handle);
    }
    if (!part || found.length >= limit) return found;
  }
}

/** What the room's `near` would answer. */
function measure(entities: readonly Entity[], at: Vec3, radius: number): Entity[] {
  const places = positions(entities);
  const found: Entity[] = [];
  const distances: number[] = [];
  for (let i = 0; i < entities.length; i++) {
    const entity = entities[i] as Entity;
    const dx = (places[3 * i] as number) - at[0];
    const dy = (places[3 * i + 1] as number) - at[1];
    const dz = (places[3 * i + 2] as number) - at[2];
    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (distance > radius) continue;
    let place = found.length;
    for (; place > 0; place--) {
      const other = distances[place - 1] as number;
      if (other < distance || (other === distance && (found[place - 1] as Entity).id < entity.id)) break;
      found[place] = found[place - 1] as Entity;
      distances[place] = other;
    }
    found[place] = entity;
    distances[place] = distance;
  }
  return found;
}

function positions(entities: readonly Entity[]): Float32Array {
  const stage = reading();
  const count = check.list("positions: the entities", entities).length;
  const out = new Float32Array(3 * count);
  if (host?.positions?.(entities, out)) return out;
  for (let i = 0; i < count; i++) {
    const entity = entities[i];
    if (!(entity instanceof EntityHandle)) check.refuse(`positions: entities[${i}]`, entity, "an entity");
    const body = stage.body(entity.id);
    out[3 * i] = body.x;
    out[3 * i + 1] = body.y;
    out[3 * i + 2] = body.z;
  }
  return out;
}

function packed(path: string, points: Points): Float32Array {
  let flat = points as Float32Array;
  if (!(points instanceof Float32Array)) {
    const given = check.list(path, points);
    const each = Array.isArray(given[0])
      ? given.flatMap((point, i) => check.point(`${path}[${i}]`, point))
      : check.numbers(path, given, given.length, "numbers");
    flat = new Float32Array(each);
  }
  if (flat.length % 3 !== 0)
    throw new TypeError(`${path} has ${flat.length} numbers; it must have three for each point`);
  if (flat.length > 3 * MAX_POINTS)
    throw new RangeError(`${path} has ${flat.length / 3} points; the limit is ${MAX_POINTS}`);
  return flat;
}

function targetsOf(stage: Stage, tag: string): Targets {
  let targets = stage.targets.get(tag);
  if (!targets) {
    const entities: Entity[] = [];
    const rows: number[] = [];
    const indices = new Map<string, number>();
    for (const entity of stage.withTag(tag)) {
      const row = shapeRow(stage.node(entity.id).template);
      if (!row) continue;
      indices.set(entity.id, entities.push(entity) - 1);
      rows.push(...row);
    }
    targets = { entities, shapes: new Float64Array(rows), indices };
    stage.targets.set(tag, targets);
  }
  return targets;
}

function exclusions({ indices }: Targets, count: number, excludeEach: RayOptions["excludeEach"]): Int32Array {
  const path = "raycastMany: excludeEach";
  const excluded = new Int32Array(count).fill(-1);
  if (excludeEach === undefined) return excluded;
  if (check.list(path, excludeEach).length !== count) check.refuse(path, excludeEach, `one for each of ${count} rays`);
  excludeEach.forEach((entity, i) => {
    if (entity) excluded[i] = indices.get(idOf(path, entity)) ?? -1;
  });
  return excluded;
}

function raycastMany(
  origins: Points,
  directions: Points,
  range: number,
  options: RayOptions = {},
): (RayHit | undefined)[] {
  const stage = reading();
  const from = packed("raycastMany: origins", origins);
  const along = packed("raycastMany: directions", directions);
  const count = from.length / 3;
  if (along.length !== from.length) throw new TypeError(`raycastMany: ${count} origins need as many directions`);
  check.number("raycastMany: the range", range, 0, Infinity);
  check.object("raycastMany: the options", options, RAYS);
  const targets = targetsOf(stage, check.text("raycastMany: tag", options.tag ?? ""));
  const indices = exclusions(targets, count, options.excludeEach);
  const distances = new Float64Array(count);
  (host?.castRays ?? castRays)(positions(targets.entities), targets.shapes, from, along, range, indices, distances);
  const walls = stage.blueprint.world && !options.throughWalls ? stage.room.world : undefined;
  const hits: (RayHit | undefined)[] = [];
  for (let i = 0; i < count; i++) {
    const origin = { x: from[3 * i] as number, y: from[3 * i + 1] as number, z: from[3 * i + 2] as number };
    const dir = { x: along[3 * i] as number, y: along[3 * i + 1] as number, z: along[3 * i + 2] as number };
    const index = indices[i] as number;
    let entity = index < 0 ? undefined : targets.entities[index];
    let distance = entity ? (distances[i] as number) : range;
    const wall = walls?.raycast(origin, dir, distance);
    if (wall && (!entity || wall.dist < distance)) [entity, distance] = [undefined, wall.dist];
    const scale = distance / Math.sqrt(dir.x * dir.x + dir.y * dir.y + dir.z * dir.z);
    const point: Vec3 = [origin.x + dir.x * scale, origin.y + dir.y * scale, origin.z + dir.z * scale];
    hits.push(entity || wall ? { entity, distance, point } : undefined);
  }
  return hits;
}

export const world = service<World>("ctx.world", {
  find: (id) => reading().byId.get(id)?.handle,
  query,
  positions,
  nearestMany(from, to, radius = Infinity) {
    const points = packed("nearestMany: from", from);
    const out = new Int32Array(points.length / 3);
    check.number("nearestMany: the radius", radius, 0, Infinity);
    (host?.nearestMany ?? nearestMany)(points, packed("nearestMany: to", to), radius, out);
    return out;
  },
  raycastMany,
  spawn(what: unknown, entity: unknown = {}) {
    return spawn(
      reading(),
      typeof what === "string" ? { ...check.object("spawn: entity", entity), prefab: what } : what,
    );
  },
  despawn(entity) {
    const stage = writing();
    if (stage) despawn(stage, idOf("despawn: the entity", entity));
  },
});
