// `sametick/movers`: fixed-point maths, character controllers and physics, with the same bits everywhere.

export { createMath, type FixedMath, type Vec2 } from "../sim/fixed.ts";
