import { expect, test } from "vitest";
import type { Session } from "./index.ts";
import { Page } from "./testing/page.ts";
import { lag, Ring, type Witness } from "./testing/ring.ts";

const DRONES = "examples/drones/room.ts";

const xOf = (session: Session, id: string) => session.entities().find((entity) => entity.id === id)?.x as number;
const ticksOf = ({ spy }: Witness) => spy.steps.map(([tick]) => tick);
const after = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => from + 1 + i);

test.each([100, 250])(
  "at %i ms, drones' clients agree with the server on every tick, through a late join, a leave, a spectator and a restart",
  async (roundTrip) => {
    const options = { drones: 8, seconds: 3 };
    const ring = new Ring({ module: DRONES, options, network: lag(roundTrip), seed: roundTrip });
    const all = [await ring.play({ name: "Ann" }), await ring.play({ name: "Bob" }), await ring.play({ name: "Cy" })];
    const [ann, bob] = all;
    const dataOf = ({ session }: Witness) => (session.confirmed.shared as { data: { phase: string } }).data;
    await ring.until(5000, () => dataOf(ann).phase === "play");
    await ring.run(500);

    const late = await ring.play({ name: "Di" });
    const { tick, shared } = late.session.confirmed;
    expect(late.session.shared).toEqual(shared);
    expect(JSON.stringify(shared)).toMatch(/Wreck the most drones/);
    for (const name of ["Ann", "Bob", "Cy"]) expect(JSON.stringify(shared)).toContain(name);
    expect(tick).toBeGreaterThan(200);
    const spectator = await ring.watch({ spectate: true });
    spectator.page.framePeriod = late.page.framePeriod;
    all.push(late, spectator);
    expect(spectator.session.players.map(({ name }) => name)).toEqual(["Ann", "Bob", "Cy", "Di"]);
    expect(spectator.session.prediction.reason).toBe("spectator");

    await ring.settle(bob.session.leave());
    await ring.until(5000, () => dataOf(ann).phase === "results");
    ann.session.send("rematch");
    await ring.until(2000, () => dataOf(spectator).phase === "countdown");
    await ring.run(500);
    expect(spectator.session.players.map(({ name }) => name)).toEqual(["Ann", "Cy", "Di"]);
    await ring.settle(Promise.all(all.map(({ session }) => session.leave())));
    await ring.run(50);

    for (const witness of all) {
      ring.expectInStep(witness);
      ring.expectHeardAll(witness);
      expect(ticksOf(witness)).toEqual(after(witness.from, witness.session.confirmed.tick));
      expect(witness.session.telemetry).toMatchObject({ snapshots: 1, mismatches: 0, badPackets: 0 });
      expect(witness.session.telemetry.rollbacks).toBeGreaterThan(10);
      expect(witness.page.logged).toEqual([]);
    }
    expect(ann.heard.confirmed.map(({ type }) => type)).toContain("$restart");
    expect(ring.badPackets).toBe(0);
  },
);

test("on a bad network no effect plays twice, wrong guesses are undone, and the last tick's events come before the close", async () => {
  const ring = new Ring({ network: { latency: 100, jitter: 30, loss: 10, duplicate: 5, reorder: 10 } });
  const all = [await ring.play(), await ring.play(), await ring.play()];
  const order: string[] = [];
  all[0].session.on("told", (name) => order.push(`${name}`));
  all[0].session.on("$status", ({ code }) => order.push(code));
  for (let i = 0; i < 20; i++) {
    all[0].session.send("say", i);
    await ring.run(150);
  }
  ring.messages.push("restart");
  await ring.run(1500);
  await ring.close(...all);
  for (const witness of all) {
    ring.expectInStep(witness);
    ring.expectHeardAll(witness);
    expect(witness.heard.undone.length).toBeGreaterThan(0);
    expect(witness.heard.confirmed.filter(({ type }) => type === "said").map(({ data }) => data)).toEqual(
      after(-1, 19),
    );
  }
  expect(order).toEqual(["restart", "close", "closing"]);
});

test("a confirmedOnly behaviour sees each tick once, and is never guessed at", async () => {
  const ring = new Ring({ module: "sdk/testing/ledger.ts", network: lag(250) });
  const ann = await ring.play();
  const { session } = ann;
  const counted: boolean[] = [];
  ann.after.push(() =>
    counted.push((session.shared as { data: { ticks: number } }).data.ticks === session.confirmed.tick),
  );
  await ring.run(2000);
  expect(session.tick - session.confirmed.tick).toBeGreaterThan(10);
  expect(new Set(counted)).toEqual(new Set([true]));
  const ticks = ann.heard.confirmed.map(({ tick }) => tick).filter((tick) => tick > ann.from);
  expect(ticks.length).toBeGreaterThan(100);
  expect(ticks).toEqual(after(ann.from, ticks.at(-1) as number));
  expect({ played: ann.heard.played.length, undone: ann.heard.undone }).toEqual({
    played: ann.heard.confirmed.length,
    undone: [],
  });
});

