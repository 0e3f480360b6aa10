// `ctx.projectiles`, `ctx.rewind` and `ctx.world`. Under rollback there is no lag to make up for, so a rewind is to the present.

import { EPOCH } from "../field/field.ts";
import type { Flight, Pose, TargetHit } from "../module/shots.ts";
import { shotId } from "../netcode/authority/authority.ts";
import { copy, length, vec } from "../sim/collide/vec.ts";
import type { Contact, Hit, Hull, Vec3, World } from "../sim/collide.ts";
import { ownValue } from "../value/classify.ts";
import * as arg from "./args.ts";
import { fieldIndex } from "./body.ts";
import { checkId, checkSpace, givenEntity, isFinitePoint } from "./entities.ts";
import { cast, targetsOf } from "./hits.ts";
import { quoted, refuse, refuseLimit, shown, shownPoint } from "./refuse.ts";
import type { Stage } from "./stage.ts";
import { newFlight, Row } from "./table.ts";

/** In a tick. */
const MAX_LAUNCHES = 224;
export const MAX_PULL = 1000;
const LAUNCH_NEEDS = ["kind", "x", "y", "z", "vx", "vy", "vz"];

/** Starts a flight with these fields, and returns its entity. */
function launch(stage: Stage, fields: Row, chosenId: string, g: number): Row {
  const { table, shot } = stage;
  stage.checkWritable("launch");
  if (fields.kind === "") refuse("launch: a projectile needs a kind");
  if (!(g >= 0 && g <= MAX_PULL)) refuse(`launch: g is ${shown(g)}; it must be from 0 to ${MAX_PULL}`);
  if (stage.initing) refuse("launch: init steps no tick; launch from step");
  const src = shot.fired ? (stage.acting?.id ?? "") : "";
  if (src && chosenId) refuse("launch: in onInput and onCommand the engine gives the id; leave it empty");
  if (!src) checkId("launch outside onInput and onCommand", chosenId);
  const id = src ? shotId(src, shot.command, shot.number, shot.index) : chosenId;
  const inFlight = table.find(id);
  if (inFlight && src) refuse(`launch: the shot's id ${quoted(id)} is in use`);
  if (inFlight?.t0 === 0) refuse(`launch: ${quoted(id)} is not a projectile; choose another id`);
  if (stage.launches >= MAX_LAUNCHES) refuseLimit(`launch: this tick already has ${MAX_LAUNCHES} launches`);
  if (!inFlight) checkSpace(stage, "launch");
  fields.owner = "";
  const row = inFlight?.assign(fields) ?? table.add(id, fields);
  table.refile(row);
  row.t0 = stage.tick;
  row.g = Math.fround(g);
  row.src = src;
  stage.launches++;
  shot.index++;
  return row;
}

export function projectilesOf(stage: Stage): object {
  const { table, handles } = stage;
  const draft = new Row(table.blank.numbers.length);
  return {
    launch(given: object): string {
      stage.within("projectiles.launch");
      handles.layout.assign("launch: the projectile", draft.assign(table.blank), given);
      const missing = LAUNCH_NEEDS.find((name) => ownValue(given, name) === undefined);
      if (missing)
        throw new TypeError(`launch: ${missing} is missing; a projectile needs kind, x, y, z, vx, vy and vz`);
      const [id = "", g = 0] = [ownValue(given, "id"), ownValue(given, "g")];
      const row = launch(stage, draft, arg.text("launch: the id", id, arg.MAX_ID), arg.number("launch: g", g));
      handles.hand(row);
      return row.id;
    },
    at(id: unknown, tick: unknown = stage.tick): Flight | undefined {
      const row = givenEntity(stage.within("projectiles.at"), "at: the id", id);
      const when = arg.number("at: the tick", tick);
      return row?.t0 ? row.flight(stage.secondsOf(row, when), newFlight()) : undefined;
    },
    sweep(id: unknown, given: unknown): TargetHit[] {
      const row = givenEntity(stage.within("projectiles.sweep"), "sweep: the id", id);
      if (!row) throw new TypeError(`sweep: there is no projectile ${quoted(arg.id("", id, arg.AN_ENTITY))}`);
      const targets = targetsOf("sweep: the second argument", given, ["kinds", "radius"]);
      if (row.t0 === 0) refuse(`sweep: ${quoted(row.id)} is not a projectile`);
      const from = copy(row.flight(stage.secondsOf(row, Math.max(row.t0, stage.tick - 1)), newFlight()));
      const to = row.flight(stage.secondsOf(row), newFlight());
      const path = vec(to.x - from.x, to.y - from.y, to.z - from.z);
      targets.range = length(path);
      return cast(stage, "sweep", from, path, targets, row);
    },
  };
}

