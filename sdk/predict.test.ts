import { expect, test } from "vitest";
import type { ConnectOptions, Entity, Session } from "./index.ts";
import { distance, every, expectSameWorld, find, press, rest, wander } from "./testing/bots.ts";
import { type Course, course, DASH, DASH_COOLDOWN, LEAN_SPEED, PREDICTED, stride } from "./testing/course.ts";
import { BAD, type Match } from "./testing/match.ts";
import { Page, type Seat } from "./testing/page.ts";

const ROOMS = { alone: { noPreset: true }, "after topdown": {} };
const LISTED = { predict: { step: stride, fields: ["x", "y", "stamina", "dashAt"] } };

const me = (session: Session) => session.me() as Entity<Course>;
const controls = (session: Session) => (session as Session<Course>).input;
const stored = async (match: Match, id: string) => (await match.look()).find((e) => e.id === id) as Entity<Course>;

/** Wanders, leans past the axis's limit at times, and presses the dash more often than it is ready. */
function race(seat: Seat): void {
  wander(seat);
  every(seat, 17, () => {
    controls(seat.session).lean = 3 * seat.page.match.random() - 1.5;
    press(seat, DASH);
  });
}

test.each(Object.entries(ROOMS).flatMap(([name, room]) => [50, 150, 250].map((trip) => ({ name, room, trip }))))(
  "with a step $name, no body is ever corrected at a round trip of $trip ms",
  async ({ room, trip }) => {
    const match = course(room, { ...BAD, latency: trip / 2 });
    const seats = [await match.join(PREDICTED), await match.join(LISTED as ConnectOptions)];
    const dashes = new Set<number>();
    seats.forEach(race);
    seats[0].after.push(() => dashes.add(me(seats[0].session).dashAt));
    await match.run(60_000);
    for (const { session } of seats) controls(session).lean = 0;
    await rest(...seats);
    expect(dashes.size).toBeGreaterThan((60 * 30) / (DASH_COOLDOWN + 17));
    for (const { session, page } of seats) {
      const { x, y, dashAt } = await stored(match, session.id);
      expect(me(session)).toMatchObject({ x, y, dashAt });
      expect(session.telemetry).toMatchObject({ corrections: 0, snaps: 0, badPackets: 0 });
      expect([session.prediction.active, page.logged]).toEqual([true, []]);
    }
  },
);

test("a dash and an added axis show before the server has them", async () => {
  const match = course(ROOMS.alone, { latency: 200 });
  const seat = await match.join(PREDICTED);
  const { session } = seat;
  await match.run(2000);
  const start = me(session);
  controls(session).lean = 5;
  press(seat, DASH);
  await match.run(150);
  expect(await stored(match, session.id)).toMatchObject({ x: start.x, dashAt: 0 });
  expect(me(session).dashAt).toBeGreaterThan(0);
  expect(me(session).x).toBeGreaterThan(start.x + 0.1 * LEAN_SPEED);
  expect(me(session).x).toBeLessThan(start.x + 0.25 * LEAN_SPEED);
});

test("a field that the prediction leaves out waits for the server", async () => {
  const match = course({}, { latency: 200 });
  const seat = await match.join({ predict: { step: stride, fields: ["x", "y"] } } as ConnectOptions);
  await match.run(2000);
  press(seat, DASH);
  await match.run(150);
  expect(me(seat.session).dashAt).toBe(0);
  await match.run(1000);
  expect(me(seat.session).dashAt).toBeGreaterThan(0);
  expect(seat.session.telemetry.corrections).toBe(0);
});

