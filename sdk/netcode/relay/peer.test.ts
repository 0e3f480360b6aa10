import { expect, test } from "vitest";
import { mutate, seeded } from "../../testing/random.ts";
import { Writer } from "../../wire/writer.ts";
import { decodeMessage } from "./messages.ts";
import { stateProblem } from "./state.ts";
import { IDLE, Rig, stateAt } from "./testing/rig.ts";

function rigWith(...ids: number[]): Rig {
  const rig = new Rig();
  for (const id of ids) rig.introduce(id);
  return rig;
}

test("an actor is drawn 100 ms back, goes on for at most 50 ms past its newest state, and expires after 3 s", () => {
  const rig = rigWith(2);
  expect(rig.sees(2)).toBeUndefined();
  rig.glide(2, 10);
  const drawn = (later: number) => {
    const state = rig.sees(2, later);
    return state && [state.root, state.bodies[1], state.anchors[0]].map(({ position }) => +position.x.toFixed(6));
  };
  expect([0, 20, 130, 2999, 3000].map(drawn)).toEqual([
    [9, 9, 9],
    [9.2, 9.2, 9.2],
    [10.3, 10.3, 10],
    [10.5, 10.5, 10],
    undefined,
  ]);
});

test("a turn is blended the short way, and a teleport is not blended at all", () => {
  const rig = rigWith(2);
  const turned = (degrees: number, x = 0, jumps = 0) => {
    const state = { ...stateAt(x), jumps };
    const half = (degrees * Math.PI) / 360;
    state.root.rotation = { x: 0, y: Math.sin(half), z: 0, w: Math.cos(half) };
    rig.now += 50;
    rig.deliver(rig.records(2, state));
  };
  // These two come off the wire with opposite signs.
  turned(260);
  turned(280);
  turned(280, 500, 1);
  const { y, w } = rig.sees(2, 25)?.root.rotation ?? { y: 0, w: 0 };
  expect(y / w).toBeCloseTo(-1, 2);
  expect([75, 100].map((later) => rig.sees(2, later)?.bodies[0].position.x)).toEqual([0, 500]);
});

test("proxies are the enabled bodies within reach, moved on by at most 50 ms, for half a second", () => {
  const rig = rigWith(2, 3);
  const coming = { ...stateAt(1.4, -10), flags: 0xffff_ffff };
  coming.bodies[0].disabled = true;
  rig.deliver(rig.records(2, coming));
  rig.deliver(rig.records(3, stateAt(1.4)));
  const proxies = (later: number, x = 0) =>
    rig.peer
      .proxies(rig.now + later, stateAt(x).bodies)
      .map(({ id, index, key, flags, position }) => [id, index, key, flags, +position.x.toFixed(2)]);
  expect(proxies(20)).toEqual([[2, 1, 5, 0xffff_ffff, 1.2]]);
  expect(proxies(499)).toEqual([[2, 1, 5, 0xffff_ffff, 0.9]]);
  expect(proxies(500)).toEqual([]);
  expect(proxies(0, 40)).toEqual([]);
});

test("an unknown outfit becomes the first, and an unknown rig stands in the idle pose", () => {
  const rig = new Rig();
  rig.introduce(2, "../../secret", "spider");
  rig.introduce(3, "red", "human");
  for (const id of [2, 3]) rig.deliver(rig.records(id, stateAt(4)));
  expect([...rig.peer.roster.fellows.values()].map(({ player }) => player)).toMatchObject([
    { outfit: "plain", rig: "human", foreignRig: true },
    { outfit: "red", rig: "human", foreignRig: false },
  ]);
  expect([2, 3].map((id) => rig.sees(id)?.anchors[0].position)).toEqual([IDLE.position, { x: 4, y: 0, z: 0 }]);
});

test("what is cut off, foreign, stale, baseless or out of range is counted, and never drawn", () => {
  const rig = rigWith(2);
  const late = rig.records(2, stateAt(1));
  rig.deliver(rig.records(2, stateAt(1)));
  rig.deliver(late);
  rig.deliver(rig.records(2, stateAt(7), { generation: 2 }));
  rig.deliver(rig.records(2, stateAt(7), { baseline: 3 }));
  rig.deliver(rig.records(2, stateAt(7), { spoil: (words) => words.fill(426, 4, 5) }));
  rig.guest.receive(rig.now, rig.packet(rig.records(2, stateAt(7))).subarray(0, -1));
  rig.guest.receive(rig.now, rig.packet(rig.records(2, stateAt(7))).fill(2, 0, 1));
  expect(rig.peer.counts).toMatchObject({ stale: 4, missingBaselines: 2, badPackets: 2, foreign: 1 });
  expect(rig.sees(2, 200)?.root.position.x).toBe(1);
});

