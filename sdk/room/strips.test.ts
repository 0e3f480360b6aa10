import { expect, test } from "vitest";
import { defineRoom } from "../module/index.ts";
import { Room } from "./room.ts";
import { Strips } from "./strips.ts";
import { Table } from "./table.ts";

test.each([1, 2, 3])("near finds what a measure of every entity does, while a hook changes them (seed %i)", (seed) => {
  let [serial, found] = [0, 0];
  const game = defineRoom({
    contract: 1,
    config: { maxEntities: 2000 },
    step({ entities, projectiles, random }) {
      const whole = (below: number) => Math.floor(random() * below);
      const spot = () => ({ x: whole(60) - 30, y: whole(6), z: 0 });
      const spawn = () => entities.spawn({ id: `e${serial++}`, kind: ["a", "b"][whole(2)], ...spot() });
      while (entities.all().length < 80) spawn();
      for (let i = 0; i < 500; i++) {
        const all = entities.all();
        const one = all[whole(all.length)];
        const changes = [
          spawn,
          () => entities.remove(one.id),
          () => Object.assign(one, { x: one.x + whole(3) - 1 }),
          () => Object.assign(one, spot()),
          () => entities.update(one.id, spot()),
          () => projectiles.launch({ id: `e${serial++}`, kind: "a", ...spot(), vx: 0, vy: 0, vz: 0 }),
        ];
        if (one.t0 === 0) changes[whole(60)]?.();
        const [at, radius, kind] = [spot(), whole(7), ["", "", "a"][whole(3)]];
        const want = entities
          .all(kind)
          .map(({ id, x, y }) => ({ id, square: (x - at.x) * (x - at.x) + (y - at.y) * (y - at.y) }))
          .filter(({ square }) => square <= radius * radius)
          .sort((a, b) => a.square - b.square || (a.id < b.id ? -1 : 1));
        expect(entities.near(at, radius, kind).map(({ id }) => id)).toEqual(want.map(({ id }) => id));
        found += want.length;
      }
    },
  });
  const room = new Room(game, { seed });
  for (let tick = 0; tick < 3; tick++) expect(room.step({}).faults).toEqual([]);
  expect(found).toBeGreaterThan(1500);
});

test.each([0, 1.5])("a sweep and a hitscan of radius %d find what an endless ray does within their range", (radius) => {
  let [serial, found] = [0, 0];
  const game = defineRoom({
    contract: 1,
    config: { tickHz: 10, preset: { name: "firstperson", params: { radius: 1.5, standHeight: 3, crouchHeight: 2 } } },
    step({ entities, projectiles, rewind, random, tick }) {
      const whole = (below: number) => Math.floor(random() * below);
      const spot = () => ({ x: whole(60) - 30, y: whole(12), z: whole(2) });
      while (entities.all("a").length < 60)
        entities.spawn({ id: `e${serial++}`, kind: ["a", "b"][whole(2)], ...spot() });
      for (let i = 0; i < 150; i++) {
        const one = entities.all("a")[whole(40)];
        if (whole(20) === 0 && one.t0 === 0) Object.assign(one, whole(2) ? spot() : { x: one.x + 1 });
        const targets = { radius, kinds: [[], ["a"], ["b", "shot"], [""]][whole(4)] };
        const endless = (from, dir, range) => rewind.hitscan(from, dir, targets).filter(({ dist }) => dist <= range);
        const [from, dir, range] = [spot(), { x: whole(9) - 4, y: whole(4) - 1.5, z: 0 }, whole(12)];
        const want = endless(from, dir, range);
        expect(rewind.hitscan(from, dir, { ...targets, range })).toEqual(want);
        found += want.length;

        const id = `shot${i}`;
        if (tick === 1) projectiles.launch({ id, kind: "shot", ...from, vx: dir.x * 10, vy: dir.y * 10, vz: 0 });
        if (tick === 1) continue;
        const [start, end] = [projectiles.at(id, tick - 1), projectiles.at(id)];
        const [x, y] = [end.x - start.x, end.y - start.y];
        const swept = endless(start, { x, y, z: 0 }, Math.sqrt(x * x + y * y)).filter((hit) => hit.id !== id);
        expect(projectiles.sweep(id, targets)).toEqual(swept);
        found += swept.length;
      }
    },
  });
  const room = new Room(game, { seed: 1 });
  for (let tick = 0; tick < 3; tick++) expect(room.step({}).faults).toEqual([]);
  expect(found).toBeGreaterThan(1000);
});

test("a strip has only the projectiles that were asked for", () => {
  const table = new Table(16);
  for (let x = 0; x < 100; x++) table.add(`${x}`, table.blank).numbers[0] = x;
  for (const kind of ["bolt", "bomb"]) Object.assign(table.add(kind, table.blank), { t0: 1, filedKind: kind });
  const around = (flying?: string) => table.strips.around(table.list(), 50, 0.5, flying)?.map(({ id }) => id);
  for (let i = 0; i < 40; i++) around();
  expect([around(), around("bomb"), around("")]).toEqual([["50"], ["bomb", "50"], ["bolt", "bomb", "50"]]);
});

test("a hook that keeps asking is given one strip of the rows", () => {
  const [table, strips] = [new Table(16), new Strips()];
  for (let x = 0; x < 100; x++) table.add(`${x}`, table.blank).numbers[0] = x;
  const answers = Array.from({ length: 40 }, () => strips.around(table.list(), 50, 1)?.map(({ id }) => id));
  expect([answers[0], answers[39]]).toEqual([undefined, ["49", "50", "51"]]);
});
