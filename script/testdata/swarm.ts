// Four players with blasters, and as many drones as COUNT says.
import { type Behavior, defineScene, type Vec3 } from "sametick/behavior";

const COUNT = 100;

const edge = (): Vec3 => {
  const turn = Math.random() * 2 * Math.PI;
  return [20 * Math.cos(turn), 20 * Math.sin(turn), 1];
};

const drone: Behavior<{ speed: number; damage: number; by: number }, { speed: number }> = {
  init(ctx) {
    ctx.state = { speed: ctx.props.speed, damage: 0, by: 0 };
    ctx.entity.position = edge();
  },
  updateAll(ctx, dt, batch) {
    const at = ctx.world.positions(batch.entities);
    const players = ctx.world.positions(ctx.world.query({ tag: "player" }));
    const nearest = ctx.world.nearestMany(at, players, 60);
    for (let k = 0; k < batch.count; k++) {
      const s = batch.states[k];
      const entity = batch.entities[k];
      const prey = 3 * (nearest[k] ?? -1);
      if (s === undefined || entity === undefined) continue;
      if (s.damage >= 3) {
        ctx.particles.emit("burst", { at: entity });
        ctx.events.emitTo("match", "drone-down", { by: s.by });
        entity.teleport(edge());
        s.damage = s.by = 0;
      } else if (prey >= 0) {
        entity.moveToward([players[prey] ?? 0, players[prey + 1] ?? 0, 1], s.speed * dt);
      }
    }
  },
  onEvent(ctx, ev) {
    if (ev.name !== "hit") return;
    const s = ctx.state;
    const d = ev.data as { by: number; damage: number };
    s.damage += d.damage;
    s.by = s.by === 0 ? d.by : Math.min(s.by, d.by);
  },
};

const blaster: Behavior = {
  update(ctx) {
    const near = ctx.entity.position;
    const [target] = ctx.world.query({ tag: "drone", near, radius: 14, sort: "distance", limit: 1 });
    if (!target || ctx.time.frame % 6 !== ctx.entity.player) return;
    ctx.events.emitTo(target, "hit", { by: ctx.entity.player, damage: 1 });
    ctx.audio.play("shot", { at: ctx.entity });
  },
};

const match: Behavior<{ score: number[] }> = {
  confirmedOnly: true,
  init(ctx) {
    ctx.state.score = [0, 0, 0, 0, 0];
  },
  update(ctx) {
    ctx.hud.timer(Math.floor(ctx.time.now));
  },
  onEvent(ctx, ev) {
    if (ev.name !== "drone-down") return;
    const { by } = ev.data as { by: number };
    ctx.state.score[by] = (ctx.state.score[by] ?? 0) + 1;
    ctx.hud.score(ctx.state.score.reduce((sum, points) => sum + points));
  },
};

export default defineScene({
  config: { sync: "rollback" },
  behaviors: { drone, blaster, match },
  prefabs: { drone: { tags: ["drone"], behaviors: [{ use: "drone", props: { speed: 4 } }] } },
  entities: [
    { id: "match", behaviors: [{ use: "match" }] },
    ...[1, 2, 3, 4].map((player) => ({
      id: `player#${player}`,
      tags: ["player"],
      position: [4 * player - 10, 0, 0],
      components: [{ type: "spawn", for: "player", player }],
      behaviors: [{ use: "blaster" }],
    })),
    ...Array.from({ length: COUNT }, (_, i) => ({ id: `drone#${i}`, prefab: "drone" })),
  ],
});
