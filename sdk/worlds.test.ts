import { expect, test } from "vitest";
import type { Entity, Step, WorldSpec } from "./index.ts";
import { rest, wander } from "./testing/bots.ts";
import { BAD, Match, type Network } from "./testing/match.ts";
import { Page } from "./testing/page.ts";

const ground = (seed: number, boxes = 30) => ({ preset: "firstperson", eye: 40, seed, boxes });

/** Returns a match on foot, and its world as a page would hold it. */
async function open(options: object, network: Network = BAD) {
  const match = new Match({ network, options });
  const first = await match.join();
  const { boxes, ramps, hash } = first.session.world;
  return { match, first, hash, world: { boxes, ramps } as WorldSpec };
}

test("a page without a world gets the server's, and one with it gets none", async () => {
  const { match, first, world, hash } = await open(ground(2, 2000));
  const second = await match.join({ world });
  expect(first.session.world.boxes).toHaveLength(2006);
  expect(second.session.telemetry.bytesDown).toBeLessThan(first.session.telemetry.bytesDown / 20);
  for (const seat of [first, second]) {
    expect(seat.session.prediction).toEqual({ active: true, reason: undefined, world: hash, roomWorld: hash });
  }
});

test("a page in another world is drawn from the server, is told so once, and predicts once it has the room's", async () => {
  const { match, world, hash } = await open(ground(1), { latency: 100 });
  const seat = await match.join({ world: { ...world, ramps: [] } });
  const { session, page } = seat;
  await match.run(3000);
  expect(session.prediction).toMatchObject({ active: false, reason: "world_mismatch", roomWorld: hash });
  expect(session.prediction.world).not.toBe(hash);
  expect(page.logged).toEqual([[expect.stringContaining(`is not the room's (${hash})`)]]);
  const heightAfterJumping = async () => {
    const { z } = session.me() as Entity;
    session.input.buttons = 4;
    await match.run(100);
    session.input.buttons = 0;
    const risen = (session.me() as Entity).z - z;
    await match.run(2000);
    return risen;
  };
  expect(await heightAfterJumping()).toBe(0);
  expect(session.setWorld(world)).toBe(hash);
  expect(await heightAfterJumping()).toBeGreaterThan(15);
  expect([session.prediction.active, session.telemetry.corrections, page.logged.length]).toEqual([true, 0, 1]);
});

test("a bad world is refused by its first bad value, and changes nothing", async () => {
  const { match, first, hash } = await open(ground(1));
  const bad = { boxes: [[0, 0, 0, 1, 0.1, 1]] };
  const page = new Page(match);
  await expect(page.sdk.connect({ world: bad })).rejects.toThrow(page.sdk.WorldError);
  expect(page.posts).toEqual([]);
  expect(() => first.session.setWorld(bad)).toThrow(/boxes\[0\].*0\.1/);
  expect(first.session.prediction).toMatchObject({ active: true, world: hash });
});

test("a new round's world is there when $restart is heard, and is what a step is handed", async () => {
  const { match } = await open(ground(1));
  let handed = 0;
  const step: Step = (_body, _input, _dt, world) => {
    handed = world.boxes.length;
  };
  const seat = await match.join({ predict: { step } });
  const { session } = seat;
  const heard: number[] = [];
  session.on("$restart", () => heard.push(session.world.boxes.length));
  session.send("restart", ground(2, 3000));
  await match.until(2000, () => session.prediction.reason === "world_loading");
  session.send("restart", ground(3, 50));
  await match.until(20_000, () => heard.length === 2);
  expect(heard[1]).toBe(56);
  await match.run(1000);
  const { corrections } = session.telemetry;
  wander(seat);
  await match.run(5000);
  await rest(seat);
  expect([handed, session.telemetry.corrections, seat.page.logged]).toEqual([56, corrections, []]);
});
