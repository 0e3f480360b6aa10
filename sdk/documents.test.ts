import { expect, test } from "vitest";
import { record } from "./testing/bots.ts";
import { type Course, course } from "./testing/course.ts";
import { BAD } from "./testing/match.ts";

type Board = Course["shared"];

test.each([10, 2000])(
  "%i shared numbers and private data end as the server's when a quarter is lost",
  async (numbers) => {
    const match = course({}, { ...BAD, loss: 25 });
    const [ann, bob] = [(await match.join()).session, (await match.join()).session];
    const owners = new Set<string>();
    bob.on("$private", (purse) => owners.add((purse as Course["private"]).owner));
    expect([ann.shared, ann.private]).toEqual([{}, {}]);
    ann.send("share", numbers);
    ann.send("churn");
    await match.run(5000);
    const late = (await match.join()).session;
    expect((late.shared as Board).scores, "before any frame").toHaveLength(numbers);
    await match.run(3000);
    ann.send("churn");
    await match.run(5000);
    const server = await match.documents();
    expect((server.shared as Board).tick).toBeGreaterThan(240);
    for (const session of [ann, bob, late]) {
      expect(session.shared).toEqual(server.shared);
      expect(session.private).toEqual({ ...(server.private[session.id] as object), owner: session.id });
    }
    expect([...owners]).toEqual([bob.id]);
  },
);

test("a number that changes in each tick, in 50 KiB, costs tens of bytes", async () => {
  const cost = async (numbers: number) => {
    const match = course();
    const { session } = await match.join();
    session.send("share", numbers);
    session.send("churn");
    await match.run(6000);
    const before = session.telemetry.bytesDown;
    await match.run(1000);
    const churning = session.telemetry.bytesDown;
    if (numbers > 0) expect((session.shared as Board).tick).toBeGreaterThan(match.tick - 5);
    return { perTick: (churning - before) / 30, inAll: churning };
  };
  const [without, shared] = [await cost(0), await cost(13_500)];
  expect(shared.inAll - without.inAll).toBeGreaterThan(50 * 1024);
  // The board's tick and the purse change too.
  expect(shared.perTick - without.perTick).toBeLessThan(60);
});

test("each change is heard once with its new value, and data that is taken away reads as empty", async () => {
  const match = course();
  const { session } = await match.join();
  await match.run(200);
  const heard = record<Board>(session, "$shared");
  for (const numbers of [3, 1, 0]) {
    session.send("share", numbers);
    await match.run(500);
    expect(session.shared).toBe(heard.at(-1));
  }
  expect(heard.map((board) => board.scores?.length)).toEqual([3, 1, undefined]);
  expect(session.shared).toEqual({});
});

test("a reloaded page has the shared and private data before any frame", async () => {
  const match = course();
  const { session, page } = await match.join();
  session.send("share", 500);
  session.send("churn");
  await match.run(500);
  session.send("churn");
  await match.run(500);
  const again = (await page.reload().join()).session;
  const server = await match.documents();
  expect([again.id, again.shared, again.private]).toEqual([session.id, server.shared, server.private[session.id]]);
});
