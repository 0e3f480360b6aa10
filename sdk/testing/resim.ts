import { compile } from "../room/game.ts";
import { Room } from "../room/room.ts";

const PLAYERS = ["p1", "p2", "p3", "p4"];
/** Frames that are timed together, since a page's clock is coarse. */
const BATCH = 20;
const BATCHES = 60;

/** The median milliseconds that a client's frame spends on a rollback, and on its confirmed tick and hash. */
export function measure(code: string, ticks: number) {
  const game = compile(code);
  const [confirmed, predicted] = [0, 1].map(() => new Room(game));
  const frameAt = (seq: number, guessed: boolean) => ({
    predicted: guessed,
    turns: PLAYERS.map((player, i) => ({
      player,
      inputs: [{ seq, moveX: Math.sin(seq / 50 + i), moveY: Math.cos(seq / 70 - i) }],
    })),
  });
  const timed = (work: () => void) => {
    const began = performance.now();
    for (let i = 0; i < BATCH; i++) work();
    return (performance.now() - began) / BATCH;
  };
  confirmed.step({ joins: PLAYERS.map((id) => ({ id })) });
  const samples = Array.from({ length: BATCHES }, () => [
    timed(() => {
      predicted.copyFrom(confirmed);
      for (let i = 0; i < ticks; i++) predicted.step(frameAt(predicted.tick, true));
    }),
    timed(() => {
      if (confirmed.step(frameAt(confirmed.tick, false)).faults.length > 0) throw new Error("the game failed");
      confirmed.hash();
    }),
  ]);
  const [rollback, confirm] = [0, 1].map((i) => samples.map((sample) => sample[i]).sort((a, b) => a - b)[BATCHES / 2]);
  return { rollback, confirm, entities: confirmed.entities().length };
}
