import { expect, test } from "vitest";
import type { ConnectOptions, StatusChange } from "./index.ts";
import { chatter, counting, expectNothingLost, expectSameWorld, record, rest, wander } from "./testing/bots.ts";
import { BAD, Match } from "./testing/match.ts";
import { Page } from "./testing/page.ts";

test.each(["silent", "reset"])("a %s cut of five seconds loses no seat, event or command", async (kind) => {
  const match = new Match({ network: BAD });
  const seats = [await match.join(), await match.join(), await match.join()];
  const talks = seats.map((seat) => chatter(seat, 2));
  const statuses = seats.map(({ session }) => record<StatusChange>(session, "$status"));
  for (const seat of seats) wander(seat);
  await match.run(3000);
  for (const { page } of seats) {
    page.cut(5000);
    if (kind === "reset") page.socket.reset();
  }
  await match.run(10_000);
  await rest(...seats);
  const entities = await match.look();
  for (const [i, { session }] of seats.entries()) {
    expectNothingLost(talks[i], 45);
    expectSameWorld(session, entities);
    expect(statuses[i].map((change) => change.status)).toEqual(["reconnecting", "connected"]);
    expect(session.players.map((p) => `${p.id} ${p.away}`)).toEqual(["p1 false", "p2 false", "p3 false"]);
    // A connection that was only silent may come back before another is made.
    expect(kind === "reset" ? [1] : [0, 1]).toContain(session.telemetry.reconnects);
  }
});

test("attempts back off to one a second while others see the player away, and end when the seat must be gone", async () => {
  const match = new Match();
  const [ann, bob] = [await match.join({ name: "<b>Ann</b>" }), await match.join()];
  ann.page.cut(200_000);
  await match.run(20_000);
  expect(bob.session.players[0]).toEqual({ id: "p1", seat: 1, name: "<b>Ann</b>", guest: true, away: true, team: 0 });
  const times = ann.page.posts.slice(1).map((post) => post.at);
  const gaps = times.slice(1).map((at, i) => at - times[i]);
  expect(gaps[0]).toBeLessThan(300);
  expect(Math.min(...gaps.slice(6))).toBeGreaterThanOrEqual(1000);
  expect(Math.max(...gaps)).toBeLessThan(1300);
  expect(ann.page.socket.readyState).not.toBe(ann.page.socket.OPEN);
  await match.run(78_000);
  expect(ann.session.status).toBe("reconnecting");
  await match.run(5000);
  expect([ann.session.error?.code, ann.page.timers.size, ann.page.stored.size]).toEqual(["dropped", 0, 0]);
});

test("the old socket's close, arriving after a reconnect, leaves the new connection alone", async () => {
  const match = new Match();
  const seat = await match.join();
  const { session, page } = seat;
  const old = page.socket;
  old.closeDelay = 3000;
  old.tamper = () => [];
  await match.until(5000, () => session.telemetry.reconnects === 1 && session.status === "connected");
  await match.run(100);
  const statuses = record(session, "$status");
  const talk = chatter(seat, 3);
  const closing = old.readyState;
  await match.run(5000);
  expect(old.readyState).toBeGreaterThan(closing);
  await rest(seat);
  expect([statuses, page.sockets.length]).toEqual([[], 2]);
  expectNothingLost(talk, 20);
});

test("a reload resumes the seat, with the whole state and the events that the last page missed", async () => {
  const match = new Match();
  const first = await match.join({ name: "Ann" });
  const before = record<number>(first.session, "beat");
  first.session.send("put", { id: "flag", x: 3, data: "red" });
  wander(first);
  await match.until(3000, () => before.length === 5);
  await match.run(100);
  const page = first.page.reload();
  await match.run(3000);
  const second = await page.join();
  const after = record<number>(second.session, "beat");
  wander(second);
  await match.run(2000);
  await rest(second);
  expect(second.session.players).toMatchObject([{ id: first.session.id, name: "Ann", away: false }]);
  expect([...before, ...after]).toEqual(counting(before[0], before.length + after.length));
  expect(after.length).toBeGreaterThan(25);
  expectSameWorld(second.session, await match.look());
  expect(second.session.telemetry.corrections).toBe(0);
});

test.each<[ConnectOptions, ConnectOptions, string]>([
  [{ key: "a" }, { key: "a" }, "p1"],
  [{}, { room: "range7" }, "p1"],
  [{ key: "a" }, { key: "b" }, "p2"],
  [{ key: "a" }, {}, "p2"],
  [{ room: "RANGE7" }, { room: "OTHER2" }, "p2"],
  [{ game: "range" }, { game: "other" }, "p2"],
])("a page that joined with %j and after a reload asks for %j is %s", async (first, second, id) => {
  const { page } = await new Match().join(first);
  expect((await page.reload().join(second)).session.id).toBe(id);
});

