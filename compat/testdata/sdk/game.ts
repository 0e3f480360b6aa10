import { defineRoom } from "sametick/module";

export default defineRoom<{ shared: { said: number } }>({
  contract: 1,
  config: { preset: { name: "topdown", params: { arena: 2 } } },
  init(ctx) {
    ctx.shared = { said: 0 };
  },
  onJoin(ctx, { id }) {
    ctx.entities.spawn({ id, kind: "player", owner: id, hp: 1 + Math.floor(ctx.random()) });
  },
  onCommand(ctx, _player, _name, data) {
    ctx.shared.said++;
    ctx.emit("said", data);
  },
});
