// A small game for the tests of rollback. Its options are the config's `rollback`.

import { type Ctx, defineRoom } from "sametick/module";

interface Brawl {
  state: { punches: number; lean: number; ballast: string };
  shared: { punches: number };
  inputs: "lean";
}

const PUNCH_EVERY = 10;
const BOLT = { kind: "bolt", x: 0, y: 0, z: 0, vx: 1, vy: 0, vz: 0 };

function move(ctx: Ctx<Brawl>, id: string, by: number, jumps: boolean): void {
  const body = ctx.entities.get(id);
  if (!body) return;
  body.x += by;
  if (jumps) body.epoch++;
}

export default defineRoom<Brawl>({
  contract: 1,
  config: {
    tickHz: 60,
    sync: "rollback",
    inputs: ["lean"],
    preset: { name: "topdown", params: { speed: 6, arena: 100 } },
  },
  setup: (rollback) => ({ config: { rollback } }),

  init(ctx) {
    ctx.state = { punches: 0, lean: 0, ballast: "" };
    ctx.shared = { punches: 0 };
    ctx.entities.spawn({ id: "post", kind: "post", x: ctx.random() });
  },

  onAdmit: (_, { name }) => (name === "Mallory" ? "not you" : undefined),

  onJoin(ctx, { id }) {
    ctx.entities.spawn({ id, kind: "player", owner: id });
    ctx.emit("hello", id, id);
  },

  onLeave(ctx, { id }) {
    ctx.entities.remove(id);
    ctx.emit("gone", id);
  },

  onInput(ctx, id, { buttons, count, lean }) {
    ctx.state.lean += lean;
    if (buttons & 2) ctx.projectiles.launch(BOLT);
    if (!(buttons & 1) || count % PUNCH_EVERY !== 0) return;
    ctx.shared.punches = ++ctx.state.punches;
    ctx.emit("punch", { by: id, luck: ctx.random() });
  },

  onCommand(ctx, id, name, data) {
    if (name === "say") ctx.emit("said", data);
    if (name === "lob") ctx.projectiles.launch(BOLT);
    if (name === "warp" || name === "fling") move(ctx, id, name === "warp" ? 1 : 15, name === "warp");
  },

  onMessage(ctx, name) {
    ctx.emit("told", name);
    if (name === "restart") ctx.restart();
    if (name === "close") ctx.close();
    if (name === "nudge") move(ctx, "post", 3, false);
    if (name === "shout") ctx.emit("told", "x".repeat(30_000));
    if (name === "swell") ctx.state.ballast = "x".repeat(100_000);
    while (name === "spin") ctx.state.punches++;
  },
});
