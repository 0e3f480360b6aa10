import { between, integer, onlyKnown } from "./check.ts";
import { checkStride } from "./stride.ts";
import { checkBounds, type DeterministicMovementBounds } from "./world.ts";

/** In whole world units, and units a frame. */
export interface DeterministicTopDownBody {
  x: number;
  y: number;
  vx: number;
  vy: number;
}

/** This frame's acceleration, in whole units. It is no fixed-point value. */
export interface DeterministicTopDownInput {
  dx: number;
  dy: number;
  /** Steering, which is added to `dx` and `dy`. */
  navDx?: number;
  navDy?: number;
}

export interface DeterministicTopDownOptions {
  /** How much of its velocity a body loses in a frame, from 0 to 100. The default is 30. */
  frictionPercent?: number;
}

export interface DeterministicTopDownResult {
  body: DeterministicTopDownBody;
  /** The bounds stopped it on an axis. */
  slid: boolean;
  navSteered: boolean;
}

const OPTIONS = ["frictionPercent"];

/** Advances a body seen from above by one frame: friction, acceleration, move. It changes no argument. */
export function stepDeterministicTopDownMover(
  body: Readonly<DeterministicTopDownBody>,
  input: Readonly<DeterministicTopDownInput>,
  bounds: Readonly<DeterministicMovementBounds>,
  options?: DeterministicTopDownOptions,
): DeterministicTopDownResult {
  const { navDx = 0, navDy = 0 } = input;
  const dx = integer("top-down input.dx", input.dx) + integer("top-down input.navDx", navDx);
  const dy = integer("top-down input.dy", input.dy) + integer("top-down input.navDy", navDy);
  checkBounds("top-down bounds", "X", bounds.minX, bounds.maxX, true);
  checkBounds("top-down bounds", "Y", bounds.minY, bounds.maxY, true);
  if (options) onlyKnown("top-down options", options, OPTIONS);
  const kept = 100 - between("top-down frictionPercent", options?.frictionPercent ?? 30, 0, 100);
  checkStride("dx", input.dx, bounds.maxX - bounds.minX, Infinity);
  checkStride("dy", input.dy, bounds.maxY - bounds.minY, Infinity);

  const vx = percent(integer("top-down body.vx", body.vx), kept) + dx;
  const vy = percent(integer("top-down body.vy", body.vy), kept) + dy;
  const toX = integer("top-down body.x", body.x) + vx;
  const toY = integer("top-down body.y", body.y) + vy;
  const x = Math.min(Math.max(toX, bounds.minX), bounds.maxX) + 0;
  const y = Math.min(Math.max(toY, bounds.minY), bounds.maxY) + 0;
  return {
    body: { x, y, vx: x === toX ? vx + 0 : 0, vy: y === toY ? vy + 0 : 0 },
    slid: x !== toX || y !== toY,
    navSteered: navDx !== 0 || navDy !== 0,
  };
}

/** Cuts toward zero, and is exact for any safe integer. */
function percent(value: number, kept: number): number {
  return Math.trunc(value / 100) * kept + Math.trunc(((value % 100) * kept) / 100);
}
