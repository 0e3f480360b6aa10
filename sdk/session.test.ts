import { expect, test } from "vitest";
import type { ConnectOptions, EventInfo, Player } from "./index.ts";
import { counting, record } from "./testing/bots.ts";
import { Match } from "./testing/match.ts";
import { ORIGIN, Page } from "./testing/page.ts";

test("a new session has its room, players and body before any frame, and is announced", async () => {
  const match = new Match();
  const page = new Page(match);
  const session = await match.settle(page.sdk.connectAuthority({ name: "Zoë" }));
  expect(session).toMatchObject({ id: "p1", room: { id: "range", code: "RANGE7" }, tickHz: 30, status: "connected" });
  expect(session.players).toEqual([{ id: "p1", seat: 1, name: "Zoë", guest: true, away: false, team: 0 }]);
  expect([{ ...session.me(), visibleTo: "everyone" }]).toEqual(
    await match.look().then((all) => all.map((e) => ({ ...e, ...float32s(e) }))),
  );
  expect(page.dispatched.map((event) => [event.type, event.detail === session])).toEqual([["sametick:session", true]]);
});

function float32s({ x, y }: { x: number; y: number }) {
  return { x: Math.fround(x), y: Math.fround(y) };
}

test.each([
  [{ nmae: "Ann" }, 'unknown option "nmae"; did you mean "name"?'],
  [{ urls: ORIGIN }, 'option "urls" must be an array of addresses'],
  [{ options: { laps: Number.NaN } }, 'option "options" must be JSON data'],
  [{ filter: "duel" }, 'option "filter" must be an object of JSON data'],
  [{ spectate: "yes" }, 'option "spectate" must be true or false'],
  [{ auth: () => 7 }, 'the function of option "auth" must give a string'],
  [{ predict: true }, 'option "predict" must be false, or an object with a step'],
  [{ predict: { step() {}, feilds: [] } }, 'unknown option "predict.feilds"; did you mean "fields"?'],
  [{ predict: { step() {}, fields: "x" } }, 'option "predict.fields" must be an array of names'],
  [{ room: 7 }, 'option "room" must be a string'],
  [{ urls: ["ws://game.test"] }, '"ws://game.test" is not a server\'s address'],
  [{ urls: ["game"] }, '"game" is not a server\'s address'],
])("the options %j are refused by name", async (options, message) => {
  const page = new Page(new Match());
  await expect(page.sdk.connect(options as ConnectOptions)).rejects.toThrow(message);
  expect(page.posts).toEqual([]);
});

test("servers are tried in turn until one answers, and a resume goes only to that one", async () => {
  const match = new Match();
  const page = new Page(match);
  page.others = {
    "http://hung.test": () => new Promise(() => {}),
    "http://blog.test": async () => new Response("<html>"),
    "http://busy.test": async () => Response.json({ code: "unavailable", message: "later" }, { status: 503 }),
  };
  const urls = ["http://down.test/games/", ...Object.keys(page.others), ORIGIN];
  const { session } = await page.join({ urls });
  page.socket.reset();
  await match.until(2000, () => session.telemetry.reconnects);
  expect(page.posts.map((post) => post.url.replace("http://", ""))).toEqual([
    "down.test/games/join",
    "hung.test/join",
    "blog.test/join",
    "busy.test/join",
    "game.test/join",
    "game.test/join",
  ]);
});

test("a refusal is final and has its code, and a server that is not there is named", async () => {
  const page = new Page(new Match());
  for (let i = 0; i < 10; i++) await page.join();
  await expect(page.join({ urls: [ORIGIN, "http://next.test"] })).rejects.toMatchObject({ code: "room_full" });
  await expect(page.join({ urls: ["http://down.test"] })).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining("http://down.test/join"),
  });
});

test("plain data comes back from the Go host as it was sent", async () => {
  const match = new Match();
  const { session } = await match.join();
  const echoes = record<object>(session, "echo");
  const numbers = [0, -0, -1, 127, 128, 2 ** 32, -(2 ** 53 - 1), 2 ** 53, 0.5, 0.1, 1e300];
  const sent = [null, true, "\ufeffé😀", numbers, [{ a: 1 }, { a: { a: [] } }], Uint8Array.of(0, 255)];
  for (const data of sent) session.send("echo", data);
  session.send("echo");
  session.send("echo", JSON.parse('{"__proto__":{"admin":true}}'));
  await match.run(500);
  const sly = echoes.pop() as object;
  expect(echoes).toEqual([...sent, null]);
  expect(Object.getPrototypeOf(sly)).toBe(Object.prototype);
  expect(Object.entries(sly)).toEqual([["__proto__", { admin: true }]]);
});

