import { expect, test } from "vitest";
import { readVectors } from "../../conformance/testing/vectors.ts";
import { defineRoom } from "../module/index.ts";
import { mutate, seeded } from "../testing/random.ts";
import { registerCodec } from "../value/codec.ts";
import { Stream } from "./random.ts";
import { diff, Room } from "./room.ts";

const JOIN = { joins: [{ id: "p1" }] };

const counting = defineRoom<{ state: Record<string, unknown>; fields: "ammo" }>({
  contract: 1,
  config: { fields: { ammo: { type: "i32" } } },
  onJoin: (ctx, { id }) => void ctx.entities.spawn({ id, owner: id, ammo: 3 }),
  step(ctx) {
    ctx.state.roll = ctx.random();
    for (const entity of ctx.entities.all()) entity.x++;
  },
});

/** A room whose `init` has put this in its state. */
const holding = (make: Parameters<typeof defineRoom>[0]["init"]) =>
  new Room({ ...counting, init: (ctx) => void Object.assign(ctx.state, { held: make(ctx) }) } as typeof counting);

test("the random stream gives Go's words", () => {
  for (const { seed, first } of readVectors<{ seed: number; first: number[] }>("random.json")) {
    const stream = new Stream(BigInt(seed));
    expect(first.map(() => stream.next() * 2 ** 32)).toEqual(first);
  }
});

test("a difference is named by its entity and field, and equal rooms have none", () => {
  const [a, b] = [new Room(counting), new Room(counting)];
  a.step(JOIN);
  b.step(JOIN);
  expect(diff(a.snapshot(), b.snapshot())).toEqual([]);
  b.step({ joins: [{ id: "p2" }] });
  const found = diff(a.snapshot(), b.snapshot());
  expect(found).toContainEqual({ path: 'room.entities["p1"].x', a: "1", b: "2" });
  expect(found).toContainEqual(expect.objectContaining({ path: 'room.entities["p2"]', a: "nothing" }));
});

test.each([
  ["field state.state.held.on[0] is a function, which is not plain data", () => ({ on: [() => 1] })],
  [
    "field state.state.held[who] is an entity, which is live",
    (ctx) => new Map([["who", ctx.entities.spawn({ id: "e" })]]),
  ],
  ["field state.state.held is an instance of Date", () => new Date()],
])("state is refused by its path: %s", (words, make) => {
  const [bad, good] = [holding(make), new Room(counting)];
  const before = good.hash();
  expect(() => bad.snapshot()).toThrow(`snapshot: ${words}`);
  expect(() => good.copyFrom(bad)).toThrow(words);
  expect(good.hash()).toBe(before);
});

test("a cycle is refused by its path", () => {
  const room = holding((ctx) => ctx.state);
  expect(() => room.snapshot()).toThrow(/field state.state(.held)+… is nested too deep, or holds itself/);
});

test("a copy shares nothing with its source, and keeps an object that two paths reach as one", () => {
  const game = defineRoom<{ state: { a: { n: number }; b: { n: number }[] } }>({
    contract: 1,
    init(ctx) {
      const both = { n: 0 };
      ctx.state = { a: both, b: [both] };
    },
    step: (ctx) => void ctx.state.a.n++,
  });
  const [source, copy] = [new Room(game), new Room(game)];
  const before = source.hash();
  copy.copyFrom(source);
  copy.step({});
  expect(source.hash()).toBe(before);
  source.step({});
  expect(copy.hash()).toBe(source.hash());
});

test("a class of the engine's brings its own encoding, and a copy fills its instance again", () => {
  let made = 0;
  class Tally {
    n = 0;
    toBytes = () => Uint8Array.of(this.n);
    copyFrom(other: Tally) {
      this.n = other.n;
    }
    static fromBytes(bytes: Uint8Array) {
      made++;
      return Object.assign(new Tally(), { n: bytes[0] });
    }
  }
  registerCodec("Tally", Tally);
  const game = defineRoom<{ state: { tally: Tally } }>({
    contract: 1,
    init: (ctx) => void Object.assign(ctx.state, { tally: new Tally() }),
    step: (ctx) => void ctx.state.tally.n++,
  });
  const [source, copy, restored] = [new Room(game), new Room(game), new Room(game)];
  for (let i = 0; i < 3; i++) {
    source.step({});
    copy.copyFrom(source);
    expect(copy.hash()).toBe(source.hash());
    copy.step({});
  }
  expect(made).toBe(1);
  restored.restore(source.snapshot());
  restored.step({});
  expect(diff(source.snapshot(), restored.snapshot())).toContainEqual({
    path: "state.state.tally.$Tally",
    a: "[3]",
    b: "[4]",
  });
});

test("a snapshot of a later format is refused by name", () => {
  const later = Uint8Array.of(9, 1, 12, ...new TextEncoder().encode("format"), 3, 2); // { format: 2 }
  expect(() => new Room(counting).restore(later)).toThrow("a later release wrote it");
});

test("a damaged snapshot is refused and changes nothing, or else gives a room that runs", () => {
  const room = new Room(counting);
  room.step(JOIN);
  const whole = room.snapshot();
  const hash = room.hash();
  const random = seeded(1);
  let refused = 0;
  for (let i = 0; i < 500; i++) {
    try {
      room.restore(mutate(random, whole));
    } catch (error) {
      expect(String(error)).toMatch(/^Error: restore: /);
      expect(room.hash()).toBe(hash);
      refused++;
    }
    room.step({});
    room.restore(whole);
  }
  expect(refused).toBeGreaterThan(250);
});

test("a bundle's top level runs once for each room, with the room's globals and not the page's", () => {
  const code = `(function (Math, Date, performance, console, host) {
    let steps = 0;
    const step = (ctx) => console.log(++steps, Math.random() === ctx.state.next, Date.now(), host.wallMs() > 0);
    return { room: { contract: 1, step, init: (ctx) => { ctx.state.next = ${new Stream(7n).next()}; } }, unwind() {} };
  })`;
  const { random } = Math;
  const lines: unknown[] = [];
  const rooms = [0, 1, 2].map(() => new Room(code, { seed: 7 }, (...line) => lines.push(line)));
  for (const [i, room] of rooms.entries()) room.step({ predicted: i === 2 });
  expect(lines).toEqual([0, 1].map(() => [1, true, 33, true]));
  expect(Math.random).toBe(random);
});

test.each([
  [{ ...counting, setp() {} }, 'unknown member "setp"'],
  [{ ...counting, config: { tickHz: 5 } }, "config.tickHz is 5; it must be from 10 to 128"],
  [{ ...counting, config: { viewRadius: 5 } }, "under rollback every client has the whole room"],
  [{ ...counting, init: (ctx) => ctx.restart() }, "fault in init at tick 0: TypeError: restart: the round is only"],
  [undefined, "the game is undefined"],
])("a game that cannot start says why: %#", (game, words) => {
  expect(() => new Room(game)).toThrow(words);
});
