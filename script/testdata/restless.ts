// A little of everything that a scene can do, steered by the first seat's stick and by chance.
import { defineScene, type Entity } from "sametick/behavior";

let nest: Entity;

export default defineScene({
  config: { sync: "rollback" },
  behaviors: {
    nest: {
      init(ctx) {
        nest = ctx.entity;
        ctx.state.sum = 0;
      },
      update(ctx) {
        const push = ctx.input.moveX || 0.7,
          eggs = ctx.world.query({ tag: "egg" });
        if (Math.random() < 0.6)
          ctx.world.spawn(push > 0 ? "egg" : "stone", {
            id: `n${ctx.time.frame}`,
            position: [20 * push, Math.random(), 1],
            props: { worth: push },
          });
        if (eggs.length > 3 && Math.random() < 0.3) ctx.world.despawn(eggs[Math.floor(Math.random() * eggs.length)]);
        if (eggs[0] && push < -0.5) eggs[0].removeTag("egg");
        const [hit] = ctx.world.raycastMany([0, 0.5, 1], [push || 1, 0, 0], 99, { excludeEach: [nest] });
        if (hit?.entity) ctx.events.emitTo(hit.entity, "warm", push);
        ctx.events.emit("rain");
        const all = ctx.world.query(),
          places = ctx.world.positions(all);
        ctx.state.nearest = [
          ...ctx.world.nearestMany(
            places.map((n) => n + push),
            places,
            9,
          ),
        ];
        ctx.state.close = ctx.world.query({ near: nest, limit: 2, radius: 30 }).map(({ id }) => id);
        ctx.state.hand = ctx.animator.bone("hand");
        const walker = ctx.world.find("walker").controller;
        if (ctx.time.frame % 2) walker.move(ctx.input);
        else walker.moveToward(nest, 0.1);
        ctx.hud.score(ctx.state.sum + (nest === ctx.world.find("nest") ? 0 : NaN));
        if (ctx.time.frame === 70) ctx.session.restart();
      },
      onEvent(ctx, ev) {
        if (ev.name === "hatch") {
          ctx.state.sum += ev.data;
          ctx.audio.play("peep");
        }
      },
    },
    egg: {
      init(ctx) {
        const s = ctx.state,
          { worth } = ctx.props,
          luck = Math.random();
        s.wet = 0;
        ctx.events.on("rain", () => {
          s.wet += worth + luck + Math.random();
        });
        ctx.events.on("warm", (ev) => {
          ctx.time.after(0.1, "hatch", s.wet + ev.data, { to: "nest" });
          ctx.events.off("warm");
        });
        ctx.entity.moveToward(nest, 1);
        ctx.particles.emit("laid");
      },
      updateAll(_ctx, dt, batch) {
        for (const [k, egg] of batch.entities.entries()) egg.moveToward(nest, (Math.abs(batch.states[k].wet) * dt) / 9);
      },
    },
  },
  prefabs: {
    egg: { tags: ["egg"], behaviors: [{ use: "egg" }], components: [{ type: "sphere", radius: 1 }] },
    stone: { components: [{ type: "box", size: [1, 1, 1] }] },
  },
  entities: [
    {
      id: "nest",
      components: [
        { type: "spawn", for: "player", player: 1 },
        { type: "animator", rig: "arm", clip: "wave" },
      ],
      behaviors: [{ use: "nest" }],
    },
    { id: "walker", position: [3, 3, 0], components: [{ type: "controller", input: "script" }] },
  ],
  rigs: {
    arm: {
      bones: [{ name: "hand", position: [1, 0, 1] }],
      clips: {
        wave: {
          duration: 0.3,
          loop: true,
          tracks: {
            hand: {
              rotation: [
                [0, 0, 0, 0, 1],
                [0.3, 1, 2, 3, 4],
              ],
            },
          },
        },
      },
    },
  },
});
