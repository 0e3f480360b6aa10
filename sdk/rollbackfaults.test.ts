import { expect, test } from "vitest";
import type { Mismatch } from "./index.ts";
import type { Frame } from "./room/frame.ts";
import { lag, Ring, type Witness } from "./testing/ring.ts";

/** Changes the next frame that a client's confirmed room is given, and returns what its page is then told. */
function corrupt({ spy, session }: Witness, change: (frame: Frame) => Frame): Mismatch[] {
  const told: Mismatch[] = [];
  session.on("$mismatch", (mismatch) => told.push(mismatch));
  spy.tamper = (frame) => {
    spy.tamper = (next) => next;
    return change(frame);
  };
  return told;
}

const lastStep = ({ spy }: Witness) => spy.steps.at(-1) as [number, string];

test("a client whose state is corrupted is back in step within a second, and names the entity and field", async () => {
  const ring = new Ring({ network: lag(250) });
  const ann = await ring.play();
  await ring.run(1000);
  const planted = ann.session.confirmed.tick + 1;
  const told = corrupt(ann, (frame) => ({ ...frame, messages: [{ name: "nudge" }] }));
  await ring.until(200, () => lastStep(ann)[0] >= planted);
  expect(lastStep(ann)[1]).not.toBe(ring.records.get(lastStep(ann)[0])?.hash);
  await ring.until(1000, () => lastStep(ann)[1] === ring.records.get(lastStep(ann)[0])?.hash);
  const mended = lastStep(ann)[0];
  await ring.run(1000);
  ring.expectInStep(ann, mended);
  const detail = expect.stringMatching(/^entity "post" x was 0\.\d+, and is now 3\.\d+$/);
  const tick = Math.ceil(planted / 15) * 15;
  expect(told).toEqual([{ player: ann.session.id, tick, behavior: "", entity: "post", field: "x", detail }]);
  expect(ring.mismatches).toEqual(told);
  expect(new Set(ann.heard.played).size).toBe(ann.heard.played.length);
});

test("in a scene, a mismatch names the behaviour", async () => {
  const ring = new Ring({ module: "examples/drones/room.ts", options: { drones: 2 }, network: lag(100) });
  const ann = await ring.watch();
  await ring.run(1000);
  const told = corrupt(ann, (frame) => ({ ...frame, joins: [{ id: "p9" }] }));
  await ring.until(1000, () => ring.mismatches.length > 0);
  expect(ring.mismatches).toEqual(told);
  expect(told).toMatchObject([{ behavior: "pilot", entity: "player#2", field: expect.stringMatching(/^state\./) }]);
});

test("one client with a second of lag does not stall the others, and catches up when it ends", async () => {
  const ring = new Ring({ network: lag(100) });
  const [ann, slow] = [await ring.play(), await ring.play()];
  await ring.run(1000);
  let delay = 450;
  const { socket } = slow.page;
  const send = socket.send.bind(socket);
  socket.send = (packet) => slow.page.after(delay, () => send(packet));
  socket.tamper = (packet) => {
    slow.page.after(delay, () => socket.deliver(packet));
    return [];
  };
  const before = { tick: ann.session.confirmed.tick, ...ann.session.telemetry };
  await ring.run(6000);
  expect(ann.session.confirmed.tick - before.tick).toBeGreaterThan(355);
  expect(ann.session.telemetry.framesStarved).toBe(before.framesStarved);
  expect(slow.session.telemetry).toMatchObject({ ticksAhead: 24, reconnects: 0 });
  expect(slow.session.telemetry.roundTripMs).toBeGreaterThan(950);
  delay = 0;
  await ring.run(5000);
  expect(slow.session.telemetry.ticksAhead).toBeLessThan(15);
  await ring.close(ann, slow);
  for (const witness of [ann, slow]) {
    ring.expectInStep(witness);
    ring.expectHeardAll(witness);
  }
});

