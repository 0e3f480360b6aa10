import { expect, test } from "vitest";
import { find } from "./testing/bots.ts";
import { Match } from "./testing/match.ts";

test("a command's shot whose verdict is late is drawn no more, and is counted only by that verdict", async () => {
  const match = new Match();
  const { session, page } = await match.join();
  await match.run(1000);
  page.cut(1000);
  // The game launches nothing for an echo.
  const [id] = session.send("echo", 0, { projectiles: [{ kind: "bolt", vx: 1 }] });
  await match.run(100);
  expect(find(session, id)).toBeDefined();
  await match.run(800);
  expect([find(session, id), session.telemetry.projectilesRejected]).toEqual([undefined, 0]);
  await match.run(2000);
  expect(session.telemetry).toMatchObject({ projectilesRejected: 1, projectilesConfirmed: 0 });
});
