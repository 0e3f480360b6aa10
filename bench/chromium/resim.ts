import type { Frame } from "../../sdk/room/frame.ts";
import { compile } from "../../sdk/room/game.ts";
import { Room } from "../../sdk/room/room.ts";

const PLAYERS = ["p1", "p2", "p3", "p4"];
const TICKS = 8;
/** Past the countdown, in which no drone moves. They also warm the engine up. */
const WARM_TICKS = 300;
/** Rollbacks that are timed together, since a page's clock is coarse. */
const BATCH = 20;
const BATCHES = 60;

function frameAt(seq: number, predicted: boolean): Frame {
  const turns = PLAYERS.map((player, i) => ({
    player,
    inputs: [{ seq, moveX: Math.sin(seq / 50 + i), moveY: Math.cos(seq / 70 - i) }],
  }));
  return { predicted, turns };
}

/** The median milliseconds of a restore and 8 ticks of a game, from states all through a match of four players. */
export function timeRollback(code: string): Record<string, number> {
  const game = compile(code);
  const [confirmed, predicted] = [new Room(game), new Room(game)];
  let events = 0;
  const batch = (): number => {
    for (let i = 0; i < BATCH; i++) {
      const outcome = confirmed.step(frameAt(confirmed.tick, false));
      if (outcome.faults[0]) throw new Error(`the game failed: ${outcome.faults[0].message}`);
    }
    const began = performance.now();
    for (let i = 0; i < BATCH; i++) {
      predicted.copyFrom(confirmed);
      for (let n = 0; n < TICKS; n++) events += predicted.step(frameAt(predicted.tick, true)).events.length;
    }
    return (performance.now() - began) / BATCH;
  };
  confirmed.step({ joins: PLAYERS.map((id) => ({ id })) });
  while (confirmed.tick < WARM_TICKS) batch();
  events = 0;
  const samples = Array.from({ length: BATCHES }, batch).sort((a, b) => a - b);
  if (events === 0) throw new Error("nothing happened in the ticks that were timed");
  return { rollbackMs: samples[BATCHES / 2] as number, entities: confirmed.entities().length };
}