test("a wrong guess is rolled back while the prediction window is full", async () => {
  const ring = new Ring({ network: { latency: 125 }, options: { maxPrediction: 3 } });
  const [ann, bob] = [await ring.watch(), await ring.watch()];
  bob.session.input.moveX = 1;
  await ring.run(1000);
  bob.session.input.moveX = 0;
  await ring.run(2500);
  const real = (await ring.look()).find(({ id }) => id === bob.session.id)?.x;
  expect(real).toBeGreaterThan(3);
  expect(ann.session.entities().find(({ id }) => id === bob.session.id)?.x).toBe(real);
  expect(ann.session.telemetry.ticksAhead).toBe(3);
  expect(ann.session.telemetry.framesStarved).toBeGreaterThan(150);
});

test("all agree on a leave whose last inputs had reached only some", async () => {
  const ring = new Ring({ network: lag(100) });
  const all = [await ring.play(), await ring.play(), await ring.play()];
  const [ann, bob, leaver] = all;
  await ring.run(1000);
  bob.page.cut(600);
  await ring.run(200);
  await ring.settle(leaver.session.leave());
  expect(bob.session.players).toHaveLength(3);
  await ring.run(2000);
  const [left] = [...ring.records].find(([, { events }]) => events?.some(({ type }) => type === "gone")) ?? [];
  for (const witness of all) {
    ring.expectInStep(witness);
    expect(witness.spy.steps.map(([tick]) => tick)).toContain(left);
    expect(witness.heard.confirmed).toContainEqual(expect.objectContaining({ type: "gone", tick: left }));
  }
  for (const { session } of [ann, bob]) expect(session.players).toHaveLength(2);
});

test("a cut of five seconds is resumed by a large snapshot, and loses no event or command", async () => {
  const ring = new Ring({ network: lag(100) });
  const [ann, bob] = [await ring.play(), await ring.play()];
  ring.messages.push("swell");
  await ring.run(500);
  ann.page.cut(5000);
  ann.page.socket.reset();
  ann.session.send("say", "from the dark");
  await ring.run(4000);
  expect(ann.session.status).toBe("reconnecting");
  await ring.until(6000, () => ann.session.telemetry.snapshots > 1 && ring.tick - ann.session.confirmed.tick < 10);
  await ring.run(1000);
  await ring.close(ann, bob);
  expect(ann.session.telemetry).toMatchObject({ reconnects: 1, mismatches: 0 });
  expect(bob.heard.confirmed.filter(({ type }) => type === "said")).toMatchObject([{ data: "from the dark" }]);
  ring.expectInStep(ann);
  ring.expectHeardAll(ann);
});

test("a page that reads only between frames of 200 ms gets a large snapshot soon", async () => {
  const ring = new Ring({ network: { latency: 20 }, lossless: true });
  const ann = await ring.watch({ predict: false });
  const { page, session } = ann;
  ring.messages.push("swell");
  await ring.run(1000);
  // It is busy but for one moment in a frame, and now and then a whole frame.
  const unread: Uint8Array[] = [];
  let frames = 0;
  page.framePeriod = 200;
  page.socket.tamper = (packet) => {
    unread.push(packet);
    return frames % 8 === 7 ? unread.splice(0) : [];
  };
  ann.after.push(() => {
    frames++;
    page.after(50, () => {
      for (const packet of unread.splice(0)) page.socket.deliver(packet);
    });
  });
  await ring.run(5000);
  corrupt(ann, (frame) => ({ ...frame, messages: [{ name: "nudge" }] }));
  await ring.until(3000, () => session.telemetry.mismatches > 0);
  expect(session.telemetry).toMatchObject({ snapshots: 2, reconnects: 0 });
});

