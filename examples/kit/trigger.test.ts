import { expect, test } from "vitest";
import { Trigger } from "./trigger.ts";

const COOLDOWN = 10;

/** Holds a trigger down through frames that each send so many inputs, and returns the inputs that fired. */
function hold(frames: number[]) {
  const trigger = new Trigger(COOLDOWN);
  const fired = [];
  let predicted = 0;
  let inputs = 0;
  for (const sent of frames) {
    if (trigger.pull()) predicted++;
    if (trigger.advance(sent)) fired.push(inputs + 1);
    inputs += sent;
  }
  return { fired, predicted };
}

test("a held trigger fires one input later than the game would allow", () => {
  expect(hold(Array(30).fill(1))).toEqual({ fired: [1, 12, 23], predicted: 3 });
});

test("a shot is predicted once, however many frames pass before its input", () => {
  expect(hold([0, 0, 0, 1, 0, 0])).toEqual({ fired: [1], predicted: 1 });
});

test("slow frames never fire within the cooldown", () => {
  expect(hold(Array(7).fill(4)).fired).toEqual([1, 13, 25]);
});

test("the charge empties with a shot and is full when the next may fire", () => {
  const trigger = new Trigger(COOLDOWN);
  expect(trigger.charge).toBe(1);
  trigger.pull();
  trigger.advance(1);
  expect(trigger.charge).toBeLessThan(0.1);
  trigger.advance(COOLDOWN - 1);
  expect([trigger.charge < 1, trigger.pull()]).toEqual([true, false]);
  trigger.advance(1);
  expect([trigger.charge, trigger.pull()]).toEqual([1, true]);
});
