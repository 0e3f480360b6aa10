import { between, integer } from "./check.ts";
import { fold } from "./hash.ts";
import { type DeterministicKccBody, type DeterministicKccInput, stepDeterministicKcc2D } from "./platformer.ts";
import type { DeterministicMovementWorld } from "./world.ts";

export interface DeterministicMovementCrowdResult {
  /** Of every body on every frame. An unsigned 32-bit integer. */
  checksum: number;
  players: number;
  frames: number;
  /** Every fourth slot, from the first. Their inputs come from the seed alone, as if from a network. */
  humanInputSlots: number;
  /** The others, whose inputs also depend on their bodies. */
  botInputSlots: number;
  /** The steps after the restore in which repeating a human's last input would have given another body. */
  predictionCorrections: number;
  /** Restored at `restoreFrame` and run again in reverse order, the crowd gave the same checksum. */
  rollbackEquivalent: boolean;
}

const WORLD: DeterministicMovementWorld = {
  minX: 0,
  maxX: 240,
  minY: 0,
  maxY: 120,
  walls: [120],
  slopes: [
    { id: "up", minX: 20, maxX: 50, baseY: 0, risePerUnit: 0.5 },
    { id: "down", minX: 50, maxX: 65, baseY: 15, risePerUnit: -1 },
  ],
  steps: [{ id: "kerb", x: 140, height: 2 }],
  movingPlatforms: [
    { id: "ferry", minX: 130, maxX: 160, y: 30, dxPerFrame: 1, travelFrames: 60 },
    { id: "lift", minX: 80, maxX: 105, y: 0, dyPerFrame: 1, travelFrames: 50, waitFrames: 10 },
  ],
  oneWayPlatforms: [{ id: "shelf", minX: 190, maxX: 230, y: 20 }],
};

interface Slot {
  body: DeterministicKccBody;
  hash: number;
}

/**
 * A fixture that checks determinism. It runs a crowd of 2D controllers in a world of its own, then restores them to
 * the start of `restoreFrame`, by default the middle one, and runs them again.
 */
export function runDeterministicMovementCrowdSimulation(
  players: number,
  frames: number,
  seed: number,
  restoreFrame: number = frames >> 1,
): DeterministicMovementCrowdResult {
  between("crowd players", players, 0, 100_000);
  between("crowd frames", frames, 0, 1_000_000);
  integer("crowd seed", seed);
  between("crowd restoreFrame", restoreFrame, 0, frames);
  const keys = Array.from({ length: players }, (_, slot) => fold(fold(1, seed), slot));
  const crowd = keys.map((key): Slot => {
    const x = (key >>> 0) % 240;
    const body = { x, y: 40, vx: 0, vy: 0, grounded: false, coyoteFrames: 0, jumpBufferFrames: 0 };
    return { body: { ...body, wallSlideSide: 0 }, hash: 0 };
  });
  let predictionCorrections = 0;
  const run = (slots: Slot[], from: number, to: number, again: boolean): void => {
    for (let frame = from; frame < to; frame++) {
      for (let i = 0; i < players; i++) {
        const index = again ? players - 1 - i : i;
        const slot = slots[index] as Slot;
        const key = keys[index] as number;
        const before = slot.body;
        const human = index % 4 === 0;
        const input = human ? humanInput(key, frame) : botInput(key, frame, before);
        slot.body = stepDeterministicKcc2D(before, input, WORLD, frame).body;
        slot.hash = foldBody(slot.hash, slot.body);
        if (!again || !human || frame % HELD_FRAMES !== 0) continue;
        const guessed = stepDeterministicKcc2D(before, humanInput(key, frame - HELD_FRAMES), WORLD, frame).body;
        if (foldBody(0, guessed) !== foldBody(0, slot.body)) predictionCorrections++;
      }
    }
  };
  run(crowd, 0, restoreFrame, false);
  const restored: Slot[] = JSON.parse(JSON.stringify(crowd));
  run(crowd, restoreFrame, frames, false);
  run(restored, restoreFrame, frames, true);

  const checksumOf = (slots: Slot[]): number => slots.reduce((hash, slot) => fold(hash, slot.hash), 0) >>> 0;
  const checksum = checksumOf(crowd);
  const humanInputSlots = Math.ceil(players / 4);
  return {
    checksum,
    players,
    frames,
    humanInputSlots,
    botInputSlots: players - humanInputSlots,
    predictionCorrections,
    rollbackEquivalent: checksumOf(restored) === checksum,
  };
}

/** A human keeps an input for so many frames. */
const HELD_FRAMES = 8;

function humanInput(key: number, frame: number): DeterministicKccInput {
  const word = fold(key, Math.floor(frame / HELD_FRAMES)) >>> 0;
  return { moveX: (word % 7) - 3, jumpPressed: (word >>> 8) % 4 === 0, dropPressed: (word >>> 16) % 4 === 0 };
}

/** A bot keeps its speed until something stops it. */
function botInput(key: number, frame: number, body: DeterministicKccBody): DeterministicKccInput {
  const word = fold(key, frame) >>> 0;
  return { moveX: body.vx || (word % 7) - 3, jumpPressed: (word >>> 8) % 32 === 0, dropPressed: false };
}

function foldBody(hash: number, body: DeterministicKccBody): number {
  const feel = (body.coyoteFrames << 8) | (body.jumpBufferFrames << 4) | ((body.wallSlideSide + 1) << 2);
  const flags = feel | (body.grounded ? 2 : 0) | (body.platformId ? 1 : 0);
  return fold(fold(hash, (body.x << 16) | body.y), (body.vy << 20) | ((body.vx & 15) << 16) | flags);
}