test("bodies go up at 20 Hz and anchors at 10 Hz; behind a full socket the newest replaces the rest", () => {
  const rig = new Rig();
  const play = (frames: number) => {
    for (let frame = 0; frame < frames; frame++) {
      rig.peer.publish(rig.now, stateAt(rig.now / 1000));
      rig.deliver();
      rig.now += 1000 / 64;
    }
    return rig.uploads.splice(0).length;
  };
  expect(play(128)).toBe(60);
  rig.congested = true;
  expect(play(64)).toBe(0);
  rig.congested = false;
  expect(play(1)).toBe(2);
  expect(rig.peer.telemetry()).toMatchObject({ drops: 30, queueTimeMs: 1000, loss: 0 });
});

test("a last state that was lost is sent again, and one that is not finite never leaves", () => {
  const rig = new Rig();
  expect(() => rig.peer.publish(rig.now, stateAt(0, Number.NaN))).toThrow("publish: body 0: the velocity is [NaN 0 0]");
  expect(() => rig.peer.publish(rig.now, { ...stateAt(0), anchors: [] })).toThrow("the layout has 2 and 1");
  expect(rig.peer.counts.refused).toBe(2);
  rig.acknowledges = false;
  rig.peer.publish(rig.now, stateAt(1));
  rig.deliver();
  rig.acknowledges = true;
  for (const end = rig.now + 2000; rig.now < end; rig.now += 50) rig.deliver();
  expect(rig.uploads).toHaveLength(4);
});

test("across a reconnection players stay drawn, and one whom the host no longer names leaves after 10 s", () => {
  const rig = rigWith(2, 3);
  rig.deliver(rig.records(2, stateAt(3)));
  expect(rig.events()).toEqual(["$joined P2", "$joined P3"]);
  rig.connect();
  rig.introduce(2, "", "", 2);
  expect(rig.sees(2)?.root.position.x).toBe(3);
  expect([2, 3].map((id) => rig.peer.send(rig.now, id, Uint8Array.of(1)))).toEqual([true, false]);
  for (const end = rig.now + 10_000; rig.now <= end; rig.now += 500) rig.deliver();
  expect(rig.events()).toEqual(["$left P3"]);
});

test("a later release's message is passed over, and so are its fields at a message's end", () => {
  const rig = new Rig();
  rig.say(Uint8Array.of(0b11100, 0xff)); // kind 6
  expect(rig.guest.ending).toBeUndefined();
  rig.say(Uint8Array.of(0b11010, 0xff, 0xff)); // a goodbye, as left
  expect(rig.guest.ending?.reason).toBe("left");
});

test("a message that makes no sense ends the connection, and so does silence", () => {
  const [confused, deserted] = [new Rig(), new Rig()];
  confused.say(Uint8Array.of(0xff, 0xff));
  deserted.peer.flush(deserted.now + 10_000);
  expect([confused, deserted].map(({ guest }) => guest.ending?.reason)).toEqual(["protocol", "timeout"]);
});

test("fuzz: no record or message throws, or draws what is not finite", () => {
  const random = seeded(8);
  const joined = new Writer();
  joined.uint(3);
  joined.long(2);
  joined.uint(2);
  joined.low(1, 4);
  for (const text of ["Zoë", "red", "human"]) joined.text(text);
  let [drawn, decoded] = [0, 0];
  for (let round = 0; round < 100; round++) {
    const rig = rigWith(2);
    for (let i = 0; i < 30; i++, rig.now += 50) {
      const payload = rig.records(2, stateAt(i, random()), { baseline: i % 3 === 0 ? 0 : i });
      rig.deliver(random() < 0.5 ? payload : mutate(random, payload));
      if (decodeMessage(mutate(random, joined.bytes()))) decoded++;
      const state = rig.sees(2);
      if (!state) continue;
      drawn++;
      expect(stateProblem(state) ?? "").not.toMatch(/NaN|Infinity/);
    }
  }
  expect(Math.min(drawn, decoded)).toBeGreaterThan(100);
});
