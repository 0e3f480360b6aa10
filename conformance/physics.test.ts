import { test } from "vitest";
import { checkPhysicsRun } from "./testing/physics.ts";
import { readVectors } from "./testing/vectors.ts";

test.runIf(process.env.SAMETICK_PHYSICS_FULL)(
  "200 bodies tumble for 10,000 steps as in Go",
  () => readVectors<Parameters<typeof checkPhysicsRun>[0]>("physics-full.json").forEach(checkPhysicsRun),
  600_000,
);
