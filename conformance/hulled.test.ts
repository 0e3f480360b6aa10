import { describe, expect, test } from "vitest";
import { bundle } from "../sdk/testing/bundle.ts";
import { checkParams, checkScene } from "./testing/hulled.ts";
import { readVectors } from "./testing/vectors.ts";

// Bundled, since the way that vitest links modules makes a step several times slower.
const program = bundle('import { checkRun } from "./conformance/testing/hulled.ts"; give(checkRun);', "iife");
const checkRun = await new Promise(new Function("give", program));

test.each(readVectors("params.json"))("$preset has Go's defaults and ranges", checkParams);

describe.each(["firstperson", "vehicle"])("%s", (name) => {
  const scenes = readVectors(`${name}.json`);
  const runs = readVectors(`${name}-runs.json`);

  test.each(scenes)("$name: $field is $want", (scene) => checkScene(name, scene));

  test.each(runs)("$steps steps from seed $seed give Go's checksum", (run) => checkRun(name, run));

  test("a changed vector is caught", () => {
    expect(() => checkScene(name, { ...scenes[0], want: 1 })).toThrow("want 1");
    expect(() => checkScene(name, { ...scenes[0], ticks: 121 })).toThrow(": x is");
    expect(() => checkRun(name, { ...runs[0], steps: 1 })).toThrow("checksum");
  });
});
