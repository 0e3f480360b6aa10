import { expect, test } from "vitest";
import { detmath } from "../sdk/sim/index.ts";
import { expectSameBits } from "./testing/engine.ts";
import { readVectors } from "./testing/vectors.ts";

test(
  "Node gives the simulation's vectors",
  () => expectSameBits((script) => new Promise(new Function("print", script))),
  240_000,
);

test.each(["detmath.json", "detmath-runs.json"])("%s has every function", (file) => {
  const names = readVectors<{ function: string }>(file).map((vector) => vector.function);
  expect(new Set(names)).toEqual(new Set(Object.keys(detmath)));
});
