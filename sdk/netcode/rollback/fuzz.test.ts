// Each decoder is fed mangled copies of what the Go host really sent.

import { expect, test } from "vitest";
import { Link } from "../../link/link.ts";
import { compile } from "../../room/game.ts";
import { Page } from "../../testing/page.ts";
import { below, mutate, seeded } from "../../testing/random.ts";
import { Ring } from "../../testing/ring.ts";
import { NO_BYTES } from "../../wire/bytes.ts";
import { Client } from "./client.ts";
import { readDown, writeUp } from "./packets.ts";

const ROUNDS = 120;
const SYNC = 0;
/** Whose turn it is to be mangled: a kind of message, or a sync payload. */
const KINDS = [1, 2, 3, 3, 4, 6, SYNC, SYNC];
const TICK = 1000 / 60;
const LINK = { period: TICK, maxMessage: 1 << 20, start: 0 };

/** A reliable message, or a sync payload. */
interface Part {
  reliable: boolean;
  bytes: Uint8Array;
}

async function capture(): Promise<{ parts: Part[]; code: string }> {
  const ring = new Ring({ lossless: true });
  const page = new Page(ring);
  const parts: Part[] = [];
  const handler = {
    message: (bytes: Uint8Array) => void parts.push({ reliable: true, bytes }),
    sync: (bytes: Uint8Array) => parts.push({ reliable: false, bytes }) > 0,
    fate() {},
  };
  const reader = new Link(0, handler, LINK);
  reader.sent = 1000; // so that every ack is plausible
  page.onSocket = (socket) => {
    socket.tamper = (packet) => {
      reader.receive(0, packet);
      return [packet];
    };
  };
  const ann = await ring.watch({}, page);
  ann.session.input.yaw = 1;
  ann.session.send("say", "x".repeat(2000));
  await ring.settle((await ring.play()).session.leave());
  await ring.close(ann);
  return { parts, code: ring.code };
}

test("the examples of the protocol's document", () => {
  const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
  const frames = [{ tick: 4, flags: 1, bytes: Uint8Array.of(0xff) }];
  expect(readDown(Buffer.from("05005025fd03", "hex"), 0)).toEqual({ tick: 5, early: -1, frames });
  const up = { received: 3, told: 3, missing: [true, false], inputs: [[0, 0, 0, 0, 0, 1]], last: 9 };
  expect(hex(writeUp(up))).toBe("0300d02901004002");
});

test("a mangled message, snapshot or frame is taken, is dropped, or ends the session with a code", async () => {
  const { parts, code } = await capture();
  const game = compile(code);
  expect(new Set(parts.filter(({ reliable }) => reliable).map(({ bytes }) => bytes[0]))).toEqual(
    new Set([1, 2, 3, 4, 6]),
  );
  const random = seeded(1);
  const endings = new Set<string>();
  let badPackets = 0;
  for (let round = 0; round < ROUNDS; round++) {
    let ended = false;
    const listener = {
      event() {},
      players() {},
      ended({ code }: { code: string }) {
        if (!ended && code.length > 0) endings.add(code);
        ended = true;
        client.release();
      },
    };
    const client: Client = new Client(0, listener, game, 0);
    const host = new Link(0, { message() {}, sync: () => true, fate() {} }, LINK);
    const lane = parts.filter(({ reliable, bytes }) => (reliable ? bytes[0] : SYNC) === KINDS[round % KINDS.length]);
    const victim = round > 0 ? lane[below(random, lane.length)] : undefined;
    let now = 0;
    for (const part of parts) {
      const bytes = part === victim ? mutate(random, part.bytes) : part.bytes;
      if (part.reliable) host.queue(bytes);
      if (part.reliable && round === 0) host.queue(Uint8Array.of(200, 1)); // a later release's, to be passed over
      do {
        now += TICK;
        client.receive(now, host.send(now, part.reliable ? NO_BYTES : bytes));
      } while (part.reliable && host.due(now));
      client.attach(now, { send: (packet) => void host.receive(now, packet) }, false);
      const play = client.ready();
      if (play && !ended && part === victim) client.frame(play, now, now, {});
      if (ended) break;
    }
    if (round === 0) expect([...endings]).toEqual(["closing"]);
    badPackets += client.telemetry.badPackets;
  }
  expect([...endings]).toEqual(expect.arrayContaining(["protocol", "fault"]));
  expect(badPackets).toBeGreaterThan(0);
});
