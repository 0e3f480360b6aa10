// A module that uses every member of ctx, rightly and wrongly, as its room's random stream tells it to. It keeps what
// each call gave or threw in its state, so a room that differs in anything gets another hash.
//
// It uses the globals that only a bundle replaces when the option `bundled` is set.

const KINDS = ["rock", "bird", "", "😀", "\uffff"];
const WORLD = {
  boxes: [
    [-900, -900, -16, 900, 900, 0],
    [40, -60, 0, 80, 60, 50],
  ],
  ramps: [[-200, -50, 0, -100, 50, 40, 0, 0, 40]],
};
const MEMBERS = [
  "x",
  "y",
  "vz",
  "duck",
  "cap",
  "mstate",
  "flags",
  "epoch",
  "hp",
  "lean",
  "ammo",
  "kind",
  "owner",
  "data",
];

class Thing {
  size = 1;
}
// Refusals quote it, and a minifier would change it.
Object.defineProperty(Thing, "name", { value: "Thing" });

const below = (ctx, n) => Math.floor(ctx.random() * n);
const pick = (ctx, list) => list[below(ctx, list.length)];
const oneIn = (ctx, n) => below(ctx, n) === 0;
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

/** Anything that state may hold. */
function plain(ctx) {
  const holed = [1, undefined];
  holed[3] = 4;
  return pick(ctx, [
    ...[0, -0, -1, 1.5, 0.1, 1e-7, 2e9, 1234567.5, -3e9, 5e9, 1e300, Number.MAX_SAFE_INTEGER, NaN, Infinity, -Infinity],
    ...[undefined, null, true, "", "always", "everyone", "$x", 'a"\n\u0001é', "\ud800\ud800 \udc00", "é".repeat(40)],
    ...[{}, { team: 1 }, { $only: undefined }, { $Set: [1] }, { b: 1, 2: 2, a: undefined, 1: 3 }, { x: 1, y: "2" }],
    ...[holed, ["p1", "p2"], nested(33), "x".repeat(1100), JSON.parse('{"__proto__":{"a":[1]}}')],
    Object.assign(Object.create(null), { $a: [undefined] }),
    new Set([1, "a", { b: undefined }]),
    new Map<unknown, unknown>([
      ["k", [1]],
      [{ a: 1 }, undefined],
    ]),
    ...[Uint8Array.of(1, 255), Float32Array.of(0.1, -0, NaN), Int16Array.of(-3), new Uint32Array(0)],
  ]);
}

/** Anything at all. */
function odd(ctx) {
  if (!oneIn(ctx, 3)) return plain(ctx);
  const cycle = { list: [] as unknown[] };
  cycle.list.push(cycle);
  const getter = Object.defineProperty({}, "x", { get: () => 1, enumerable: true });
  const live = [ctx.entities.all()[0], ctx.players[0]];
  const unplain = [() => 1, BigInt(1), Symbol.iterator, /a/, new Thing(), cycle, getter, ...live];
  const one = pick(ctx, unplain);
  return pick(ctx, [one, one, { a: [new Map([["key", one]])] }, "y".repeat(70_000), new Array(5000).fill(1)]);
}

const mostly = (ctx, right) => (oneIn(ctx, 7) ? odd(ctx) : right);
const span = (ctx, most) => ctx.between(-most, most);
const point = (ctx, most = 120) => mostly(ctx, { x: span(ctx, most), y: span(ctx, most), z: ctx.between(-5, 60) });
const freeId = (ctx) => mostly(ctx, pick(ctx, ["e", "😀", "\uffff", "p1.3."]) + below(ctx, 12));
const who = (ctx) => mostly(ctx, pick(ctx, [...ctx.players, ...ctx.players.map((p) => p.id), "p0"]));
const targets = (ctx) =>
  mostly(ctx, pick(ctx, [undefined, { radius: 70 }, { kinds: ["rock", "bolt", "rock"], radius: 90 }, { kinds: [""] }]));

function which(ctx) {
  const entity = pick(ctx, ctx.entities.all(pick(ctx, ["", "bolt"])));
  return mostly(ctx, oneIn(ctx, 2) ? entity : (entity?.id ?? "none"));
}

function fields(ctx) {
  const given = { kind: pick(ctx, KINDS), x: below(ctx, 4) * 20, y: below(ctx, 4) * 20, z: 1, ammo: span(ctx, 9) };
  const more = pick(ctx, [{}, {}, { owner: ctx.players[0]?.id }, { visibleTo: plain(ctx) }, { flgs: 1 }, { duck: 1 }]);
  return { ...given, ...more, ...(oneIn(ctx, 4) && { [pick(ctx, MEMBERS)]: odd(ctx) }) };
}

function write(ctx, live, names, right) {
  if (!live) return undefined;
  live[pick(ctx, [...names, "id", "nme"])] = oneIn(ctx, 2) ? odd(ctx) : pick(ctx, right);
  return { ...live, private: undefined };
}

function flood(count, call) {
  for (let i = 0; i < count; i++) call(i);
}

