// A figure's weapons: a blaster that fires by itself at the nearest drone, and a pulse that wrecks all that are near.

import type { Behavior, BehaviorCtx } from "sametick/behavior";
import { BLASTER_RANGE, colourOf, type Hit, PULSE, PULSE_RADIUS, PULSE_TICKS } from "./rules.ts";

const SHOT_TICKS = 8;
const PULSE_DAMAGE = 6;

/** Ticks until each is ready. */
interface State {
  shot: number;
  pulse: number;
}

export const blaster = {
  init(ctx) {
    ctx.state = { shot: 0, pulse: 0 };
    ctx.entity.setField("charge", 1);
  },

  update(ctx) {
    const { state: s, entity } = ctx;
    if (s.shot > 0) s.shot--;
    if (s.pulse > 0) entity.setField("charge", 1 - --s.pulse / PULSE_TICKS);
    if (!entity.hasTag("player")) return;
    if (s.shot === 0) shoot(ctx);
    // Under authority a tap can begin and end within a tick.
    if (s.pulse === 0 && (ctx.input.held(PULSE) || ctx.input.pressed(PULSE))) pulse(ctx);
  },
} satisfies Behavior<State>;

function shoot({ state, entity, animator, world, events, audio, particles }: BehaviorCtx<State>): void {
  if (!animator) return;
  // The simulated pose picks the target. The drawn one only places the beam.
  const near = animator.bone("muzzle", { pose: "sim" }).position;
  const [target] = world.query({ tag: "drone", near, radius: BLASTER_RANGE, sort: "distance", limit: 1 });
  if (!target) return;
  events.emitTo(target, "hit", { by: entity.player, damage: 1 } satisfies Hit);
  particles.emit("beam", {
    at: animator.bone("muzzle", { pose: "drawn" }),
    to: target,
    color: colourOf(entity.player),
  });
  audio.play("shot", { at: entity });
  state.shot = SHOT_TICKS;
}

function pulse({ state, entity, world, events, audio, particles }: BehaviorCtx<State>): void {
  for (const target of world.query({ tag: "drone", near: entity, radius: PULSE_RADIUS })) {
    events.emitTo(target, "hit", { by: entity.player, damage: PULSE_DAMAGE } satisfies Hit);
  }
  particles.emit("pulse", { color: colourOf(entity.player), scale: PULSE_RADIUS });
  audio.play("pulse", { at: entity });
  state.pulse = PULSE_TICKS;
  entity.setField("charge", 0);
}
