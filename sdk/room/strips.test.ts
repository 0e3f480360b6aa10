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

test("a hook that keeps asking is given one strip of the rows", () => {
  const [table, strips] = [new Table(16), new Strips()];
  for (let x = 0; x < 100; x++) table.add(`${x}`, table.blank).numbers[0] = x;
  const answers = Array.from({ length: 40 }, () => strips.around(table.list(), 50, 1)?.map(({ id }) => id));
  expect([answers[0], answers[39]]).toEqual([undefined, ["49", "50", "51"]]);
});
