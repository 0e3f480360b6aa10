// The simulation's files, and what holds the SDK to each. None of this needs Node, so any engine can run it.

import { checkRefusedWorld, checkTrig, checkWorld } from "./collide.ts";
import { checkCrowd } from "./crowd.ts";
import { checkFixedRun } from "./fixed.ts";
import { checkCall, checkCalls, checkInput, checkTopdown, checkTopdownRun } from "./flat.ts";
import { checkParams, checkRun, checkScene, type Run, type Scene } from "./hulled.ts";
import { checkMoverRun } from "./movers.ts";
import { checkPhysicsRun } from "./physics.ts";
import { checkRelay } from "./relay.ts";
import { checkUnruly } from "./trace.ts";

export const CHECKS: Record<string, (vector: never) => void> = {
  "detmath.json": checkCall,
  "detmath-runs.json": checkCalls,
  "input.json": checkInput,
  "topdown.json": checkTopdown,
  "topdown-runs.json": checkTopdownRun,
  "fixed-runs.json": checkFixedRun,
  "module.json": checkUnruly,
  "crowd-runs.json": checkCrowd,
  "crowd-full.json": checkCrowd,
  "physics-runs.json": checkPhysicsRun,
  "mover-runs.json": checkMoverRun,
  "relay.json": checkRelay,
  "trig.json": checkTrig,
  "collide.json": checkWorld,
  "collide-refused.json": checkRefusedWorld,
  "params.json": checkParams,
  "firstperson.json": (scene: Scene) => checkScene("firstperson", scene),
  "firstperson-runs.json": (run: Run) => checkRun("firstperson", run),
  "vehicle.json": (scene: Scene) => checkScene("vehicle", scene),
  "vehicle-runs.json": (run: Run) => checkRun("vehicle", run),
};

/** Returns, for each file, how many of its cases held, or else the first error. */
export function checkAll(files: Record<string, never[]>): Record<string, number | string> {
  const outcomeOf = (file: string, cases: never[]): number | string => {
    try {
      return cases.map((vector) => CHECKS[file](vector)).length;
    } catch (error) {
      return String(error);
    }
  };
  return Object.fromEntries(Object.entries(files).map(([file, cases]) => [file, outcomeOf(file, cases)]));
}
