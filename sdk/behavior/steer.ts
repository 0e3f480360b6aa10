import type { Input } from "../sim/input.ts";

/** Sets a page's or a bot's input from a stick and the view's yaw. A preset takes its stick in the world's axes. */
export function steer(
  input: Pick<Input, "moveX" | "moveY" | "yaw">,
  right: number,
  forward: number,
  yaw: number,
): void {
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  const shrink = Math.max(1, Math.sqrt(right * right + forward * forward)); // or each axis would be cut on its own
  input.moveX = (forward * cos + right * sin) / shrink;
  input.moveY = (forward * sin - right * cos) / shrink;
  input.yaw = yaw;
}
