// `sametick/movers`: fixed-point maths, character controllers and physics, with the same bits everywhere.

export { createMath, type FixedMath, type Vec2 } from "../sim/fixed.ts";
export {
  type DeterministicFpsAimState,
  type DeterministicFpsInput,
  type DeterministicFpsOptions,
  stepDeterministicFpsAim,
} from "../sim/kcc/aim.ts";
export { stepDeterministicKcc3D } from "../sim/kcc/character.ts";
export { type DeterministicMovementCrowdResult, runDeterministicMovementCrowdSimulation } from "../sim/kcc/crowd.ts";
export type { DeterministicKccEvent, DeterministicKccEvent3D } from "../sim/kcc/events.ts";
export type {
  DeterministicKccBody3D,
  DeterministicKccImpulse,
  DeterministicKccInput3D,
  DeterministicKccOptions3D,
  DeterministicKccProcessor,
  DeterministicKccPush,
  DeterministicKccStepResult3D,
  DeterministicKccWorld3D,
} from "../sim/kcc/options.ts";
export {
  type DeterministicKccBody,
  type DeterministicKccInput,
  type DeterministicKccStepResult,
  stepDeterministicKcc2D,
} from "../sim/kcc/platformer.ts";
export {
  type DeterministicTopDownBody,
  type DeterministicTopDownInput,
  type DeterministicTopDownOptions,
  type DeterministicTopDownResult,
  stepDeterministicTopDownMover,
} from "../sim/kcc/topdown.ts";
export type { DeterministicKccJump, DeterministicKccOptions } from "../sim/kcc/tuning.ts";
export {
  type DeterministicMovementBounds,
  type DeterministicMovementStep,
  type DeterministicMovementWorld,
  type DeterministicMovingPlatform,
  type DeterministicOneWayPlatform,
  type DeterministicSlope,
  movingPlatformAt,
} from "../sim/kcc/world.ts";
export type * from "../sim/physics/types.ts";
export { type PhysicsWorld, PhysicsWorld2D, PhysicsWorld3D } from "../sim/physics/world.ts";
