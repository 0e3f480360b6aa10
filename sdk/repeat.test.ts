import { expect, test } from "vitest";
import { record } from "./testing/bots.ts";
import { Match } from "./testing/match.ts";

test("on a lossy link, a command that was lost goes again with the next input", async () => {
  const match = new Match({ network: { latency: 125 } });
  const seat = await match.join();
  const { session, page } = seat;
  await match.run(2000);
  const echoes = record<number>(session, "echo");
  const timeEcho = async (lost: boolean) => {
    const [from, heard] = [match.now, echoes.length];
    if (lost) page.cut(1);
    session.send("echo", heard);
    await match.until(2000, () => echoes.length > heard);
    return match.now - from;
  };
  const usual = await timeEcho(false);
  // Waiting to learn of the loss would add more than a round trip.
  expect((await timeEcho(true)) - usual).toBeLessThan(125);
  await match.run(1000);
  expect(echoes).toEqual([0, 1]);
});