test("a command past a limit is refused with the reason, and the session goes on", async () => {
  const match = new Match();
  const { session } = await match.join();
  const echoes = record(session, "echo");
  for (const name of ["", "$status", "é".repeat(33)]) expect(() => session.send(name)).toThrow(/1 to 64 bytes/);
  expect(() => session.send("echo", { text: "x".repeat(4096) })).toThrow(
    'command "echo" was refused: field text takes the data past its limit of 4096 bytes',
  );
  for (const n of counting(0, 60)) session.send("echo", n);
  expect(() => session.send("echo", 60)).toThrow(/60 commands and 8 KiB a second/);
  await match.run(1500);
  expect(echoes).toEqual(counting(0, 60));
  session.send("echo", "x".repeat(4000));
  session.send("echo", "x".repeat(4000));
  expect(() => session.send("echo", "x".repeat(4000))).toThrow(/8 KiB a second/);
  await match.run(1500);
  expect([echoes.length, session.status]).toEqual([62, "connected"]);
});

test("listeners run inside frames, and those at the view wait for the drawn bodies", async () => {
  const match = new Match();
  const seat = await match.join();
  const { session } = seat;
  await match.run(1000);
  let inFrame = false;
  seat.before.push(() => {
    inFrame = true;
  });
  seat.after.push(() => {
    inFrame = false;
  });
  const listen = (at?: "view" | "confirmed") => {
    const heard: (EventInfo & { ahead: number; inFrame: boolean })[] = [];
    const undo = () => heard.splice(0);
    session.on("echo", (_, info) => heard.push({ ...info, ahead: info.tick - session.viewTick, inFrame }), {
      at,
      undo,
    });
    return heard;
  };
  const [plain, confirmed, viewed] = [listen(), listen("confirmed"), listen("view")];
  session.send("echo");
  session.send("echo");
  await match.run(500);
  expect(confirmed).toEqual(plain);
  expect(new Set(plain.map((event) => event.id)).size).toBe(2);
  expect(viewed.map((event) => event.id)).toEqual(plain.map((event) => event.id));
  for (const event of plain) expect([event.inFrame, event.ahead > 2]).toEqual([true, true]);
  for (const event of viewed) expect([event.inFrame, event.ahead <= 0, event.ahead > -1]).toEqual([true, true, true]);
});

test("with no frame for a second, listeners run on arrival, up to the closing", async () => {
  const match = new Match();
  const page = new Page(match);
  const session = await match.settle(page.sdk.connect());
  const echoes = record(session, "echo");
  session.send("echo", 1);
  await match.run(800);
  expect(echoes).toEqual([]);
  await match.run(400);
  session.send("echo", 2);
  await match.run(200);
  expect(echoes).toEqual([1, 2]);

  session.frame();
  const statuses = record(session, "$status");
  await match.settle(session.leave());
  await match.run(1000);
  expect(statuses).toMatchObject([{ status: "closed", code: "left" }]);
});

test("a listener that throws stops no other, and one that is undone hears no more", async () => {
  const match = new Match();
  const { session, page } = await match.join();
  const heard: unknown[] = [];
  const mistake = new Error("a mistake in the page");
  session.on("echo", () => {
    throw mistake;
  });
  const off = session.on("echo", (n) => {
    heard.push(`once ${n}`);
    off();
  });
  session.on("echo", (n) => heard.push(n));
  session.send("echo", 1);
  session.send("echo", 2);
  await match.run(500);
  expect(heard).toEqual(["once 1", 1, 2]);
  expect(page.logged.map((parts) => parts.at(-1))).toEqual([mistake, mistake]);
  expect(session.status).toBe("connected");
});

test("$players tells of each join and leave", async () => {
  const match = new Match();
  const ann = await match.join();
  await match.run(100);
  const lists = record<Player[]>(ann.session, "$players");
  await match.settle((await match.join()).session.leave());
  await match.run(200);
  expect(lists.map((players) => players.map((p) => p.id))).toEqual([["p1", "p2"], ["p1"]]);
});

test("telemetry measures the network that it is on", async () => {
  const match = new Match({ network: { latency: 60, jitter: 60 } });
  const { session } = await match.join();
  await match.run(10_000);
  const t = session.telemetry;
  // Each way adds 60 to 120 ms, and the server reads up to a tick later.
  expect(t.roundTripMs).toBeGreaterThan(140);
  expect(t.roundTripMs).toBeLessThan(240);
  expect(t.jitterMs).toBeCloseTo(58, -1);
  expect(t.viewDelayMs).toBeCloseTo(2000 / 30 + 58, -1);
  expect([t.states / 300, t.inputsSent / 300, t.frames / 600, t.events / 30]).toEqual(
    Array(4).fill(expect.closeTo(1, 1)),
  );
  expect(t.loss).toBe(0);
  expect(Math.min(t.bytesDown, t.bytesUp)).toBeGreaterThan(5 * 300);
});
