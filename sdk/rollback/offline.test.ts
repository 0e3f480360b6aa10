import { afterEach, expect, test, vi } from "vitest";
import { defineRoom } from "../module/index.ts";
import { bundle, bundleInParts } from "../testing/bundle.ts";
import { type Pad, playOffline } from "./index.ts";

/** A tick is 50 ms, in which a body goes one unit. */
const game = defineRoom<{ shared: { presses: number; told?: unknown }; private: { told: unknown } }>({
  contract: 1,
  config: { tickHz: 20, maxPlayers: 2 },
  init: (ctx) => void Object.assign(ctx.shared, { presses: 0 }),
  onJoin: (ctx, { id }) => void ctx.entities.spawn({ id, owner: id }),
  onLeave: (ctx, { id }) => ctx.entities.remove(id),
  onInput(ctx, id, { moveX, buttons }) {
    ctx.entities.get(id).x += moveX;
    if (buttons & 2) ctx.shared.presses++;
    if (buttons & 4)
      ctx.emit("fired", ctx.projectiles.launch({ kind: "bolt", x: 0, y: 0, z: 0, vx: 20, vy: 0, vz: 0 }));
  },
  onCommand(ctx, id, name, data) {
    if (name === "jump") ctx.entities.update(id, { x: 100, epoch: 1 });
    if (name === "tell") ctx.shared.told = data;
    if (name === "peek") ctx.emit("seen", ctx.player(id).private.told);
    if (name === "whisper") ctx.player(id).private.told = data;
    if (name === "show") ctx.entities.get(id).visibleTo = data;
    if (name === "restart") ctx.restart();
    if (name === "close") ctx.close();
    ctx.emit("done", name);
  },
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

function play(options = {}, module = game) {
  let now = 0;
  const pads: (Pad | null)[] = [null];
  vi.spyOn(performance, "now").mockImplementation(() => now);
  vi.stubGlobal("navigator", { getGamepads: () => pads });
  const session = playOffline(module, options);
  const after = (ms: number) => {
    now += ms;
    return session.frame(now);
  };
  after(0);
  return { session, after, pads };
}

const pad = (index: number, pressed: boolean, x = 0): Pad => ({
  index,
  connected: true,
  axes: [x, 0],
  buttons: [{ pressed }],
});

test("the first seat is there at once, and its body is drawn smoothly between ticks", () => {
  const { session, after } = play({ name: "Ann" });
  expect(session.players).toMatchObject([{ id: session.id, seat: 1, name: "Ann" }]);
  session.input.moveX = 1;
  const drawn = [50, 12.5, 12.5, 25, 25].map((ms) => [after(ms), session.me().x]);
  expect(drawn).toEqual([
    [1, 0],
    [0, 0.25],
    [0, 0.5],
    [1, 1],
    [0, 1.5],
  ]);
  expect(session.confirmed.entities()[0].x).toBe(2);
  expect([session.confirmed.tick, session.viewTick]).toEqual([3, 2.5]);
});

test.each([
  ["jump", 100],
  ["restart", 0],
])("nothing slides across a %s", (command, x) => {
  const { session, after } = play();
  session.input.moveX = 1;
  after(200);
  session.send(command);
  after(75);
  expect(session.me().x).toBe(x);
});

test("a hidden tab is a pause", () => {
  const { session, after } = play();
  expect(after(60_000)).toBe(1);
  expect(after(50)).toBe(1);
  expect(session.tick).toBe(3);
});

test("a press between two ticks counts once, and a shot gets the id that was foretold", () => {
  const { session, after } = play();
  const heard: unknown[] = [];
  session.on("fired", (id) => heard.push(id), { at: "confirmed" });
  session.on("$shared", ({ presses }) => heard.push(presses));
  const id = session.predictProjectile({ kind: "bolt" });
  session.input.buttons = 6;
  after(10);
  session.input.buttons = 0;
  after(115);
  expect(heard).toEqual([1, id]);
  expect(session.entities().find((entity) => entity.id === id).x).toBe(0.5);
});

test("a gamepad joins on a press, drives its own seat, and leaves when it is unplugged", () => {
  const { session, after, pads } = play();
  const seated = () => session.players.map(({ id }) => id);
  pads.push(pad(1, false), pad(2, false));
  after(50);
  expect(seated()).toEqual(["p1"]);
  pads.splice(1, 2, pad(1, true, 1), pad(2, true));
  after(50);
  after(100);
  expect(seated()).toEqual(["p1", "p2"]);
  expect(session.confirmed.entities().map(({ x }) => x)).toEqual([0, 2]);
  pads.splice(1, 2, null, pad(2, false));
  after(50);
  expect(seated()).toEqual(["p1"]);
  pads[2] = pad(2, true); // the room was full at its first press
  after(50);
  expect(seated()).toEqual(["p1", "p4"]);
});

test("a room that closes tells its last events first, and then takes no more", async () => {
  const { session, after } = play();
  const heard: unknown[] = [];
  for (const type of ["$shared", "done", "$status"]) session.on(type, (data) => heard.push(data));
  session.send("tell", [1]);
  after(50);
  session.send("close");
  after(50);
  expect(heard).toEqual([
    { presses: 0, told: [1] },
    "tell",
    "close",
    { status: "closed", code: "closing", message: "the match has ended" },
  ]);
  expect(after(50)).toBe(0);
  expect(() => session.send("jump")).toThrow("the session has ended");
  await session.leave();
});

test.each([
  ["whisper", 1, "player p1 has private data"],
  ["show", { team: 1 }, 'entity "p1" has a visibleTo'],
  ["show", ["p1"], 'entity "p1" has a visibleTo'],
])("a room that keeps something from a player closes, as under rollback (%s %j)", (command, data, says) => {
  const { session, after } = play();
  session.send("peek");
  session.send("show", "always");
  after(50);
  expect(session.status).toBe("connected");
  session.send(command, data);
  after(50);
  expect(session.error).toMatchObject({ code: "fault", message: expect.stringContaining(says) });
});

test("a room that keeps failing closes with the code that a server gives", () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const { session, after } = play({}, { ...game, step: (ctx) => void (ctx.tick > 1 && JSON.parse("")) });
  after(200);
  expect(session.error.code).toBe("fault");
});

test("the first frame tells of the players and the data, and commands have the limits that they have online", () => {
  const session = playOffline(game);
  const heard: unknown[] = [];
  for (const type of ["$shared", "$players"]) session.on(type, (data) => heard.push(data));
  session.frame();
  expect(heard).toEqual([{ presses: 0 }, session.players]);
  expect(session.sync).toBe("rollback");
  const still = play().session;
  for (let i = 0; i < 60; i++) still.send("wave");
  expect(() => still.send("wave")).toThrow("60 commands");
});

test("leaving closes the session, after the commands already sent", async () => {
  const { session, after } = play();
  const heard: unknown[] = [];
  session.on("done", (name) => heard.push(name));
  session.send("jump");
  await session.leave();
  after(0);
  expect([session.status, session.error.code, heard]).toEqual(["closed", "left", ["jump"]]);
});

test("a bad option, and a player whom the game turns away, are refused", () => {
  expect(() => playOffline(game, { sed: 1 } as object)).toThrow(
    'playOffline: unknown option "sed"; did you mean "seed"?',
  );
  expect(() => playOffline({ ...game, onAdmit: () => "not today" })).toThrow("not today");
});

test("a page that only connects loads none of the room at first", () => {
  const words = "onAdmit changes nothing";
  expect(bundle('export * from "sametick/rollback";', "esm")).toContain(words);
  expect(bundleInParts('export * from "sametick";').first.join()).not.toContain(words);
});
