import { getHeapCodeStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import type { Entity } from "./index.ts";
import {
  BOLT_SPEED,
  distance,
  every,
  expectSameWorld,
  find,
  fire,
  press,
  RADIUS,
  RIFLE,
  record,
  rest,
  SPEED,
  TICK_HZ,
  wander,
} from "./testing/bots.ts";
import { BAD, Match } from "./testing/match.ts";

const FRAME_SECONDS = 1 / 60;

test("the own body moves in the first frames, long before any reply could come", async () => {
  const match = new Match({ network: { latency: 150 } });
  const { session } = await match.join();
  const { x } = session.me() as Entity;
  session.input.moveX = 1;
  await match.run(100);
  expect(session.prediction).toMatchObject({ active: true, reason: undefined });
  expect(session.telemetry.inputsApplied).toBe(0);
  expect((session.me() as Entity).x - x).toBeGreaterThan(0.05 * SPEED);
});

test("on a bad network both screens show a runner at a steady speed", async () => {
  const match = new Match({ network: BAD });
  const [ann, bob] = [await match.join(), await match.join()];
  ann.session.send("respawn", { id: ann.session.id, x: -19 });
  await match.run(4000);
  ann.session.input.moveX = 1;
  await match.run(1000);
  const tracks = [ann, bob].map((seat) => {
    const track: number[] = [];
    seat.after.push(() => track.push((find(seat.session, ann.session.id) as Entity).x));
    return track;
  });
  await match.run(4000);
  const [own, other] = tracks.map((track) => track.slice(1).map((x, i) => (x - track[i]) / FRAME_SECONDS / SPEED));
  expect(Math.min(...own)).toBeGreaterThan(0.89);
  expect(Math.max(...own)).toBeLessThan(1.06);
  // A late input holds the body for a tick on the server, and so on other screens.
  expect(other.filter((share) => Math.abs(share - 1) < 0.2).length / other.length).toBeGreaterThan(0.85);
  expect(Math.min(...other)).toBeGreaterThanOrEqual(0);
});

test("1,000 entities that change in one tick, and values longer than a packet, all arrive", async () => {
  const match = new Match({ network: BAD });
  const { session } = await match.join();
  const shouts = record(session, "shout");
  const long = { text: "é".repeat(2000) };
  const echoes = record(session, "echo");
  for (const y of [1, 2]) {
    session.send("crowd", { count: 1000, x: -500.3 * y, y, hp: y });
    session.send("put", { id: "sign", data: String(y).repeat(1024) });
    await match.run(2500);
    const entities = await match.look();
    expect(entities).toHaveLength(1002);
    expectSameWorld(session, entities);
  }
  session.send("echo", long);
  session.send("shout", { data: "abc", count: 20_000 });
  await match.until(10_000, () => shouts.length);
  expect([echoes, shouts]).toEqual([[long], ["abc".repeat(20_000)]]);
  expect(match.largestPacket).toBeGreaterThan(1000);
  expect(match.largestPacket).toBeLessThanOrEqual(1176);
});

test.each([false, true])(
  "an entity ends on its final value when its last change is lost (lossless: %s)",
  async (lossless) => {
    const match = new Match({ lossless });
    const [ann, bob] = [await match.join(), await match.join()];
    ann.session.send("put", { id: "flag", x: 1, hp: 1, data: "first" });
    await match.run(1000);
    bob.page.socket.tamper = () => [];
    ann.session.send("put", { id: "flag", x: 2, hp: 2, data: "last" });
    await match.run(400);
    expect([find(ann.session, "flag")?.data, find(bob.session, "flag")?.data]).toEqual(["last", "first"]);
    bob.page.socket.tamper = (packet) => [packet];
    await match.run(1000);
    expect(find(bob.session, "flag")).toMatchObject({ x: 2, hp: 2, data: "last" });
  },
);

test.each([1, 2, 3])("a late joiner amid spawns and removals ends with no ghosts (seed %i)", async (seed) => {
  const match = new Match({ network: { ...BAD, loss: 25, reorder: 25 }, seed });
  const early = await match.join();
  early.session.send("churn");
  await match.run(3000);
  const late = await match.join();
  late.after.push(() => {
    const ids = late.session.entities().map((e) => e.id);
    expect(new Set(ids).size).toBe(ids.length);
  });
  await match.run(3000);
  early.session.send("churn");
  await rest(early, late);
  const entities = await match.look();
  expect(entities.filter((e) => e.kind === "mote").length).toBeGreaterThan(2);
  for (const { session } of [early, late]) expectSameWorld(session, entities);
});

test("a body that respawns far away jumps on every screen, and no shot hits it in between", async () => {
  const match = new Match({ network: BAD });
  const [ann, bob] = [await match.join(), await match.join()];
  const { id } = ann.session;
  ann.session.send("respawn", { id, x: -15, y: 10 });
  ann.session.send("respawn", { id: bob.session.id, x: 0, y: 0 });
  await match.run(2000);
  const places = [ann, bob].map((seat) => {
    const seen = new Set<number>();
    seat.after.push(() => seen.add((find(seat.session, id) as Entity).x));
    return seen;
  });
  const shots = record<{ hits: string[] }>(bob.session, "rifle");
  Object.assign(bob.session.input, { yaw: Math.PI / 2, buttons: RIFLE });
  let jumps = 0;
  every(ann, 15, () => jumps < 20 && ann.session.send("respawn", { id, x: jumps++ % 2 ? -15 : 15, y: 10 }));
  await match.run(12_000);
  for (const seen of places) expect([...seen].sort((a, b) => a - b)).toEqual([-15, 15]);
  expect(shots.length).toBeGreaterThan(300);
  expect(shots.flatMap((shot) => shot.hits)).toEqual([]);
  expect(ann.session.telemetry.corrections).toBe(0);

  // The same aim does hit a body that stands there.
  ann.session.send("respawn", { id, x: RADIUS / 2, y: 10 });
  await match.until(2000, () => shots.at(-1)?.hits.includes(id));
});

test("a small correction is blended away, and a large one is a jump", async () => {
  const match = new Match();
  const seat = await match.join();
  const { session } = seat;
  session.send("respawn", { id: session.id });
  await match.run(1000);
  const track: number[] = [];
  seat.after.push(() => track.push((session.me() as Entity).x));
  session.send("put", { id: session.id, x: 1 });
  await match.run(2000);
  expect(Math.max(...track.slice(1).map((x, i) => x - track[i]))).toBeLessThan(0.2);
  expect(track.splice(0).at(-1)).toBe(1);
  session.send("put", { id: session.id, x: 11 });
  await match.run(1000);
  expect([...new Set(track)]).toEqual([1, 11]);
  expect(session.telemetry).toMatchObject({ corrections: 2, snaps: 2 });
});

test.each([0, 70, 140, 250])(
  "a predicted shot stays one shot through a correction sent %i ms before it",
  async (lead) => {
    const match = new Match({ network: BAD });
    const seat = await match.join();
    const { session } = seat;
    session.send("respawn", { id: session.id, x: -10 });
    await match.run(2000);
    session.send("put", { id: session.id, x: -10, y: 1 });
    await match.run(lead);
    const id = fire(seat);
    const frames: Entity[][] = [];
    seat.after.push(() => frames.push(session.entities().filter((e) => e.kind === "bolt")));
    await match.run(900);
    expect(frames.map((bolts) => bolts.map((bolt) => bolt.id))).toEqual(frames.map(() => [id]));
    for (const [i, [bolt]] of frames.slice(1).entries()) {
      expect(bolt.x).toBeGreaterThan(frames[i][0].x);
      expect(distance(bolt, frames[i][0])).toBeLessThan(1.3 * BOLT_SPEED * FRAME_SECONDS);
    }
    expect(session.telemetry).toMatchObject({ corrections: 1, projectilesConfirmed: 1, projectilesRejected: 0 });
  },
);

test("a predicted shot that the game refuses vanishes, and is counted", async () => {
  const match = new Match();
  const seat = await match.join();
  const allowed = fire(seat);
  await match.run(100);
  const early = fire(seat);
  await match.run(50);
  expect(find(seat.session, early)).toMatchObject({ kind: "bolt", src: seat.session.id });
  await match.run(300);
  expect(seat.session.entities().map((e) => e.id)).toEqual([seat.session.id, allowed]);
  expect(seat.session.telemetry).toMatchObject({ projectilesConfirmed: 1, projectilesRejected: 1 });
});

test("another player's shot is drawn where the server has it now", async () => {
  const match = new Match();
  const [ann, bob] = [await match.join(), await match.join()];
  await match.run(3000);
  const id = fire(ann);
  await match.run(500);
  const launch = (await match.look()).find((e) => e.id === id) as Entity;
  const x = launch.x + (BOLT_SPEED * (match.tick - launch.t0)) / TICK_HZ;
  expect(Math.abs((find(bob.session, id) as Entity).x - x)).toBeLessThan(BOLT_SPEED / TICK_HZ);
});

/** Leaves out compiled code, which the engine adds at moments of its own choosing. */
function heldBytes(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  const code = getHeapCodeStatistics();
  return process.memoryUsage().heapUsed - code.code_and_metadata_size - code.bytecode_and_metadata_size;
}

test("a tab hidden for two minutes keeps its seat in flat memory, and resumes with no fast-forward", async () => {
  const match = new Match();
  const [hidden, busy] = [await match.join(), await match.join()];
  const { session, page } = hidden;
  const shoutBytes = 8000;
  let shouts = 0;
  session.on("shout", () => shouts++, { at: "view" });
  wander(busy);
  busy.session.send("churn");
  every(busy, 10, () => {
    fire(busy);
    busy.session.send("shout", { data: "x", count: shoutBytes });
  });
  page.hidden = true;
  await match.run(30_000);
  const [before, shoutsBefore] = [heldBytes(), shouts];
  await match.run(90_000);
  const passedThrough = (shouts - shoutsBefore) * shoutBytes;
  expect(passedThrough).toBeGreaterThan(2_000_000);
  expect(heldBytes() - before).toBeLessThan(passedThrough / 4);
  expect(busy.session.players.map((p) => p.away)).toEqual([false, false]);

  const frames: { sent: number; behind: number }[] = [];
  hidden.after.push((sent) => frames.push({ sent, behind: match.tick - session.viewTick }));
  page.hidden = false;
  press(hidden, RIFLE);
  const shots = record(session, "rifle");
  await match.run(1000);
  expect(Math.max(...frames.map((f) => f.sent))).toBe(1);
  expect(Math.max(...frames.map((f) => f.behind))).toBeLessThan(6);
  expect([shots.length, session.telemetry.reconnects]).toEqual([1, 0]);
});
