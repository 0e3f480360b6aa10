import { describe, expect, test } from "vitest";
import { Stream } from "../../../conformance/testing/stream.ts";
import { stepDeterministicKcc3D as step } from "../../movers/index.ts";
import { AT_REST, FLAT, playScenes } from "./testing/scenes.ts";

const START = { ...AT_REST, z: 0, vz: 0 };
const IDLE = { moveX: 0, moveZ: 0 };

describe("scenes in 3D", () =>
  playScenes("3d", START, (body, input, world, frame, options) => step(body, input, world, { frame, ...options })));

test("a processor retunes gravity", () => {
  const processors = [{ id: "gravity", order: 0, process: (body) => ({ ...body, vy: body.vy - 0.035 + 1 }) }];
  const jump = { impulse: 0.35, liftOff: 0.035, coyoteFrames: 6, bufferFrames: 6 };
  const { wallSlideSide: _, ...start } = START;
  let body = start;
  for (const [frame, want] of [0, 0.315, 0.595, 0.84, 1.05, 1.225, 1.365, 1.47, 1.54, 1.575].entries()) {
    body = step(
      body,
      { ...IDLE, jumpPressed: frame === 0 },
      { ...FLAT, minY: -Infinity },
      { frame, processors, jump },
    ).body;
    expect(body.y).toBeCloseTo(want, 12);
  }
});

test("shuffled impulses and processors change no bit", () => {
  const digit = (id, order, d) => ({ id, order, process: (body) => ({ ...body, vz: body.vz * 10 + d }) });
  // In order of id the first two cancel. In any other order they swallow what comes between.
  const impulses = [
    ["a", 1e17, 0.1],
    ["b", -1e17, 0.2],
    ["c", 0.5, 0.3],
    ["c", 0.25, 1.7],
  ].map(([id, vx, vy]) => ({ id, vx, vy, vz: 0 }));
  const digits = [digit("z", -1, 1), digit("\uff00", 0, 2), digit("\u{10000}", 0, 3)];
  const stream = new Stream(1);
  const shuffled = (list) =>
    Object.freeze(
      list
        .map((item) => [stream.word(), item])
        .sort((a, b) => a[0] - b[0])
        .map(([, item]) => item),
    );
  const run = () =>
    step(
      START,
      IDLE,
      { ...FLAT, maxZ: 1000 },
      { frame: 0, externalImpulses: shuffled(impulses), processors: shuffled(digits) },
    );
  const first = run();
  expect(first.body).toMatchObject({ x: 0.75, z: 123 });
  for (let i = 0; i < 100; i++) expect(run()).toEqual(first);
});

const NAN = Number.NaN;

test.each([
  ["jump.impulse", { options: { jump: { impulse: NAN } } }],
  ["jump.liftOff", { options: { jump: { liftOff: Infinity } } }],
  ["input.moveZ", { input: { moveZ: NAN } }],
  ["body.z", { body: { z: undefined } }],
  ["world.maxZ", { world: { maxZ: NAN } }],
  ["externalImpulses[0].vy", { options: { externalImpulses: [{ id: "a", vx: 0, vy: NAN, vz: 0 }] } }],
])("%s must be finite", (name, { body, input, world, options }) => {
  const call = () =>
    step({ ...START, ...body }, { ...IDLE, ...input }, { ...FLAT, ...world }, { frame: 0, ...options });
  expect(call).toThrow(new RangeError(`KCC ${name} must be a finite number`));
});

test("the options are checked by name", () => {
  expect(() => step(START, IDLE, FLAT, {})).toThrow("KCC frame must be an integer, got undefined");
  expect(() => step(START, IDLE, FLAT, { frame: 0, physic: 1 })).toThrow('did you mean "physics"?');
  expect(() => step(START, IDLE, FLAT, { frame: 0, jump: { coyoteFrames: 1.5 } })).toThrow("an integer >= 0, got 1.5");
  expect(() => step(START, IDLE, FLAT, { frame: 0, processors: [{ id: "p", order: 0, process() {} }] })).toThrow(
    'processor "p" must return a body',
  );
});