test("a wrong token falls back on a fresh join, and the real player can still resume", async () => {
  const match = new Match();
  const { page } = await match.join();
  const [[place, kept]] = page.stored;
  const wrong = kept.replace(/"resume":"[^"]{4}/, '"resume":"AAAA');
  const stranger = new Page(match, new Map([[place, wrong]]));
  expect((await stranger.join()).session.id).toBe("p2");
  expect([stranger.posts.length, stranger.logged]).toEqual([2, []]);
  expect((await page.reload().join()).session.id).toBe("p1");
});

test("a reload after the seat has ended joins afresh", async () => {
  const match = new Match();
  const [ann, bob] = [await match.join(), await match.join()];
  const page = ann.page.reload();
  bob.session.send("kick", { id: ann.session.id });
  await match.run(1000);
  expect((await page.join()).session.id).toBe("p3");
});

test("a reload that cannot reach the server keeps the seat for the next try", async () => {
  const match = new Match();
  const page = (await match.join()).page.reload();
  page.cut(1000);
  await expect(page.join()).rejects.toMatchObject({ code: "unreachable" });
  await match.run(1000);
  expect((await page.join()).session.id).toBe("p1");
});

test("a second connect from a running page is a new player, also when two race after a reload", async () => {
  const match = new Match();
  const { page } = await match.join();
  expect((await page.join()).session.id).toBe("p2");
  const { sdk } = page.reload();
  const sessions = await match.settle(Promise.all([sdk.connect(), sdk.connect()]));
  expect(sessions.map((session) => session.id)).toEqual(["p1", "p3"]);
});

test("when a page's first player leaves, a reload resumes its second", async () => {
  const match = new Match();
  const { page, session } = await match.join();
  await page.join();
  await match.settle(session.leave());
  expect((await page.reload().join()).session.id).toBe("p2");
});

test.each([
  ["shares its storage", (stored: Map<string, string>) => stored, 1],
  ["has a copy of its storage", (stored: Map<string, string>) => new Map(stored), 0],
])("a page is superseded by one that %s, and does it no harm", async (_, storageOf, left) => {
  const match = new Match();
  const old = await match.join();
  const taker = await new Page(match, storageOf(old.page.stored)).join();
  await match.run(3000);
  expect([old.session.error?.code, old.page.stored.size]).toEqual(["superseded", left]);
  expect([taker.session.status, taker.session.telemetry.reconnects]).toEqual(["connected", 0]);
  expect((await taker.page.reload().join()).session.id).toBe("p1");
});

const refuse = () => {
  throw new DOMException("denied", "SecurityError");
};

test.each([
  ["is missing", null],
  ["throws", { getItem: refuse, setItem: refuse, removeItem: refuse }],
  ["holds junk", { getItem: () => '{"request":7', setItem() {}, removeItem() {} }],
])("a page whose sessionStorage %s plays all the same", async (_, storage) => {
  const match = new Match();
  const { session } = await new Page(match, new Map(), storage).join();
  await match.settle(session.leave());
  expect(session.error?.code).toBe("left");
});

test("leaving delivers the last commands, frees the seat and all timers, and forgets the token", async () => {
  const match = new Match({ network: BAD });
  const [ann, bob] = [await match.join(), await match.join()];
  expect(ann.page.stored.size).toBe(1);
  ann.session.send("put", { id: "note", data: "bye" });
  await match.settle(ann.session.leave());
  expect(() => ann.session.send("echo")).toThrow(/the session has ended/);
  await match.run(2000);
  expect(bob.session.players.map((p) => p.id)).toEqual([bob.session.id]);
  expect(bob.session.entities().map((e) => e.data || e.id)).toEqual([bob.session.id, "bye"]);
  expect([ann.session.frame(), ann.session.error?.code]).toEqual([0, "left"]);
  expect([ann.page.stored.size, ann.page.timers.size]).toEqual([0, 0]);
});

test("a kicked player hears the events before the kick, and then why", async () => {
  const match = new Match({ network: BAD });
  const { session, page } = await match.join();
  const heard: unknown[] = [];
  session.on("kicking", (id) => heard.push(id), { at: "view" });
  session.on("$status", (change) => heard.push(change));
  session.send("kick", { id: session.id });
  await match.run(2000);
  expect(heard).toEqual([session.id, { status: "closed", code: "revoked", message: session.error?.message }]);
  expect(session.error).toBeInstanceOf(page.sdk.SessionError);
  expect(page.stored.size).toBe(0);
});
