// A scene whose one behaviour runs on confirmed ticks only, and plays a sound in each.

import { type Behavior, defineScene } from "sametick/behavior";

const clerk = {
  confirmedOnly: true,
  init(ctx) {
    ctx.state.ticks = 0;
  },
  update(ctx) {
    ctx.page.set("ticks", ++ctx.state.ticks);
    ctx.audio.play("tick");
  },
} satisfies Behavior<{ ticks: number }>;

export default defineScene({
  config: { tickHz: 60, sync: "rollback" },
  behaviors: { clerk },
  entities: [{ id: "desk", behaviors: [{ use: "clerk" }] }],
});
