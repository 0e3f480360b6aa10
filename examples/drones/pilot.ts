// A figure's place and health. The engine moves it. While it has the tag "player", it fires and drones hunt it.

import type { Behavior, BehaviorCtx, Vec3 } from "sametick/behavior";
import { BENCHED, colourOf, HEARTS, KNOCKED_OUT, SHIELDED, TICK_HZ } from "./rules.ts";

const KNOCKED_OUT_TICKS = 3 * TICK_HZ;
/** After a hit, and after getting up. */
const GRACE_TICKS = TICK_HZ / 2;
const SHIELD_TICKS = 2 * TICK_HZ;

interface State {
  bench: Vec3;
  seated: boolean;
  /** Whether the round is on. */
  playing: boolean;
  /** Ticks left of each. */
  down: number;
  shield: number;
}

interface Props {
  start: Vec3;
}

type Ctx = BehaviorCtx<State, Props>;

export const pilot = {
  init(ctx) {
    ctx.state = { bench: ctx.entity.position, seated: false, playing: false, down: 0, shield: 0 };
  },

  update(ctx) {
    const { state: s, entity } = ctx;
    if (s.shield > 0 && --s.shield === 0) show(ctx);
    if (s.down > 0 && --s.down === 0) {
      entity.hp = HEARTS;
      s.shield = SHIELD_TICKS;
      ctx.audio.play("revive", { at: entity });
      show(ctx);
    }
  },

  onEvent(ctx, { name, data }) {
    const { state: s, entity } = ctx;
    if (name === "seat" || name === "unseat") {
      s.seated = name === "seat";
      s.down = 0;
      s.shield = s.seated ? SHIELD_TICKS : 0;
      entity.hp = HEARTS;
      entity.teleport(s.seated ? ctx.props.start : s.bench);
    } else if (name === "phase") {
      s.playing = data === "play";
    } else if (name === "rammed" && entity.flags === 0) {
      hurt(ctx);
    } else {
      return;
    }
    show(ctx);
  },
} satisfies Behavior<State, Props>;

function hurt({ state: s, entity, audio, particles }: Ctx): void {
  entity.hp -= 1;
  if (entity.hp > 0) s.shield = GRACE_TICKS;
  else s.down = KNOCKED_OUT_TICKS;
  audio.play(s.down > 0 ? "knockout" : "hurt", { at: entity });
  particles.emit("hurt", { color: colourOf(entity.player), count: s.down > 0 ? 40 : 12 });
}

/** Makes the figure's flags, tag and controller agree with its state. */
function show({ state: s, entity, controller }: Ctx): void {
  entity.flags = (s.seated ? 0 : BENCHED) | (s.down > 0 ? KNOCKED_OUT : 0) | (s.shield > 0 ? SHIELDED : 0);
  if (controller) controller.enabled = s.down === 0;
  if (s.seated && s.playing && s.down === 0) entity.addTag("player");
  else entity.removeTag("player");
}
