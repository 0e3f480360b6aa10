import { cleanInput, type Input } from "./input.ts";
import type { Preset } from "./settled.ts";
import { pcos, psin } from "./trig.ts";

/** The input with its stick turned by its yaw: `moveX`, which meant forward, and `moveY`, left, in the world's axes. */
export function turnInput(given: Partial<Input>): Input {
  const input = cleanInput(given);
  const { moveX: x, moveY: y, yaw } = input;
  const sin = psin(yaw);
  const cos = pcos(yaw);
  const shrink = Math.max(1, Math.sqrt(x * x + y * y)); // or each axis would be held to ±1 on its own
  input.moveX = (x * cos - y * sin) / shrink;
  input.moveY = (x * sin + y * cos) / shrink;
  return cleanInput(input);
}

/** A preset whose stick is relative to the view. */
export function turned(preset: Preset): Preset {
  return {
    ...preset,
    step: (body, input, dt) => preset.step(body, turnInput(input), dt),
    in: (world) => turned(preset.in(world)),
  };
}