const launch = (ctx, id) =>
  ctx.projectiles.launch({ ...fields(ctx), kind: "bolt", id, vx: span(ctx, 900), vy: 3, vz: 40, g: mostly(ctx, 9.81) });

const ACTS = [
  (ctx) => ({ ...ctx.entities.spawn({ id: freeId(ctx), ...fields(ctx) }) }),
  (ctx) => ctx.entities.spawn(mostly(ctx, { ...ctx.entities.all()[0], id: freeId(ctx) })).id,
  (ctx) => JSON.stringify(ctx.entities.get(which(ctx))),
  (ctx) => [{ ...ctx.entities.update(which(ctx), mostly(ctx, fields(ctx))) }, ctx.entities.all("rock").length],
  (ctx) => write(ctx, pick(ctx, ctx.entities.all()), [...MEMBERS, "visibleTo", "t0"], [3.3, -7.9, "rock", "p2"]),
  (ctx) => write(ctx, pick(ctx, ctx.players), ["team", "body", "viewpoint", "frozen", "seat"], [1, 2, false, "e1"]),
  (ctx) => ctx.entities.remove(which(ctx)),
  (ctx) => {
    const [first] = ctx.entities.all("rock");
    ctx.entities.remove(first);
    return first && [first.x, ctx.entities.spawn({ id: first.id, cap: 0 }) === first, first.x, "x" in first];
  },
  (ctx) => [ctx.entities.ownedBy(who(ctx))?.id, ctx.entities.bodyOf(who(ctx))?.id],
  (ctx) => ctx.entities.all(mostly(ctx, pick(ctx, KINDS))).map((e) => e.id),
  (ctx) => ctx.entities.near(point(ctx, 0), mostly(ctx, 90), mostly(ctx, pick(ctx, KINDS))).map((e) => e.id),
  (ctx) => launch(ctx, undefined),
  (ctx) => launch(ctx, freeId(ctx)),
  (ctx) =>
    ctx.projectiles.launch(mostly(ctx, { kind: "", x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: pick(ctx, [0, undefined]) })),
  (ctx) => ctx.projectiles.at(which(ctx), mostly(ctx, pick(ctx, [undefined, ctx.tick + 0.5]))),
  (ctx) => ctx.projectiles.sweep(which(ctx), targets(ctx)),
  (ctx) => ctx.rewind.hitscan(point(ctx, 30), point(ctx), oneIn(ctx, 3) ? { range: span(ctx, 99) } : targets(ctx)),
  (ctx) => [ctx.rewind.at(which(ctx)), ctx.rewind.origin],
  (ctx) => [ctx.world.raycast(point(ctx), point(ctx), mostly(ctx, 500)), ctx.world.hash],
  (ctx) => [
    ctx.world.sphereContacts(point(ctx), 40),
    ctx.world.sweepSphere(point(ctx), mostly(ctx, 4), point(ctx), 500),
  ],
  (ctx) => ctx.world.sweepHull({ radius: 8, height: mostly(ctx, 30) }, point(ctx), point(ctx), 500),
  (ctx) => ctx.emit(mostly(ctx, "told"), odd(ctx)),
  (ctx) => ctx.emit("told", plain(ctx), pick(ctx, [who(ctx), [who(ctx), who(ctx)], { team: 1 }, { tem: 1 }])),
  (ctx) => ctx.effect(mostly(ctx, pick(ctx, ["e1", "s".repeat(300)])), mostly(ctx, "spark"), odd(ctx)),
  (ctx) => [
    ctx.player(who(ctx))?.name,
    ctx.team(mostly(ctx, 1)).map((p) => ({ ...p })),
    Object.is(ctx.players, ctx.players),
  ],
  (ctx) => ctx.players.reverse().map((p) => p.id),
  (ctx) => [ctx.tick, ctx.frame, ctx.dt, ctx.confirmed, { ...ctx.room }, ctx.options, ctx.config],
  (ctx) => ctx.between(mostly(ctx, 1), mostly(ctx, 2)),
  (ctx) => [ctx.math.sin(below(ctx, 4000)), ctx.math.mul(below(ctx, 4000), 77), ctx.log("a line", ctx.tick)],
  (ctx) => ctx.lock(mostly(ctx, oneIn(ctx, 4))),
  (ctx) => ctx.setMetadata(odd(ctx)),
  (ctx) => ctx.report(mostly(ctx, "result"), odd(ctx)),
  (ctx) => Reflect.set(ctx.state.kept, below(ctx, 6), plain(ctx)),
  (ctx) => Reflect.set(ctx.shared, pick(ctx, ["a", "b"]), oneIn(ctx, 3) ? { unsent: [() => 1] } : sendable(ctx)),
  (ctx) => Reflect.set(pick(ctx, ctx.players) ?? {}, "private", pick(ctx, [undefined, sendable(ctx), [nested(40)]])),
  (ctx) => oneIn(ctx, 12) && ctx.kick(who(ctx)),
  (ctx) => ctx.tick > 100 && oneIn(ctx, 20) && ctx.close(),
  (ctx) =>
    oneIn(ctx, 3) && ctx.restart(mostly(ctx, { bundled: ctx.options.bundled, round: below(ctx, ROUNDS.length + 1) })),
  (ctx) => oneIn(ctx, 20) && flood(300, (i) => ctx.emit("flood", i, i % 2 ? undefined : ctx.players.slice(0, 1))),
  (ctx) => oneIn(ctx, 20) && flood(300, () => ctx.report("flood")),
  (ctx) => oneIn(ctx, 9) && flood(300, () => ctx.projectiles.launch({ ...ctx.entities.all("bolt")[0], owner: "p1" })),
  (ctx) => {
    if (!ctx.options.bundled) return 0;
    const unsorted = [3, 1, 2, 5, 4].sort(() => Math.random() - 0.5);
    return [
      unsorted,
      Date.now(),
      performance.now(),
      Math.atan2(ctx.random(), 0.3),
      Math.hypot(1, 2, 3),
      Math.tan(ctx.tick),
    ];
  },
  (ctx) => ctx.options.bundled && oneIn(ctx, 5) && nested(300),
];

