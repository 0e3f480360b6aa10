import type { Input } from "../sim/input.ts";

/** What is read of the browser's `Gamepad`. */
export interface Pad {
  readonly index: number;
  readonly connected: boolean;
  readonly axes: readonly number[];
  readonly buttons: readonly { readonly pressed: boolean }[];
}

/** How far from its centre a stick may rest. */
const DEAD_ZONE = 0.2;
const BUTTONS = 24;

/** Those that are connected. A page that may not use gamepads has none. */
export function connectedPads(): Pad[] {
  try {
    return navigator.getGamepads().filter((pad): pad is Gamepad => pad?.connected === true);
  } catch {
    return [];
  }
}

/** The left stick moves, with up as +y. The right one aims, and keeps its aim when let go. Button n is bit n. */
export function standardControls({ axes, buttons }: Pad, last: Input): Partial<Input> {
  const [x = 0, down = 0, aimX = 0, aimDown = 0] = axes;
  const tilt = Math.hypot(x, down);
  const scale = tilt > DEAD_ZONE ? Math.min(1, (tilt - DEAD_ZONE) / (1 - DEAD_ZONE)) / tilt : 0;
  return {
    moveX: x * scale,
    moveY: -down * scale,
    yaw: Math.hypot(aimX, aimDown) > DEAD_ZONE ? Math.atan2(-aimDown, aimX) : last.yaw,
    buttons: buttons.slice(0, BUTTONS).reduce((bits, { pressed }, n) => (pressed ? bits | (1 << n) : bits), 0),
  };
}
