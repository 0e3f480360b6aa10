// Each decoder is fed mangled copies of what the Go host really sent.

import { expect, test } from "vitest";
import { Link } from "../../link/link.ts";
import { parsePacket } from "../../link/packet.ts";
import { counting, every, fire, wander } from "../../testing/bots.ts";
import { Match } from "../../testing/match.ts";
import { Page } from "../../testing/page.ts";
import { below, mutate, seeded } from "../../testing/random.ts";
import { Arrivals } from "./arrivals.ts";
import type { Ending } from "./authority.ts";
import { Client } from "./client.ts";
import { Telemetry } from "./telemetry.ts";
import { WorldCopy } from "./worlds.ts";

const TICK = 1000 / 30;
const ROUNDS = 1500;
const MESSAGE_KINDS = 11;

async function capture(): Promise<Uint8Array[]> {
  const match = new Match({ lossless: true, game: "course" });
  const page = new Page(match);
  const packets: Uint8Array[] = [];
  const joining = page.join();
  page.onSocket = (socket) => {
    socket.tamper = (packet) => [packets[packets.push(packet) - 1]];
  };
  const seat = await joining;
  wander(seat);
  every(seat, 10, () => fire(seat));
  seat.session.send("churn");
  seat.session.send("share", 20);
  seat.session.send("charge", { id: "cell", x: 0.5, count: 3 });
  seat.session.send("volley", 1, { projectiles: [{ kind: "bolt" }] });
  seat.session.send("freeze", true);
  seat.session.send("put", { id: "sign", data: "x".repeat(1000) });
  await match.settle((await match.join()).session.leave());
  await match.settle(seat.session.leave());
  return packets;
}

/** A link that has sent enough for every ack in a capture to be plausible. */
function linkTo(message: (message: Uint8Array) => void): Link {
  const link = new Link(0, { message, sync: () => true, fate() {} }, { period: TICK, maxMessage: 2000, start: 0 });
  link.sent = 1000;
  return link;
}

function messagesOf(packets: Uint8Array[]): Uint8Array[] {
  const messages: Uint8Array[] = [];
  const link = linkTo((message) => messages.push(message));
  for (const packet of packets) link.receive(0, packet);
  return messages;
}

function listening(endings: Ending[]) {
  return { event() {}, players() {}, ended: (ending: Ending) => void endings.push(ending) };
}

test("a link takes mangled packets without throwing, and delivers no message past its limit", async () => {
  const packets = await capture();
  const random = seeded(4);
  const results = new Set<unknown>();
  let longest = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const link = linkTo((message) => {
      longest = Math.max(longest, message.length);
    });
    for (const packet of packets.slice(0, 8)) results.add(link.receive(round, mutate(random, packet)));
    expect(parsePacket(link.send(round, new Uint8Array()))).toBeDefined();
  }
  expect(results).toEqual(new Set([undefined, "malformed", "too long"]));
  expect(longest).toBeLessThanOrEqual(2000);
});

test("a mangled message is taken, or ends the session with the code protocol", async () => {
  const messages = messagesOf(await capture());
  expect(new Set(messages.map((message) => message[0]))).toEqual(new Set(counting(1, MESSAGE_KINDS)));
  const random = seeded(5);
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const endings: Ending[] = [];
    const arrivals = new Arrivals(listening(endings), new Telemetry(), new WorldCopy(() => {}), () => {});
    const index = below(random, messages.length);
    for (const message of messages.slice(0, index)) arrivals.message(message);
    const mangled = mutate(random, messages[index]);
    arrivals.message(mangled);
    if (endings[0]?.code === "protocol") refused++;
    else if (endings.length > 0) expect(mangled[0]).toBe(6);
    for (const { id, seat } of arrivals.players) expect([typeof id, typeof seat]).toEqual(["string", "number"]);
  }
  expect(refused).toBeGreaterThan(ROUNDS / 2);
  expect(refused).toBeLessThan(ROUNDS);
});

test("a later release's message is passed over", () => {
  const endings: Ending[] = [];
  const arrivals = new Arrivals(listening(endings), new Telemetry(), new WorldCopy(() => {}), () => {});
  for (const message of ['\x01{"player":"p1","tickHz":30,"weather":1}', "\x70later", '\x06{"code":"flooded"}']) {
    arrivals.message(new TextEncoder().encode(message));
  }
  expect(endings.map(({ code }) => code)).toEqual(["flooded"]);
});

test("a mangled state is refused whole, or leaves a picture that can be drawn", async () => {
  const packets = await capture();
  const [welcome] = messagesOf(packets);
  const states = packets.map((packet) => parsePacket(packet)?.sync as Uint8Array).filter((sync) => sync.length > 0);
  const random = seeded(6);
  let taken = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const arrivals = new Arrivals(listening([]), new Telemetry(), new WorldCopy(() => {}), () => {});
    arrivals.message(welcome);
    const play = arrivals.play as NonNullable<Arrivals["play"]>;
    for (let i = 0; i < 20; i++) play.makeInputs(2 * TICK, { moveX: 1 });
    const index = 1 + below(random, states.length - 1);
    for (const state of states.slice(0, index)) play.takeState(0, state);
    const held = () => [play.own.applied, ...[...play.mirror.byId.values()].map((e) => `${e.id} ${e.samples.length}`)];
    const before = held();
    if (play.takeState(0, mutate(random, states[index]))) taken++;
    else expect(held(), `round ${round}`).toEqual(before);
    play.draw(TICK, TICK, 0);
    expect(play.own.pending.length).toBe(play.own.sent - play.own.applied);
  }
  expect(taken).toBeGreaterThan(ROUNDS / 50);
  expect(taken).toBeLessThan(ROUNDS);
});

test("a reliable message that claims to be too long ends the session before it is stored", () => {
  const endings: Ending[] = [];
  const client = new Client(0, listening(endings), 0);
  const [header, segment, aMebibyte] = [
    [1, 0, 0, 0, 0x40],
    [0, 0, 2 * 3],
    [0x80, 0x80, 0x40],
  ];
  client.receive(0, Uint8Array.of(...header, ...segment, ...aMebibyte));
  expect(endings).toEqual([{ code: "protocol", message: "the server sent a message that is too long" }]);
});
