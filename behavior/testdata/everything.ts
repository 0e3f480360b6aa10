// Uses each call, as `everything` in parity_test.go does. What it learns goes out as events.

import { type Behavior, defineScene, type Entity, type EntityData, type Vec3 } from "sametick/behavior";

const idsOf = (entities: Entity[]): string[] => entities.map(({ id }) => id);
const somewhere = (): Vec3 => [Math.floor(Math.random() * 16) - 8, Math.floor(Math.random() * 16) - 8, 1];

const critter: Behavior<{ hum: string }, { life: number }> = {
  init(ctx) {
    ctx.events.on("die", () => ctx.world.despawn(ctx.entity));
    ctx.events.on("ping", ({ from, data }) => {
      ctx.page.emit("pong", [from, data, ctx.entity.tags]);
      ctx.events.off("ping");
    });
    ctx.state.hum = ctx.audio.play("hum", { at: ctx.entity, loop: true, volume: 0.5 });
    ctx.time.after(ctx.props.life, "die", null, { to: ctx.entity });
  },
  update({ entity, controller }, dt) {
    const to = somewhere();
    if (controller) {
      controller.moveToward(to, 100 * dt);
    } else if (Math.random() < 0.3) {
      entity.teleport(to);
    } else {
      entity.face(to);
      if (entity.moveToward(to, 200 * dt)) entity.addTag("there");
    }
  },
  dispose(ctx) {
    ctx.audio.stop(ctx.state.hum);
  },
};

const gunner: Behavior = {
  update({ entity, input, controller, animator, time, world, page, particles }) {
    if (!controller || !animator) return;
    if (controller.input === "script") controller.move(input);
    if (input.pressed(8)) {
      animator.play("wave", { speed: 1.5 });
      controller.input = controller.input === "script" ? "auto" : "script";
    }
    controller.enabled = time.frame % 50 > 4;
    const hand = animator.bone("hand");
    const near = world.query({ tag: "critter", near: somewhere(), limit: 3 });
    const along: [Vec3, Vec3] = [[Math.cos(input.yaw), Math.sin(input.yaw), 0], somewhere()];
    const hits = world
      .raycastMany([hand.position, entity.position], along, 30, { excludeEach: [entity, entity] })
      .flatMap((hit) => [...(hit?.entity ? [hit.entity.id] : []), hit?.distance ?? 0, hit?.point ?? [0, 0, 0]]);
    page.emit("saw", [
      hand.position,
      hand.rotation,
      animator.time,
      hits,
      idsOf(near),
      controller.grounded,
      input.worldX,
      input.released(8),
      input.axis("lean"),
      idsOf(world.query({ near: entity, radius: 7, sort: "id", limit: 4 })),
      idsOf(world.query({ tag: "there" })),
      [...world.nearestMany(along, world.positions(near), 9)],
    ]);
    const at = animator.bone("hand", { pose: "drawn" });
    particles.emit("flash", { at, to: along[1], direction: along[0], player: entity.player });
  },
};

const director: Behavior = {
  confirmedOnly: true,
  init({ time, particles, ui, page, players, math }) {
    time.cancel(time.after(0.1, "never"));
    time.after(0.1, "echo", 20);
    particles.play("rain", { count: 3 });
    const children = [
      { type: "bar", id: "life" },
      { type: "text", id: "hint", text: "hello" },
    ];
    ui.screen({ format: 1, screen: "hud", root: { type: "column", children } });
    page.set("seated", players.list().length);
    page.set("product", math.mul(1500, 2500));
  },
  update({ time, world, events, hud, ui, save }) {
    const position = somewhere();
    const turn = time.frame % 6;
    if (turn === 0) {
      world.spawn("critter", { position });
    } else if (turn === 1) {
      const components = [{ type: "controller", radius: 0.3 }];
      world.spawn("critter", { position, props: { life: Math.random() }, components });
    } else if (turn === 2) {
      const behaviors = [{ use: "critter", props: { life: 0.7 } }];
      world.spawn({ tags: ["crate", "critter"], position, components: [{ type: "box", size: [1, 2, 3] }], behaviors });
    } else if (turn === 3) {
      events.emit("ping", time.frame);
      hud.score(time.now);
      hud.set("hint", "missing");
      ui.set("hud:life", "value", Math.random());
    } else if (turn === 4) {
      hud.score(null);
      hud.set("hint", 2);
      save.set("frame", time.frame);
      save.remove("old", { player: 1 });
    }
  },
  onEvent({ page, events, audio, session }, { name, from, to, data }) {
    page.emit("heard", [name, from, to]);
    if (name === "echo" && (data as number) > 0) events.emitTo("director", "echo", (data as number) - 1);
    if (name === "command") for (let i = 0; i < 200; i++) audio.play("din");
    if (name === "message") session.restart();
  },
};

const figure = (player: number): EntityData => ({
  id: `player#${player}`,
  position: [0, player, 0],
  components: [
    { type: "spawn", for: "player", player },
    { type: "animator", rig: "arm" },
  ],
  behaviors: [{ use: "gunner" }],
});

const chest = {
  position: [
    [0.1, 0, 0, 1],
    [0.6, 0.3, 0, 1.2],
  ],
  rotation: [
    [0, 0, 0, 0, 1],
    [0.7, 0.3, 1, 0, -1],
  ],
};

export default defineScene({
  config: { inputs: ["lean"] },
  world: {
    boxes: [
      [-50, -50, -1, 50, 50, 0],
      [3, -4, 0, 4, 4, 3],
    ],
  },
  players: { join: "press" },
  meta: { strings: { hello: "Hello" } },
  behaviors: { critter, gunner, director },
  rigs: {
    arm: {
      bones: [
        { name: "chest", position: [0, 0, 1], rotation: [1, 2, 3, 4] },
        { name: "hand", parent: "chest", position: [0.5, 0.1, 0.2] },
      ],
      clips: { wave: { duration: 0.7, loop: true, tracks: { chest } } },
    },
  },
  prefabs: {
    critter: {
      tags: ["critter"],
      hp: 3,
      components: [{ type: "capsule", radius: 0.5, height: 2, offset: [0, 0, -1] }],
      behaviors: [{ use: "critter", props: { life: 1.5 } }],
    },
  },
  entities: [
    { id: "director", behaviors: [{ use: "director" }] },
    { id: "critter#2", prefab: "critter", components: [{ type: "sphere", radius: 1 }] },
    ...[1, 2, 3].map(figure),
  ],
});