/** What shared data may hold. A class's instance there would be sent, and then spoil the snapshot. */
const sendable = (ctx) => ({ at: ctx.tick, value: plain(ctx) });

/** What `setup` gives for the option `round`. Some of them a restart refuses. */
const ROUNDS = [
  undefined,
  { config: { preset: { name: "topdown", params: { speed: 300 } }, maxEntities: 12, fixedScale: 4096 } },
  { config: { preset: { name: "vehicle" } }, world: { boxes: [WORLD.boxes[0]] } },
  { config: { maxPlayers: 2 } },
  { config: { tickHz: 50 } },
  { config: { maxPlayers: 300, fixedScale: 2 } },
  { config: { maxEntities: 0 } },
  { config: { rollback: { inputDelay: 2 } } },
  { config: { inputs: [] } },
];

function act(ctx, hook, count) {
  for (let i = 0; i < count; i++) {
    const n = below(ctx, ACTS.length);
    try {
      ctx.state.log.push([hook, n, ACTS[n](ctx)]);
    } catch (error) {
      ctx.state.log.push([hook, n, String(error)]);
      if (oneIn(ctx, hook === "step" ? 400 : 40)) throw error;
    }
  }
}

export default {
  contract: 1 as const,
  config: {
    tickHz: 20,
    maxPlayers: 5,
    maxEntities: 40,
    preset: { name: "firstperson" },
    lagComp: { buttons: 1 },
    fields: { lean: { blend: true }, ammo: { type: "i32" } },
    inputs: ["tilt"],
  },
  world: WORLD,
  setup({ round = 0 }) {
    if (!(round < ROUNDS.length)) throw new Error("there is no such round");
    return ROUNDS[round];
  },
  init(ctx) {
    ctx.state = { log: [], kept: {} };
    ctx.report("begun", ctx.options);
    for (const call of [() => launch(ctx, "early"), () => ctx.restart()]) {
      try {
        call();
      } catch (error) {
        ctx.state.log.push(String(error));
      }
    }
  },
  onAdmit(ctx, player) {
    player.team = 9;
    player.private.seen = true;
    act(ctx, "onAdmit", 4);
    // Only the answer outlasts this hook.
    const words = ctx.state.log.slice(-4).filter((entry) => String(entry[2]).startsWith("TypeError"));
    return player.id.endsWith("4") ? `no, ${player.name}: ${words.join().replace(/[^ -~]/g, "")}` : undefined;
  },
  onJoin(ctx, player) {
    ctx.state.log.push({ ...player });
    if (!ctx.entities.get(player.id) && ctx.entities.all().length < ctx.config.maxEntities) {
      ctx.entities.spawn({ id: player.id, kind: "player", owner: player.id, x: oneIn(ctx, 9) ? 1e9 : 0, z: 1 });
    }
    act(ctx, "onJoin", 1);
  },
  onLeave(ctx, player, reason) {
    ctx.state.log.push([reason, { ...player }, ctx.player(player.id)]);
    ctx.entities.remove(player.id);
  },
  onInput(ctx, id, input) {
    ctx.state.log.push([id, input]);
    act(ctx, "onInput", 1);
  },
  onCommand(ctx, id, name, data) {
    ctx.state.log.push([id, name, data]);
    act(ctx, "onCommand", 2);
  },
  onMessage(ctx, name, data) {
    ctx.state.log.push([name, data]);
    if (data?.n % 8 === 0) ctx.setMetadata(() => "a fault that counts against nobody");
  },
  step(ctx) {
    ctx.state.log = ctx.state.log.slice(-24);
    act(ctx, "step", 6);
    if (ctx.options.doomed && ctx.frame % 9 === 8) throw "doom";
  },
  onClose(ctx) {
    ctx.shared.closedAt = ctx.tick;
    ctx.emit("closed");
  },
};
