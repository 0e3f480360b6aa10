// Behaviours as their authors write them, which tsc holds to strict and noUncheckedIndexedAccess. Nothing runs this.

import { type Behavior, type BehaviorCtx, defineScene, type Entity, type Vec3 } from "sametick/behavior";
import level from "./testdata/level.json";
import swarm from "./testdata/swarm.ts";

declare function explode(ctx: BehaviorCtx, power: number): void;

const match = {
  confirmedOnly: true,
  init(ctx) {
    ctx.state.score = [0, 0, 0, 0];
    ctx.ui.screen({ format: 1, screen: "corehud", root: { type: "text", id: "line", data: { literal: true } } });
    if (!ctx.ui.stack().includes("corehud")) ctx.ui.push("corehud");
    ctx.ui.set("corehud:line", "text", `${ctx.players.list().length}`);
    // @ts-expect-error: the state has no such member
    ctx.state.scores = [];
    // @ts-expect-error: a property has its own type
    ctx.ui.set("corehud:line", "visible", "yes");
  },
} satisfies Behavior<{ score: number[] }>;

const bomb = {
  init(ctx) {
    ctx.time.after(2, "fuse-done", { power: 3 });
  },
  onEvent(ctx, ev) {
    if (ev.name === "fuse-done") explode(ctx, (ev.data as { power: number }).power);
    // @ts-expect-error: an event's data is unknown
    ev.data.power;
  },
} satisfies Behavior;

interface Speed {
  speed: number;
}

const drone: Behavior<Speed, Speed> = {
  init(ctx) {
    ctx.state.speed = ctx.props.speed;
    // @ts-expect-error: props are frozen
    ctx.props.speed = 0;
  },
  updateAll(ctx, dt, batch) {
    const at: Float32Array = ctx.world.positions(batch.entities);
    const players: Entity[] = ctx.world.query({ tag: "player" });
    const nearest: Int32Array = ctx.world.nearestMany(at, ctx.world.positions(players), 30);
    const from: Vec3 = ctx.entity.position;
    const height: number = from[2];
    // @ts-expect-error: an item may be missing
    batch.states[0].speed;
    batch.entities[nearest[0] ?? 0]?.moveToward([at[0] ?? 0, 0, height], (batch.states[0]?.speed ?? 0) * dt);
    ctx.world.query({ tag: "drone", near: from, radius: 14, sort: "distance", limit: 1 });
    ctx.time.after(0.5, "stun-over", {}, { to: players[0] });
  },
};

const gunner: Behavior = {
  update(ctx) {
    const chest = ctx.animator?.bone("chest", { pose: "sim" });
    const look = ctx.animator?.bone("Head", { pose: "drawn" });
    if (!chest || !look) return;
    ctx.world.query({ near: chest.position });
    ctx.particles.emit("spark", { at: look });
    // @ts-expect-error: the drawn pose has no numbers
    look.position;
    // @ts-expect-error: and steers nothing
    ctx.entity.teleport(look);
  },
};

export const scenes = [
  swarm,
  defineScene({
    ...level,
    behaviors: {
      match,
      bomb,
      drone,
      gunner,
      inline: { update: (ctx, dt) => void ctx.entity.moveToward([0, 0, 0], dt) },
    },
  }),
];
