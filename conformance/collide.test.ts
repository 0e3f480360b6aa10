import { expect, test } from "vitest";
import { checkRefusedWorld, checkTrig, checkWorld } from "./testing/collide.ts";
import { readVectors } from "./testing/vectors.ts";

test("psin and pcos give the vectors", () => readVectors("trig.json").forEach(checkTrig));

test.each(readVectors("collide.json"))("world %# gives Go's hash and checksums", checkWorld);

test("bad worlds are refused in Go's words", () => readVectors("collide-refused.json").forEach(checkRefusedWorld));

test("a changed vector is caught", () => {
  const [, , vector] = readVectors("collide.json");
  expect(() => checkWorld({ ...vector, queries: 1 })).toThrow("the checksums");
  expect(() => checkTrig({ ...readVectors("trig.json")[0], psin: "8000000000000000" })).toThrow("is 0, want -0");
  expect(() => checkRefusedWorld({ world: {}, message: "" })).toThrow("accepted");
});
