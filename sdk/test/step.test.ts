import { readFileSync } from "node:fs";
import { checkStep } from "sametick/test";
import { expect, test } from "vitest";
import type { Step } from "../index.ts";
import { type Course, DASH, stride } from "../testing/course.ts";
import { floatOf, wordOf } from "../wire/bytes.ts";

const vectors = JSON.parse(
  readFileSync(new URL("../../internal/sdkhost/testdata/stride.json", import.meta.url), "utf8"),
);

test("a true twin passes, and is given every input", () => {
  let calls = 0;
  checkStep(vectors, (...given: Parameters<Step<Course>>) => {
    calls++;
    stride(...given);
  });
  expect(calls).toBe(vectors.runs.flatMap((run) => run.steps).length);
});

const PLANTED: [string, Step<Course>, string][] = [
  [
    "one bit",
    (body, input, dt) => {
      stride(body, input, dt);
      if (input.buttons === DASH && input.count === 5) body.x = floatOf(wordOf(body.x) ^ 1);
    },
    'run "button 4, from a blank body", input 5: field "x" is',
  ],
  [
    "the sign of a zero",
    (body, input, dt) => {
      stride(body, input, dt);
      body.glow = -0;
    },
    `run "button 1, from a blank body", input 1: field "glow" is -0, and Go's is 0`,
  ],
  [
    "the number for the count",
    (body, input, dt) => stride(body, { ...input, count: input.seq }, dt),
    `run "button 4, from a blank body", input 1: field "dashAt" is 101, and Go's is 1`,
  ],
  ["an axis left out", (body, input, dt) => stride(body, { ...input, lean: 0 }, dt), 'field "x"'],
  [
    "what only a given body reaches",
    (body, input, dt) => stride(Object.assign(body, { hp: 0 }), input, dt),
    "from given body 1",
  ],
  [
    "a throw",
    (body, input, dt) => stride(input.count === 3 ? (undefined as never) : body, input, dt),
    "input 3: the step threw TypeError",
  ],
];

test.each(PLANTED)("a twin that differs by %s is caught where it first does", (_, twin, where) => {
  expect(() => checkStep(vectors, twin)).toThrow(where);
});

test.each([[undefined], ["stride.json"], [{ ...vectors, runs: [] }], [{ ...vectors, runs: [{ steps: [] }] }]])(
  "vectors that could fail no step are refused (%#)",
  (empty) => expect(() => checkStep(empty, stride)).toThrow("a file that roomtest.Vectors wrote"),
);
