// The trials of internal/spatial's test, whose answers Go has held to brute force.

import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import runs from "../../internal/spatial/testdata/runs.json";
import { castRays, nearestMany } from "./spatial.ts";

function answers(seed: number) {
  let dice = seed;
  const below = (n: number) => {
    dice = (Math.imul(dice, 1664525) + 1013904223) >>> 0;
    return (dice >>> 8) % n;
  };
  const points = (count: number) =>
    Float32Array.from({ length: 3 * count }, () => {
      const anywhere = (below(20001) - 10000) / 997;
      const n = seed % 2 === 0 ? below(9) - 4 : anywhere;
      return [NaN, Infinity, -Infinity][below(150)] ?? n;
    });
  const [questions, items] = [below(40), below(120)];
  const [from, to, directions] = [points(questions), points(items), points(questions)];
  const reach = [0, 1, 3, 7.5, Infinity][below(5)];
  const shapes = Array.from({ length: items }, () => {
    const [sort, offset, wide] = [below(2), below(3) / 2, below(5) / 4];
    return [sort, 0, offset, -offset, wide, wide + (1 - sort) / 2, wide + below(3) / 2];
  });
  const hits = Int32Array.from({ length: questions }, () => below(items + 1) - 1);
  const [nearest, distances] = [new Int32Array(questions), new Float64Array(questions)];
  nearestMany(from, to, reach, nearest);
  castRays(to, Float64Array.from(shapes.flat()), from, directions, reach, hits, distances);
  return [nearest, hits, distances];
}

test("nearest points and rays give Go's bits", () => {
  const sum = createHash("sha256");
  for (let seed = 0; seed < runs.seeds; seed++) for (const answer of answers(seed)) sum.update(answer);
  expect(sum.digest("hex")).toBe(runs.sha256);
});
