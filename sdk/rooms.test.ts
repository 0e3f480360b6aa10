import { expect, test } from "vitest";
import type { Entity } from "./index.ts";
import { distance, expectSameWorld, find, record, rest, SPEED, wander } from "./testing/bots.ts";
import { course, PREDICTED } from "./testing/course.ts";
import { BAD } from "./testing/match.ts";

test("an entity comes into view whole and in place, and nothing of it travels before", async () => {
  const match = course({ viewRadius: 5 }, BAD);
  const seat = await match.join(PREDICTED);
  const { session, page } = seat;
  const secret = "the treasure is under the oak";
  session.send("respawn", { id: session.id, x: -10, hp: 100 });
  await match.run(1000);
  let travelled = false;
  page.socket.tamper = (packet) => {
    // Text may start at any bit of a packet.
    const bits = BigInt(`0x${Buffer.from(packet).reverse().toString("hex")}`);
    for (let shift = 0n; shift < 8n; shift++) {
      travelled ||= (bits >> shift).toString(16).includes(Buffer.from(secret).reverse().toString("hex"));
    }
    return [packet];
  };
  const looks = new Set<string>();
  seat.after.push(() => find(session, "chest") && looks.add(JSON.stringify(find(session, "chest"))));
  // Each time it has moved while it was out of sight.
  for (const y of [2, -2]) {
    session.send("put", { id: "chest", x: 3, y, hp: 7, data: secret });
    session.send("charge", { id: "chest", x: y });
    await match.run(1000);
    expect([travelled, looks.size]).toEqual([false, 0]);
    session.input.moveX = 1;
    await match.run((12 / SPEED) * 1000);
    session.input.moveX = -1;
    await match.run((12 / SPEED) * 1000);
    await rest(seat);
    const whole = { kind: "crate", x: 3, y, hp: 7, data: secret, stamina: y, glow: y };
    expect([...looks].map((look) => JSON.parse(look))).toMatchObject([whole]);
    expect([travelled, find(session, "chest")]).toEqual([true, undefined]);
    travelled = false;
    looks.clear();
  }
});

test("players who wander in and out of view amid spawns end with what lies around them", async () => {
  const radius = 12;
  const match = course({ viewRadius: radius }, { ...BAD, loss: 25 });
  const seats = [await match.join(PREDICTED), await match.join(PREDICTED), await match.join(PREDICTED)];
  seats[0].session.send("crowd", { count: 40, x: -20 });
  seats[0].session.send("churn");
  seats.forEach(wander);
  await match.run(15_000);
  seats[0].session.send("churn");
  await rest(...seats);
  const all = await match.look();
  for (const { session } of seats) {
    const near = all.filter((e) => distance(e, session.me() as Entity) <= radius);
    expect(near.length).toBeLessThan(all.length);
    expectSameWorld(session, near);
  }
});

test("a restart is heard once, keeps the seats, and its new movement is predicted", async () => {
  const match = course({}, BAD);
  const seats = [await match.join(PREDICTED), await match.join(PREDICTED)];
  const [ann, bob] = seats.map((seat) => seat.session);
  const restarts = record(bob, "$restart");
  for (const options of [{ speed: 2 }, { noPreset: true }, { speed: 9 }]) {
    ann.send("share", 3);
    ann.send("put", { id: "litter" });
    await match.until(2000, () => find(bob, "litter"));
    const { players } = bob;
    ann.send("restart", options);
    await match.run(2000);
    expect(restarts.splice(0)).toEqual([null]);
    expect([bob.players, bob.shared, find(bob, "litter")]).toEqual([players, {}, undefined]);
    const [from, before] = [bob.me() as Entity, bob.telemetry];
    bob.input.moveX = -Math.sign(from.x);
    await match.run(1000);
    await rest(...seats);
    expect(distance(from, bob.me() as Entity)).toBeCloseTo(options.speed ?? 0, 0);
    expect(bob.telemetry).toMatchObject({ corrections: before.corrections, reconnects: 0 });
    expectSameWorld(bob, await match.look());
  }
});

test("a spectator takes no seat, sees the whole room and its shared data, and sends nothing", async () => {
  const match = course({ viewRadius: 1 }, BAD);
  const ann = await match.join(PREDICTED);
  const eve = await match.join({ spectate: true, ...PREDICTED });
  const { session } = eve;
  const shouts = record(session, "shout");
  wander(ann);
  wander(eve);
  ann.session.send("crowd", { count: 5 });
  ann.session.send("share", 5);
  ann.session.send("churn");
  ann.session.send("shout", { data: "hi", count: 1 });
  await match.run(2000);
  ann.session.send("churn");
  await rest(ann);
  expectSameWorld(session, await match.look());
  expect([session.shared, session.private, shouts]).toEqual([(await match.documents()).shared, {}, ["hi"]]);
  expect([session.spectator, session.me(), session.prediction.reason]).toEqual([true, undefined, "spectator"]);
  expect([session.players, ann.session.players].map((list) => list.length)).toEqual([1, 1]);
  expect(() => session.send("echo")).toThrow("a spectator sends no commands");
  expect([session.telemetry.inputsSent, match.badPackets]).toEqual([0, 0]);
  expect((await eve.page.reload().join({ spectate: true })).session.id).toBe(session.id);
});

test("a player whom the game turns away is told why", async () => {
  const match = course();
  await expect(match.join({ name: "Mallory" })).rejects.toMatchObject({
    code: "refused",
    message: "Mallory is not on the list",
  });
  expect((await match.join()).session.players).toHaveLength(1);
});

test("the shots of a command get the ids that were foretold, and those that the game does not launch vanish", async () => {
  const match = course({}, BAD);
  const { session } = await match.join();
  const bolts = () => session.entities().flatMap((e) => (e.kind === "bolt" ? [e.id] : []));
  const ids = session.send("volley", 3, { projectiles: [0, 1, 2].map((y) => ({ kind: "bolt", y, vx: 20 })) });
  await match.run(40);
  expect(bolts()).toEqual(ids);
  await match.run(700);
  expect(bolts().sort()).toEqual([`${session.id}.c1.0`, `${session.id}.c1.1`]);
  expect(session.telemetry).toMatchObject({ projectilesConfirmed: 2, projectilesRejected: 1 });
});
