import { expect, test } from "vitest";
import { detmath } from "../sdk/sim/index.ts";
import { Checksum, Stream } from "./testing/stream.ts";
import { fromBits, readVectors } from "./testing/vectors.ts";

type Name = keyof typeof detmath;
const functions: Record<Name, (...values: number[]) => number> = detmath;

const vectors = readVectors<{ function: Name; arguments: string[]; result: string }>("detmath.json");
const runs = readVectors<{ function: Name; arity: number; seed: number; calls: number; checksum: string }>(
  "detmath-runs.json",
);

const LIMITS = [1e-9, 1, 1, 4, 30, 800, 4e6];

function drawArgument(stream: Stream): number {
  const limit = LIMITS[stream.word() % 8];
  return limit === undefined ? stream.anyF64() : stream.within(limit);
}

test("every function has vectors and a run", () => {
  const names = new Set(Object.keys(detmath));
  expect(new Set(vectors.map((vector) => vector.function))).toEqual(names);
  expect(new Set(runs.map((run) => run.function))).toEqual(names);
});

test("detmath gives the vectors", () => {
  for (const vector of vectors) {
    const values = vector.arguments.map(fromBits);
    expect(functions[vector.function](...values), `${vector.function}(${values})`).toBe(fromBits(vector.result));
  }
});

test.each(runs)("$calls calls of $function with arity $arity give Go's checksum", (run) => {
  const stream = new Stream(run.seed);
  const checksum = new Checksum();
  const call = functions[run.function];
  for (let i = 0; i < run.calls; i++) {
    checksum.addF64(call(...Array.from({ length: run.arity }, () => drawArgument(stream))));
  }
  expect(checksum.toString()).toBe(run.checksum);
});
