// A game for the tests: drones that chase the nearest player, each with a small state of its own.

import { defineRoom } from "sametick/module";

const COUNT = 100;

interface Drone {
  id: string;
  state: { speed: number; restAt: number; target: string };
}

export default defineRoom<{ state: { drones: Drone[] }; shared: { hits: number } }>({
  contract: 1,
  config: { tickHz: 60, maxPlayers: 4, preset: { name: "topdown" } },
  init(ctx) {
    ctx.shared.hits = 0;
    ctx.state.drones = Array.from({ length: COUNT }, (_, i) => {
      const { id } = ctx.entities.spawn({
        id: `d${i}`,
        kind: "drone",
        x: ctx.between(-20, 20),
        y: ctx.between(-20, 20),
      });
      return { id, state: { speed: ctx.between(1, 3), restAt: 0, target: "" } };
    });
  },
  onJoin: (ctx, { id }) => void ctx.entities.spawn({ id, kind: "player", owner: id }),
  step(ctx) {
    const players = ctx.entities.all("player");
    for (const { id, state } of ctx.state.drones) {
      const drone = ctx.entities.get(id);
      const apart = (other: typeof drone) =>
        (other.x - drone.x) * (other.x - drone.x) + (other.y - drone.y) * (other.y - drone.y);
      let target = players[0];
      for (const player of players) if (apart(player) < apart(target)) target = player;
      const far = Math.sqrt(apart(target));
      state.target = target.id;
      if (far < 0.5) {
        ctx.shared.hits++;
        ctx.effect(id, "burst", { x: drone.x, y: drone.y });
        ctx.entities.update(drone, { x: ctx.between(-20, 20), y: ctx.between(-20, 20), epoch: drone.epoch + 1 });
        state.restAt = ctx.tick;
        continue;
      }
      drone.vx = ((target.x - drone.x) / far) * state.speed;
      drone.vy = ((target.y - drone.y) / far) * state.speed;
      drone.x += drone.vx * ctx.dt;
      drone.y += drone.vy * ctx.dt;
    }
  },
});
