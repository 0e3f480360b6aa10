import { expect, test } from "vitest";
import { beamLength } from "./rules.ts";

const rules = { EDGE: 20, RADIUS: 0.6, FULL_HP: 100, RIFLE_RANGE: 30 };
const from = { x: 1, y: 2 };
const UP = Math.PI / 2;

test("a beam stops at the skin of the nearest body in its way", () => {
  const bodies = [9, 7, 12].map((y) => ({ x: 1, y }));
  expect(beamLength(rules, from, UP, bodies)).toBeCloseTo(4.4);
});

test("a beam passes bodies beside and behind it, and ends at its range", () => {
  expect(beamLength(rules, from, UP, [{ x: 1.7, y: 7 }])).toBe(30);
  expect(beamLength(rules, from, UP, [{ x: 1, y: -3 }])).toBe(30);
});

test("a beam that starts inside a body has no length", () => {
  expect(beamLength(rules, from, UP, [{ x: 1, y: 1.8 }])).toBe(0);
});