test("on a slow link, a client that missed more events than five seconds can carry still catches up", async () => {
  const ring = new Ring({ network: { latency: 50, bandwidth: 16_000 } });
  const ann = await ring.watch({ predict: false });
  ann.page.cut(3000);
  for (let i = 0; i < 3; i++) {
    ring.messages.push("shout");
    await ring.run(500);
  }
  await ring.until(25_000, () => ring.tick - ann.session.confirmed.tick < 10);
  await ring.run(300);
  await ring.close(ann);
  ring.expectInStep(ann);
  ring.expectHeardAll(ann);
});

test("a reload keeps the seat, and its commands keep their numbers", async () => {
  const ring = new Ring({ network: lag(100) });
  const before = await ring.play();
  before.session.send("say", 1);
  await ring.run(500);
  const ann = await ring.watch({}, before.page.reload());
  expect(ann.session.id).toBe(before.session.id);
  const [lob] = ann.session.send("lob", null, { projectiles: [{ kind: "bolt" }] });
  await ring.run(1000);
  expect(ann.session.entities().filter(({ kind }) => kind === "bolt")).toMatchObject([{ id: lob }]);
  ring.expectInStep(ann);
});

test("a hidden tab keeps its seat and stays in step, and then plays on with no fast-forward or slow motion", async () => {
  const ring = new Ring({ network: lag(100), lossless: true });
  ring.network.loss = 0;
  const [ann, bob] = [await ring.play(), await ring.play()];
  await ring.run(1000);
  ann.page.hidden = true;
  ann.page.framePeriod = 1000 / 60;
  await ring.run(12_000);
  const { session } = ann;
  expect(ring.tick - session.confirmed.tick).toBeLessThan(10);
  expect(session.shared).toEqual(session.confirmed.shared);
  const sent: number[] = [];
  const ticks: number[] = [];
  ann.after.push((made) => {
    sent.push(made);
    ticks.push(session.viewTick);
  });
  ann.page.hidden = false;
  await ring.until(100, () => sent.length > 0);
  await ring.run(1000);
  expect(sent[0]).toBeLessThan(16);
  expect(ticks[50] - ticks[0]).toBeGreaterThan(44);
  expect(ticks[50] - ticks[0]).toBeLessThan(56);
  await ring.close(ann, bob);
  expect(session.telemetry).toMatchObject({ snapshots: 1, reconnects: 0 });
  ring.expectInStep(ann);
  ring.expectHeardAll(ann);
});

test("a tick that ran out of budget on the server comes as a snapshot, and is never run", async () => {
  const ring = new Ring({ network: lag(100) });
  const ann = await ring.play();
  await ring.run(300);
  ring.messages.push("spin");
  ring.plantedFaults = 1;
  await ring.run(1000);
  const [spun] = [...ring.records].find(([, { faults }]) => faults) ?? [];
  await ring.close(ann);
  expect(spun).toBeGreaterThan(0);
  expect(ann.spy.steps.map(([tick]) => tick)).not.toContain(spun);
  expect(ann.session.telemetry).toMatchObject({ snapshots: 2, mismatches: 0 });
  ring.expectInStep(ann);
  ring.expectHeardAll(ann);
});

test("a client whose engine cannot run the game says so, and gives its seat up", async () => {
  const ring = new Ring({ network: { latency: 50 } });
  const [ann, bob] = [await ring.play(), await ring.watch()];
  corrupt(ann, () => {
    throw new RangeError("out of memory");
  });
  await ring.run(500);
  expect(ann.session.error).toMatchObject({
    code: "fault",
    message: "this client cannot run the room's game: out of memory",
  });
  expect(bob.session.players.map(({ id }) => id)).toEqual([bob.session.id]);
});

test("it plays past the wrap of the ticks that packets carry", async () => {
  const ring = new Ring({ network: lag(100), age: 2 ** 20 - 90 });
  const ann = await ring.play();
  await ring.run(3000);
  expect(ann.session.confirmed.tick).toBeGreaterThan(2 ** 20 + 60);
  expect(ann.session.telemetry).toMatchObject({ snapshots: 1, badPackets: 0 });
  ring.expectInStep(ann);
});
