// Makes drawn calls on a 3D and a 2D world, some with a spoilt argument, and keeps all that comes of them in state.

import { defineRoom } from "sametick/module";
import { type PhysicsWorld, PhysicsWorld2D, PhysicsWorld3D } from "sametick/movers";

type Call = [method: string, ...args: unknown[]];
type State = { worlds: [PhysicsWorld3D, PhysicsWorld2D]; spare?: PhysicsWorld; joints: number[]; results: unknown[] };

const JUNK = [Number.NaN, 0, -0, -1, 0.5, 1e13, Infinity, "1", "", null, undefined, true, {}, [], [7]];
const IDS = ["a", "b", "crâte", "#1", "x".repeat(65)];

const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(Math.random() * items.length)] as Item;
const within = (most: number): number => (Math.random() * 2 - 1) * most;
const some = (all: object): object => Object.fromEntries(Object.entries(all).filter(() => Math.random() < 0.4));

function draw(w: PhysicsWorld, depth: number, joints: number[]): Call {
  const vector = (most: number): object => ({
    x: within(most),
    y: within(most),
    ...(depth ? { z: within(most) } : {}),
  });
  const axis = (): object => ({ x: within(depth), y: within(depth), z: within(1) });
  const pose = (): object => ({
    position: vector(2),
    ...pick([{}, { angle: within(4) }, { rotation: { ...axis(), w: 1 } }]),
  });
  const motion = (): object => some({ ...pose(), velocity: vector(3), angularVelocity: pick([axis(), within(3)]) });
  const filter = (): object =>
    some({ layer: pick([1, 31]), ignoreLayers: pick([2, 1 << 31, 0xfffffffe]), group: pick([1, 2]) });
  const query = (): object =>
    some({ ignoreIds: ["a", "crâte"], ignoreTypes: [pick(["static", "dynamic"])], ignoreLayers: ~1, sensors: true });
  const shape = pick([
    { type: "sphere", radius: 0.6 },
    { type: "capsule", radius: 0.3, halfHeight: 0.5 },
    { type: "box", halfExtents: { x: 0.7, y: 0.4, z: depth / 2 } },
  ]);
  const rows = 1 + 2 * depth;
  const ground = {
    type: "heightfield",
    columns: 3,
    rows,
    cellSize: 4,
    heights: Array.from({ length: 3 * rows }, () => within(1)),
  };
  const material = {
    mass: 3,
    friction: pick([0, 1]),
    restitution: 0.5,
    linearDamping: 1,
    angularDamping: 2,
    gravityScale: pick([0, 2]),
  };
  const traits = {
    id: pick(IDS),
    type: pick(["static", "kinematic", "dynamic"]),
    fixedRotation: true,
    sensor: Math.random() < 0.3,
  };
  const bodies = w.bodies();
  const body = pick(bodies);
  return pick<Call>([
    ["addBody", { shape, ...motion(), ...some(material), ...some(traits), ...filter() }],
    ["addBody", { shape, position: vector(2) }],
    bodies.length < 2
      ? ["addBody", { type: "static", shape: ground, position: { x: -4, y: -2, z: -4 * depth } }]
      : ["bodies"],
    [bodies.length > 10 ? "removeBody" : "hasBody", body],
    [bodies.length > 12 ? "removeBody" : "getBody", body],
    ["resolveBody", pick(IDS)],
    ["getBody", body],
    ["readPoses", bodies.slice(0, 3)],
    ["setMotion", body, motion()],
    ["setFilter", body, filter()],
    ["applyImpulse", body, vector(3), pick([undefined, vector(2)])],
    ["velocityAt", body, vector(2)],
    [
      "addJoint",
      { a: body, b: pick(bodies), anchor: vector(2), ...some({ type: "hinge", axis: axis(), collide: true }) },
    ],
    [pick(["removeJoint", "hasJoint"]), pick(joints)],
    ["raycast", vector(3), vector(1), pick([2, Infinity]), query()],
    ["shapeCast", { shape, ...pose() }, vector(1), 5, query()],
    ["overlap", { shape, ...pose() }, query()],
  ]);
}

/** Replaces one part, at any depth, or adds one. */
function spoil(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Math.random() < 0.2) return pick(JUNK);
  const parts = value as Record<string, unknown>;
  const key = Math.random() < 0.1 && !Array.isArray(value) ? "postion" : (pick(Object.keys(value)) ?? "0");
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: spoil(parts[key]) });
}

function attempt(run: () => unknown): unknown {
  try {
    return run();
  } catch (error) {
    return String(error);
  }
}

export default defineRoom<{ state: State }>({
  contract: 1,
  config: { sync: "rollback" },
  init(ctx) {
    const worlds: State["worlds"] = [
      new PhysicsWorld3D({ tickRate: 30 }),
      new PhysicsWorld2D({ gravity: { x: 1, y: -5 } }),
    ];
    ctx.state = { worlds, joints: [], results: [] };
  },
  step({ state, emit }) {
    state.results = [];
    for (const [i, w] of state.worlds.entries()) {
      for (let call = 0; call < 8; call++) {
        const [method, ...args] = draw(w, 1 - i, state.joints);
        const at = Math.floor(Math.random() * args.length * 3);
        if (at < args.length) args[at] = spoil(args[at]);
        const result = attempt(() =>
          (w as unknown as Record<string, (...args: unknown[]) => unknown>)[method]?.(...args),
        );
        if (method === "addJoint" && typeof result === "number") state.joints.push(result);
        if (typeof result !== "string" && result !== undefined) emit(method);
        state.results.push(method, result);
      }
      w.step();
      state.results.push(w.tickRate, w.contactEvents());
      if (w.contactEvents().length > 0) emit("touched");
    }
    const from = pick(state.worlds);
    const bytes = from.toBytes();
    state.results.push(
      attempt(() => state.spare?.copyFrom(from)),
      attempt(() => {
        state.spare = pick([PhysicsWorld3D, PhysicsWorld2D]).fromBytes(
          pick([bytes, bytes.subarray(0, 70), pick(JUNK) as Uint8Array]),
        );
      }),
    );
  },
});
