import { expect, test } from "vitest";
import { beamLength } from "./rules.ts";

const from = { x: 1, y: 2 };
const UP = Math.PI / 2;

test("a beam stops at the skin of the nearest body in its way", () => {
  const bodies = [9, 7, 12].map((y) => ({ x: 1, y }));
  expect(beamLength(from, UP, bodies)).toBeCloseTo(4.4);
});

test("a beam passes bodies beside and behind it, and ends at its range", () => {
  expect(beamLength(from, UP, [{ x: 1.7, y: 7 }])).toBe(30);
  expect(beamLength(from, UP, [{ x: 1, y: -3 }])).toBe(30);
});

test("a beam that starts inside a body has no length", () => {
  expect(beamLength(from, UP, [{ x: 1, y: 1.8 }])).toBe(0);
});
