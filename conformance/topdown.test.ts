import { expect, test } from "vitest";
import { type Input, stepTopdown } from "../sdk/sim/index.ts";
import { Checksum, drawInput, Stream } from "./testing/stream.ts";
import { fieldsFromBits, fromBits, readVectors } from "./testing/vectors.ts";

type ParamsBits = Record<"speed" | "arena", string>;
type BodyBits = Record<"x" | "y" | "vx" | "vy" | "yaw" | "cap", string>;

interface Vector {
  name: string;
  params: ParamsBits;
  before: BodyBits;
  input: Record<keyof Input, string | number>;
  dt: string;
  after: BodyBits;
}

test("topdown gives the vectors", () => {
  for (const [i, vector] of readVectors<Vector>("topdown.json").entries()) {
    const body = fieldsFromBits(vector.before);
    stepTopdown(body, fieldsFromBits(vector.input), fieldsFromBits(vector.params), fromBits(vector.dt));
    expect(body, `line ${i + 2}, ${vector.name}`).toEqual(fieldsFromBits(vector.after));
  }
});

test.each(readVectors<{ params: ParamsBits; seed: number; steps: number; checksum: string }>("topdown-runs.json"))(
  "$steps steps from seed $seed give Go's checksum",
  (run) => {
    const stream = new Stream(run.seed);
    const checksum = new Checksum();
    const params = fieldsFromBits(run.params);
    const body = { x: 0, y: 0, vx: 0, vy: 0, yaw: 0, cap: 0 };
    for (let i = 0; i < run.steps; i++) {
      body.cap = 2 + stream.within(2.5);
      stepTopdown(body, drawInput(stream), params, 0.055 + stream.within(0.06));
      for (const x of [body.x, body.y, body.vx, body.vy, body.yaw]) checksum.addF32(x);
    }
    expect(checksum.toString()).toBe(run.checksum);
  },
);