test.each([0, 6])("own inputs, commands and shots show at once, or after an input delay of %i", async (inputDelay) => {
  const ring = new Ring({ network: { latency: 100 }, options: { inputDelay } });
  const ann = await ring.watch();
  const { session, heard } = ann;
  await ring.run(4000);
  const began = session.tick;
  const shot = session.predictProjectile({ kind: "bolt" });
  const [lob] = session.send("lob", null, { projectiles: [{ kind: "bolt" }] });
  Object.assign(session.input, { moveX: 1, buttons: 2 });
  session.send("say", "hi");
  await ring.until(1000, () => heard.played.length > 0);
  session.input.buttons = 0;
  expect(session.tick - began).toBe(inputDelay + 1);
  expect(heard.confirmed).toEqual([]);
  expect(session.entities().map(({ id }) => id)).toEqual(expect.arrayContaining([shot, lob]));
  expect(session.confirmed.entities().map(({ id }) => id)).toEqual(["post", session.id]);
  expect(session.telemetry.ticksAhead).toBeLessThanOrEqual(16 - inputDelay);
  await ring.run(1000);
  expect(session.confirmed.entities().map(({ id }) => id)).toEqual(expect.arrayContaining([shot, lob]));
  expect(heard).toMatchObject({ played: [heard.confirmed[0].id], undone: [], confirmed: [{ data: "hi" }] });
  expect(session.me()?.x).toBeGreaterThan(4);
  expect(session.telemetry.corrections).toBe(0);
});

test.each([30, 144])("at %i frames a second, what a rollback moved is smoothed, and a jump is not", async (hz) => {
  const ring = new Ring({ network: { latency: 75 } });
  const [ann, bob] = [await ring.watch(), await ring.watch({ predict: false })];
  ann.page.framePeriod = 1000 / hz;
  await ring.run(1000);
  let steps: number[] = [];
  let last = 0;
  ann.after.push(() => {
    steps.push(Math.abs(xOf(ann.session, bob.session.id) - last));
    last = xOf(ann.session, bob.session.id);
  });
  const longestOf = async (time: number) => {
    steps = [];
    await ring.run(time);
    return Math.max(...steps);
  };
  // The guess is out by about a unit when the news comes.
  bob.session.input.moveX = 1;
  expect(await longestOf(1500)).toBeLessThan(20 / hz);
  expect(0.7 * (await longestOf(300))).toBeLessThan(Math.min(...steps));
  bob.session.input.moveX = 0;
  await ring.run(2000);
  for (const [name, distance] of Object.entries({ warp: 1, fling: 15 })) {
    bob.session.send(name);
    expect(await longestOf(1000)).toBeCloseTo(distance, 3);
  }
});

test("with predict: false, only confirmed ticks are drawn and heard", async () => {
  const ring = new Ring({ network: lag(100) });
  const { session, heard } = await ring.play({ predict: false });
  await ring.run(2000);
  expect(session.prediction).toMatchObject({ active: false, reason: "disabled" });
  expect(session.confirmed.tick - session.tick).toBeGreaterThanOrEqual(0);
  expect(session.telemetry.rollbacks).toBe(0);
  expect(session.me()?.x).not.toBe(0);
  expect(heard.played).toEqual(heard.confirmed.map(({ id }) => id));
  expect(heard.played.length).toBeGreaterThan(0);
});

test("shared data and players are new objects only after a change, however often their ticks run", async () => {
  const ring = new Ring({ network: lag(250) });
  const { session } = await ring.watch();
  await ring.run(500);
  const told: unknown[] = [];
  session.on("$shared", (shared) => told.push(shared));
  session.on("$players", (players) => told.push(players));
  session.input.buttons = 1;
  await ring.run(1000);
  expect(told.length).toBeGreaterThan(3);
  expect(told).toEqual(told.map((_, i) => ({ punches: i + 1 })));
});

test("a Go game under rollback, and a player whom the game turns away, are refused", async () => {
  const ofGo = new Ring({ module: "", game: "range", sync: "rollback" });
  await expect(ofGo.join()).rejects.toMatchObject({
    code: "needs_game",
    message: expect.stringContaining("a Go client"),
  });
  await expect(new Ring().join({ name: "Mallory" })).rejects.toMatchObject({ code: "refused", message: "not you" });
});

test("code that is not the room's is never run, and code that does not come is said to be out of reach", async () => {
  const ring = new Ring();
  const joinWith = (status: number, suffix: string) => {
    const page = new Page(ring);
    page.script = async () => ({ status, text: ring.code + suffix });
    return page.join();
  };
  await expect(joinWith(200, " ")).rejects.toMatchObject({
    code: "needs_game",
    message: expect.stringContaining("is not the room's game"),
  });
  await expect(joinWith(404, "")).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining("404"),
  });
});

test.each([7000, 20_000])("a game that takes %i ms to fetch is still joined", async (delay) => {
  const ring = new Ring();
  const page = new Page(ring);
  page.script = () => new Promise((resolve) => page.after(delay, () => resolve({ status: 200, text: ring.code })));
  const ann = await ring.watch({}, page);
  await ring.run(500);
  expect(ann.session.players).toHaveLength(1);
  expect(page.posts.filter(({ url }) => url.includes("/script/"))).toHaveLength(1);
  ring.expectInStep(ann);
});