export function rewindOf(stage: Stage): object {
  const where = (row: Row): Vec3 => copy(row.flight(stage.secondsOf(row), newFlight()));
  return {
    hitscan(from: unknown, toward: unknown, given: unknown): TargetHit[] {
      stage.within("rewind.hitscan");
      const origin = arg.point("hitscan: origin", from);
      const dir = arg.point("hitscan: dir", toward);
      const targets = targetsOf("hitscan: the third argument", given, ["range", "kinds", "radius"]);
      if (!isFinitePoint(origin) || !isFinitePoint(dir) || !(length(dir) > 0) || !(targets.range >= 0)) {
        const got = `${shownPoint(origin)}, ${shownPoint(dir)} and ${shown(targets.range)}`;
        refuse(`hitscan: it needs a finite origin, a direction and a reach of 0 or more, not ${got}`);
      }
      targets.range = stage.round.world.raycast(origin, dir, targets.range)?.dist ?? targets.range;
      return cast(stage, "hitscan", origin, dir, targets, stage.bodyOf(stage.acting));
    },
    at(id: unknown): Pose | undefined {
      const row = givenEntity(stage.within("rewind.at"), "at: the id", id);
      if (!row) return undefined;
      const { x, y, z } = where(row);
      const posed = (name: string): number => (row.t0 > 0 ? 0 : (row.numbers[fieldIndex(name)] as number));
      const epoch = row.numbers[EPOCH] as number;
      return { x, y, z, yaw: posed("yaw"), pitch: posed("pitch"), duck: posed("duck"), epoch };
    },
    get origin(): Vec3 {
      const body = stage.within("origin").bodyOf(stage.acting);
      return body ? where(body) : vec(0, 0, 0);
    },
  };
}

export function worldQueriesOf(stage: Stage): object {
  const world = (call: string): World => stage.within(call).round.world;
  const wall = (hit: Hit | undefined): Hit | undefined =>
    hit && { dist: hit.dist, point: copy(hit.point), normal: copy(hit.normal), solid: hit.solid };
  return {
    raycast: (origin: unknown, dir: unknown, range: unknown): Hit | undefined =>
      wall(
        world("world.raycast").raycast(
          arg.point("raycast: origin", origin),
          arg.point("raycast: dir", dir),
          arg.number("raycast: range", range),
        ),
      ),
    sphereContacts: (centre: unknown, radius: unknown): Contact[] =>
      world("world.sphereContacts")
        .sphereContacts(arg.point("sphereContacts: centre", centre), arg.number("sphereContacts: radius", radius))
        .map(({ depth, point, normal, solid }) => ({ depth, point: copy(point), normal: copy(normal), solid })),
    sweepSphere: (centre: unknown, radius: unknown, dir: unknown, range: unknown): Hit | undefined =>
      wall(
        world("world.sweepSphere").sweepSphere(
          arg.point("sweepSphere: centre", centre),
          arg.number("sweepSphere: radius", radius),
          arg.point("sweepSphere: dir", dir),
          arg.number("sweepSphere: range", range),
        ),
      ),
    sweepHull: (hull: Hull, feet: unknown, dir: unknown, range: unknown): Hit | undefined =>
      wall(
        world("world.sweepHull").sweepHull(
          {
            radius: arg.number("sweepHull: hull.radius", hull.radius),
            height: arg.number("sweepHull: hull.height", hull.height),
          },
          arg.point("sweepHull: feet", feet),
          arg.point("sweepHull: dir", dir),
          arg.number("sweepHull: range", range),
        ),
      ),
    get hash(): number {
      return world("hash").hash;
    },
  };
}
