// The compiler holds `sametick/module` to this: each right use must pass, and each marked one must fail.

import { defineRoom, type InputData, type RoomWorld } from "sametick/module";
import { createWorld } from "sametick/sim";

interface Game {
  state: { shots: string[] };
  shared: { score: number };
  private: { gold: number };
  fields: "stamina";
  inputs: "lean";
  events: { goal: { team: number } };
}

function move(body: { x: number }, input: InputData, dt: number, world: RoomWorld): void {
  if (!world.raycast({ x: body.x, y: 0, z: 0 }, { x: 1, y: 0, z: 0 }, 1)) body.x += input.moveX * dt;
}

export const typed = defineRoom<Game>({
  contract: 1,
  config: { fields: { stamina: { blend: true } }, inputs: ["lean"] },
  world: createWorld(),
  setup(options) {
    if (options.mode === "duel") return { config: { maxPlayers: 2 } };
  },
  onAdmit(_ctx, player) {
    if (player.guest) return "sign in first";
  },
  onJoin(ctx, player) {
    player.private.gold = ctx.shared.score + ctx.state.shots.length;
    ctx.emit("goal", { team: 1 }, player);
    // @ts-expect-error: the state has no such member
    ctx.state.shot = [];
    // @ts-expect-error: the event has other data
    ctx.emit("goal", { side: 1 });
    // @ts-expect-error: the game has no such field
    ctx.entities.spawn({ id: player.id, mana: 1 });
  },
  onInput(ctx, playerId, input) {
    const me = ctx.entities.ownedBy(playerId);
    if (!me) return;
    me.stamina -= input.lean;
    move(me, input, ctx.dt, ctx.world);
    move(me, input, ctx.dt, createWorld());
    // @ts-expect-error: it is read-only
    me.t0 = 1;
  },
});

export const untyped = defineRoom({
  contract: 1,
  // @ts-expect-error: the key is tickHz
  config: { tickRate: 30 },
  setup() {},
  onAdmit() {},
  step(ctx) {
    ctx.state.anything = ctx.entities.all().map((entity) => entity.hp);
    ctx.emit("anything", 1, { team: 1 });
  },
});
