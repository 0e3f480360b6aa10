import { expect, test } from "vitest";
import type { Entity } from "./index.ts";
import {
  BOLT_COOLDOWN,
  chatter,
  every,
  expectNothingLost,
  expectSameWorld,
  find,
  fire,
  press,
  RIFLE,
  record,
  rest,
  SPEED,
  TICK_HZ,
  wander,
} from "./testing/bots.ts";
import { BAD, GOOD, Match } from "./testing/match.ts";
import { Page } from "./testing/page.ts";
import { below, junk } from "./testing/random.ts";

const HOUR = 3_600_000;

test.each([
  [16, "busy"],
  [16, "idle"],
  [31, "busy"],
  [32, "busy"],
  [32, "idle"],
])("nothing changes as every counter passes 2^%i with the reliable lane %s", async (power, lane) => {
  const age = 2 ** power - 150;
  const match = new Match({ network: BAD, age });
  const [ann, bob] = [await match.join(), await match.join()];
  wander(bob);
  wander(ann);
  every(ann, BOLT_COOLDOWN, () => fire(ann));
  if (lane === "idle") await match.run(10_000);
  const talk = chatter(ann, 1);
  await match.run(10_000);
  expect(Math.abs(ann.session.tick - match.tick)).toBeLessThan(3);
  await rest(ann, bob);

  // A rewound shot names its view by the tick's low bits.
  const shots = record<{ seq: number; hits: string[] }>(ann.session, "rifle");
  const [me, target] = [ann.session.me() as Entity, find(ann.session, bob.session.id) as Entity];
  ann.session.input.yaw = Math.atan2(target.y - me.y, target.x - me.x);
  press(ann, RIFLE);
  await match.until(2000, () => shots.length);
  expect(shots[0].hits).toEqual([bob.session.id]);
  expect(Math.min(shots[0].seq, match.tick)).toBeGreaterThan(2 ** power);

  expectNothingLost(talk, 30);
  expectSameWorld(ann.session, await match.look());
  const { corrections, badPackets, reconnects, projectilesPredicted, projectilesConfirmed } = ann.session.telemetry;
  expect([corrections, badPackets, reconnects, match.badPackets]).toEqual([0, 0, 0, 0]);
  expect(projectilesConfirmed).toBe(projectilesPredicted);
});

test.each<[string, (now: number, jumped: boolean) => number | undefined]>([
  ["jumps an hour ahead", (now, jumped) => 1.7e12 + now + (jumped ? HOUR : 0)],
  ["jumps an hour back", (now, jumped) => 1.7e12 + now - (jumped ? HOUR : 0)],
  ["is half a second off", (now) => now - 500],
  ["turns to NaN", (now, jumped) => (jumped ? Number.NaN : now)],
  ["is missing", () => undefined],
])("a caller's clock that %s causes no burst and no pause", async (_, clock) => {
  const match = new Match();
  const seat = await match.join();
  const { session, page } = seat;
  page.frameTime = (now) => clock(now, match.now > 3000);
  await match.run(1000);
  const frames: { sent: number; error: number }[] = [];
  seat.after.push((sent) => frames.push({ sent, error: Math.abs(session.tick - match.tick) }));
  await match.run(5000);
  expect(Math.max(...frames.map((f) => f.sent))).toBe(1);
  expect(Math.abs(frames.reduce((n, f) => n + f.sent, 0) - 5 * TICK_HZ)).toBeLessThan(4);
  expect(Math.max(...frames.map((f) => f.error))).toBeLessThan(2);
  expect(session.telemetry.framesStarved).toBe(0);
});

test.each([false, true])("a minute's sleep ends in step within 2 s, with no burst (clock stops: %s)", async (stops) => {
  const match = new Match();
  const seat = await match.join();
  const { session, page } = seat;
  const beats = record<number>(session, "beat");
  await match.run(2000);
  let most = 0;
  seat.after.push((sent) => {
    most = Math.max(most, sent);
  });
  page.sleep(60_000, stops);
  await match.run(62_000);
  expect([session.status, most]).toEqual(["connected", 1]);
  expect(Math.abs(session.tick - match.tick)).toBeLessThan(3);
  expect(match.tick - session.viewTick).toBeLessThan(8);
  expect(session.telemetry.inputsSent - session.telemetry.inputsApplied).toBeLessThan(8);
  expect(beats.length).toBeGreaterThan(3 * 62);
  expect(beats).toEqual(beats.map((_, i) => beats[0] + i));
});

test.each([false, true])(
  "messages arrive once and in order when a quarter of packets are lost, doubled and reordered (lossless pipe: %s)",
  async (lossless) => {
    const match = new Match({ network: { ...BAD, loss: 25, duplicate: 25, reorder: 25 }, lossless });
    const seat = await match.join();
    wander(seat);
    const talk = chatter(seat, 1);
    await match.run(30_000);
    expect(seat.session.telemetry.loss).toBeGreaterThan(0.12);
    expect(seat.session.telemetry.loss).toBeLessThan(0.4);
    await rest(seat);
    expectNothingLost(talk, 90);
    expectSameWorld(seat.session, await match.look());
  },
);

