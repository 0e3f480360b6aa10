import {
  type DeterministicMovementCrowdResult,
  runDeterministicMovementCrowdSimulation,
} from "../../sdk/movers/index.ts";
import { same } from "./bits.ts";

export function checkCrowd(run: DeterministicMovementCrowdResult & { seed: number; restoreFrame: number }): void {
  const result = runDeterministicMovementCrowdSimulation(run.players, run.frames, run.seed, run.restoreFrame);
  for (const [name, value] of Object.entries(result)) same(`the crowd's ${name}`, value, run[name as keyof typeof run]);
}