test("added fields arrive exactly, one for the owner reaches nobody else, and only one that blends is drawn between", async () => {
  const match = course();
  const [ann, bob] = [await match.join(PREDICTED), await match.join(PREDICTED)];
  const cell = () => find(bob.session, "cell") as Entity<Course>;
  ann.session.send("charge", { id: "cell", x: 0.1, count: 9 });
  press(ann, DASH);
  await match.run(1000);
  expect(cell()).toMatchObject({ stamina: Math.fround(0.1), glow: Math.fround(0.1), dashAt: 0 });
  expect([me(ann.session).dashAt > 0, (find(bob.session, ann.session.id) as Entity<Course>).dashAt]).toEqual([true, 0]);
  const [staminas, glows] = [new Set(), new Set()];
  bob.after.push(() => staminas.add(cell().stamina) && glows.add(cell().glow));
  ann.session.send("charge", { id: "cell", x: 1 });
  await match.run(1000);
  expect([...glows]).toEqual([Math.fround(0.1), 1]);
  expect([staminas.size > 2, cell().stamina]).toEqual([true, 1]);
});

test.each(Object.entries(ROOMS))(
  "with a step %s, a freeze, a thaw or another body costs one correction at most",
  async (_, room) => {
    for (const trip of [50, 150, 250]) {
      const match = course(room, { ...BAD, latency: trip / 2 });
      const seat = await match.join(PREDICTED);
      const { session } = seat;
      race(seat);
      session.send("put", { id: "cart", hp: 1 });
      await match.run(2000);
      for (const [frozen, body] of [
        [true, ""],
        [false, ""],
        [false, "cart"],
        [true, ""],
        [false, "cart"],
        [false, ""],
      ] as const) {
        const [before, where] = [session.telemetry, `${trip} ms, frozen ${frozen} in "${body}"`];
        session.send("freeze", frozen);
        session.send("drive", body);
        await match.run(1500);
        const at = me(session);
        let moved = false;
        seat.after.push(() => (moved ||= distance(at, me(session)) > 0.01));
        await match.run(1000);
        expect([at.id, moved], where).toEqual([body || session.id, !frozen]);
        expect(session.telemetry.corrections - before.corrections, where).toBeLessThanOrEqual(1);
        expect(session.telemetry.snaps - before.snaps, where).toBeLessThanOrEqual(1);
      }
    }
  },
);

test("with predict: false the own body waits for the server, and is never corrected", async () => {
  const match = course({}, { latency: 200 });
  const seat = await match.join({ predict: false });
  const { session } = seat;
  await match.run(2000);
  const start = me(session).x;
  session.input.moveX = 1;
  await match.run(350);
  expect([me(session).x, session.prediction]).toMatchObject([start, { active: false, reason: "disabled" }]);
  await rest(seat);
  expect(me(session).x).toBeGreaterThan(start + 1);
  expect(session.telemetry).toMatchObject({ corrections: 0, snaps: 0 });
  expectSameWorld(session, await match.look());
});

test("a session says why it predicts nothing", async () => {
  const match = course(ROOMS.alone);
  const [plain, stepping] = [(await match.join()).session, (await match.join(PREDICTED)).session];
  stepping.send("vanish");
  await match.run(500);
  expect([plain.prediction.reason, stepping.prediction.reason, stepping.me()]).toEqual([
    "no_preset",
    "no_body",
    undefined,
  ]);
});

test("an unknown field is refused by name, and its seat is given back", async () => {
  const match = course();
  const { session } = await match.join();
  for (const [field, message] of [
    ["stamnia", '"stamnia"; did you mean "stamina"?'],
    ["hp", '"hp"'],
  ]) {
    const joining = match.join({ predict: { step: stride, fields: ["x", field] } } as ConnectOptions);
    await expect(joining).rejects.toThrow(`option "predict.fields": unknown field ${message}`);
  }
  await match.run(500);
  expect([session.players.length, session.status]).toEqual([1, "connected"]);
});

test("a step that throws is reported once, and the session goes on", async () => {
  const match = course();
  const page = new Page(match);
  const step = () => {
    throw new Error("no map");
  };
  const { session } = await page.join({ predict: { step } });
  await match.run(1000);
  expect([page.logged.length, session.status, session.telemetry.inputsApplied > 20]).toEqual([1, "connected", true]);
});