test("random, cut-off, replayed and forged packets are dropped, and the unreadable ones counted", async () => {
  const match = new Match();
  const seat = await match.join();
  const { session, page } = seat;
  wander(seat);
  const talk = chatter(seat, 5);
  const seen: Uint8Array[] = [];
  page.socket.tamper = (packet) => {
    seen.push(packet);
    const forged = packet.slice();
    forged[3] += 16; // it acknowledges a packet that was never sent
    const unreadable = [packet.slice(0, 3), packet.slice(0, -1), junk(match.random, 1177), forged];
    return [...unreadable, packet, seen[below(match.random, seen.length)]];
  };
  await match.run(5000);
  page.socket.deliver("text");
  const counted = session.telemetry.badPackets;
  expect(counted).toBe(4 * seen.length + 1);

  page.socket.tamper = (packet) => [junk(match.random, 20 + below(match.random, 200)), packet];
  await match.run(5000);
  expect(session.telemetry.badPackets - counted).toBeGreaterThan(100);
  await rest(seat);
  expectNothingLost(talk, 30);
  expectSameWorld(session, await match.look());
  expect([session.telemetry.corrections, session.telemetry.reconnects]).toEqual([0, 0]);
});

test("a mismatch of protocols or of the game's versions is named", async () => {
  const page = new Page(new Match());
  await expect(page.join({ version: "2" })).rejects.toMatchObject({
    code: "version_mismatch",
    message: expect.stringMatching(/"2".*"1"/),
  });
  page.rewrite = (request) => ({ ...request, protocol: 99 });
  await expect(page.join()).rejects.toMatchObject({
    code: "protocol_mismatch",
    message: expect.stringContaining("99"),
  });
});

test("packets are dropped, not queued, while the socket is behind, and no command is lost", async () => {
  const match = new Match({ lossless: true });
  const seat = await match.join();
  const { socket } = seat.page;
  const talk = chatter(seat, 3);
  await match.run(1000);
  const sent = socket.sent;
  socket.bufferedAmount = 20_000;
  await match.run(1000);
  expect(socket.sent).toBe(sent);
  socket.bufferedAmount = 0;
  await rest(seat);
  expectNothingLost(talk, 15);
});

test("NaN and infinity in an input read 0, and spread nowhere", async () => {
  const match = new Match();
  const { session } = await match.join();
  const { x, y } = session.me() as Entity;
  Object.assign(session.input, {
    moveX: Number.NaN,
    moveY: Infinity,
    yaw: -Infinity,
    pitch: "up",
    buttons: Number.NaN,
  });
  await match.run(1000);
  expect(session.me()).toMatchObject({ x, y, yaw: 0, pitch: 0 });
  expect(await match.look()).toMatchObject([{ x, y, yaw: 0, pitch: 0 }]);
  expect(() => session.predictProjectile({ kind: "bolt", vx: Number.NaN })).toThrow(/vx is NaN/);
  expect(() => session.send("put", { x: Infinity })).toThrow(/field x is Infinity/);
  expect(session.telemetry.corrections).toBe(0);
});

test.each([
  ["the time that it gives frame()", false],
  ["its whole clock", true],
])("a page that runs %s ten times too fast covers at most 10.25 s of distance in 10 s", async (_, whole) => {
  const match = new Match({ network: { latency: 10 } });
  const seat = await match.join();
  const { session, page } = seat;
  const honest = page.now.bind(page);
  if (whole) page.now = () => 10 * honest();
  else page.frameTime = (now) => 10 * now;
  // A fifth of the stick keeps it off the arena's edge.
  let [last] = await match.look();
  session.input.moveX = last.x > 0 ? -0.2 : 0.2;
  let covered = 0;
  for (let tick = 0; tick < 10 * TICK_HZ; tick++) {
    const [body] = await match.look();
    covered += Math.abs(body.x - last.x);
    last = body;
  }
  expect(covered / (0.2 * SPEED)).toBeLessThanOrEqual(10.25);
  expect(covered / (0.2 * SPEED)).toBeGreaterThan(9);
});

test("input delay is back to normal within a second of a 500 ms stall", async () => {
  const match = new Match({ lossless: true });
  const seat = await match.join();
  const { session, page } = seat;
  wander(seat);
  let worst = 0;
  seat.after.push(() => {
    worst = Math.max(worst, session.telemetry.inputsSent - session.telemetry.inputsApplied);
  });
  const worstDelayIn = async (milliseconds: number) => {
    worst = 0;
    await match.run(milliseconds);
    return worst;
  };
  const normal = await worstDelayIn(5000);
  const backlog: Uint8Array[] = [];
  const send = page.socket.send.bind(page.socket);
  page.socket.send = (packet) => void backlog.push(packet);
  expect(await worstDelayIn(500)).toBeGreaterThan(normal + 10);
  page.socket.send = send;
  for (const packet of backlog) send(packet);
  await match.run(1000);
  expect(await worstDelayIn(2000)).toBeLessThanOrEqual(normal + 1);
});

test("inputs keep their rate at a long round trip, however much each one changes", async () => {
  const match = new Match({ network: { ...GOOD, latency: 700 } });
  const seat = await match.join();
  const { session } = seat;
  seat.before.push(() => {
    for (const axis of ["moveX", "moveY", "moveZ", "yaw", "pitch"] as const) session.input[axis] = match.random() - 0.5;
    session.input.buttons = below(match.random, 2 ** 22) * 4 + RIFLE;
  });
  await match.run(5000);
  const before = session.telemetry.inputsApplied;
  await match.run(10_000);
  expect(session.telemetry.inputsApplied - before).toBeGreaterThan(9.8 * TICK_HZ);
  expect(match.largestPacket).toBeLessThanOrEqual(1176);
});

test("a button held for one frame between two inputs reaches the game once", async () => {
  const match = new Match();
  const seat = await match.join();
  const shots = record(seat.session, "rifle");
  let frame = 0;
  seat.before.push(() => {
    seat.session.input.buttons = ++frame % 7 === 0 && frame <= 70 ? RIFLE : 0;
  });
  await match.run(2000);
  expect(shots).toHaveLength(10);
});
