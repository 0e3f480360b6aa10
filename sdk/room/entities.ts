// `ctx.entities`.

import { MAX_NAME, X } from "../field/field.ts";
import type { Vec3 } from "../sim/collide.ts";
import { ownValue } from "../value/classify.ts";
import { byteLength, compareText } from "../value/text.ts";
import * as arg from "./args.ts";
import { quoted, refuse, refuseLimit, shown, shownPoint } from "./refuse.ts";
import type { Stage } from "./stage.ts";
import { newFlight, Row } from "./table.ts";

/** A target that a path reached, or an entity near a point. */
export interface Hit {
  row: Row;
  dist: number;
}

export function nearestFirst(a: Hit, b: Hit): number {
  return a.dist - b.dist || compareText(a.row.id, b.row.id);
}

export function isFinitePoint({ x, y, z }: Vec3): boolean {
  return Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z);
}

export function checkId(call: string, id: string): void {
  if (id !== "" && !arg.isLonger(id, MAX_NAME)) return;
  refuse(`${call}: the id is ${byteLength(id)} bytes long; it must be from 1 to ${MAX_NAME}`);
}

export function checkSpace({ table, round }: Stage, call: string): void {
  if (table.count < round.config.maxEntities) return;
  refuseLimit(`${call}: the room already has ${table.count} entities; remove some, or raise config.maxEntities`);
}

/** The entity that an argument is, or is the id of. */
export function givenEntity({ table }: Stage, what: string, value: unknown): Row | undefined {
  return table.find(arg.id(what, value, arg.AN_ENTITY));
}

function kindOf(what: string, value: unknown): string {
  return value === undefined ? "" : arg.text(what, value, MAX_NAME);
}

export function entitiesOf(stage: Stage): object {
  const { table, handles, players } = stage;
  const draft = new Row(table.blank.numbers.length);
  const at = newFlight();
  return {
    spawn(fields: object): unknown {
      stage.within("entities.spawn");
      handles.layout.assign("spawn: the entity", draft.assign(table.blank), fields);
      const id = arg.text("spawn: the id", ownValue(fields, "id"), MAX_NAME);
      stage.checkWritable("spawn");
      checkId("spawn", id);
      if (table.find(id))
        refuse(`spawn: the id ${quoted(id)} is in use; remove that entity first, or choose another id`);
      checkSpace(stage, "spawn");
      return handles.hand(table.add(id, draft));
    },
    get(id: unknown): unknown {
      stage.within("entities.get");
      return id === undefined || id === null ? undefined : handles.hand(givenEntity(stage, "get: the id", id));
    },
    update(id: unknown, change: unknown): unknown {
      const row = givenEntity(stage.within("entities.update"), "update: the id", id);
      if (!row) throw new TypeError(`update: there is no entity ${quoted(arg.id("", id, arg.AN_ENTITY))}`);
      table.refile(row.assign(handles.layout.assign("update: the change", draft.assign(row), change)));
      table.strips.moved(row);
      return handles.hand(row);
    },
    remove(id: unknown): void {
      stage.within("entities.remove");
      if (id === undefined || id === null) return;
      const row = givenEntity(stage, "remove: the id", id);
      stage.checkWritable("remove");
      if (row) table.remove(row);
    },
    ownedBy(player: unknown): unknown {
      stage.within("entities.ownedBy");
      return handles.hand(table.ownedBy(arg.id("ownedBy: the player's id", player, arg.A_PLAYER)));
    },
    bodyOf(player: unknown): unknown {
      return handles.hand(stage.within("entities.bodyOf").bodyOf(players.given("bodyOf: the player", player)));
    },
    all(kind: unknown): unknown[] {
      stage.within("entities.all");
      const found: unknown[] = [];
      for (const row of table.list(kindOf("all: the kind", kind))) found.push(handles.hand(row));
      return found;
    },
    near(point: unknown, reach: unknown, kind: unknown): unknown[] {
      stage.within("entities.near");
      const centre = arg.point("near: the point", point);
      const radius = arg.number("near: the radius", reach);
      const wanted = kindOf("near: the kind", kind);
      if (!isFinitePoint(centre) || !(radius >= 0)) {
        refuse(
          `near: it needs a finite point and a radius of 0 or more, not ${shownPoint(centre)} and ${shown(radius)}`,
        );
      }
      const hits: Hit[] = [];
      // Rounding cannot bring one that is this far off along x within the radius.
      const beyond = radius * 1.001 + 1e-100;
      for (const row of table.around(wanted, centre.x, beyond, true)) {
        if (row.t0 === 0 && Math.abs((row.numbers[X] as number) - centre.x) > beyond) continue;
        row.flight(stage.secondsOf(row), at);
        const x = at.x - centre.x;
        const y = at.y - centre.y;
        const z = at.z - centre.z;
        const dist = Math.sqrt(x * x + y * y + z * z);
        if (dist <= radius) hits.push({ row, dist });
      }
      if (hits.length > 1) hits.sort(nearestFirst);
      return hits.map(({ row }) => handles.hand(row));
    },
  };
}
