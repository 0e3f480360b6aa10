// Every drone, in one call a tick. Each spirals in on the nearest player, and comes back at its home once wrecked.

import type { Behavior, BehaviorCtx, Entity, Vec3 } from "sametick/behavior";
import { ARRIVING, colourOf, type Hit, HUNTING, type Kill, TICK_HZ, WRECKED } from "./rules.ts";

/** Beyond this many metres from its prey, a drone keeps to a share of its speed. */
const SIGHT = 10;
const CREEP = 0.4;
/** It rams a player from this near. */
const REACH = 0.75;
const WRECKED_TICKS = 3 * TICK_HZ;
/** The last of those, in which it shows where it will be. */
const ARRIVING_TICKS = TICK_HZ;

interface Props {
  /** Metres a second. */
  speed: number;
  /** Metres to the left for each one toward its prey. */
  swerve: number;
  points: number;
}

interface State extends Props {
  home: Vec3;
  armour: number;
  /** The last tick's hits, and the lowest seat among them. */
  damage: number;
  by: number;
  /** Ticks until it hunts again. */
  away: number;
}

type Ctx = BehaviorCtx<State, Props>;

export const drone = {
  init(ctx) {
    const { speed, swerve, points } = ctx.props;
    const { position, hp } = ctx.entity;
    ctx.state = { speed, swerve, points, home: position, armour: hp, damage: 0, by: 0, away: 0 };
  },

  updateAll(ctx, dt, batch) {
    const players = ctx.world.query({ tag: "player", sort: "id" });
    const at = ctx.world.positions(batch.entities);
    const prey = ctx.world.positions(players);
    const nearest = ctx.world.nearestMany(at, prey);
    for (let k = 0; k < batch.count; k++) {
      const s = batch.states[k];
      const entity = batch.entities[k];
      if (!s || !entity) continue;
      if (s.damage > 0) settleHits(ctx, entity, s);
      if (s.away > 0) {
        comeBack(entity, s);
        continue;
      }
      const p = nearest[k] ?? -1;
      const player = players[p];
      if (!player) continue;
      const x = at[3 * k] ?? 0;
      const y = at[3 * k + 1] ?? 0;
      const dx = (prey[3 * p] ?? 0) - x;
      const dy = (prey[3 * p + 1] ?? 0) - y;
      const distance = Math.sqrt(dx * dx + dy * dy);
      if (distance <= REACH) {
        ctx.events.emitTo(player, "rammed");
        wreck(ctx, entity, s, "#ff5470");
        continue;
      }
      const share = (s.speed * (distance > SIGHT ? CREEP : 1) * dt) / distance;
      entity.position = [x + (dx - s.swerve * dy) * share, y + (dy + s.swerve * dx) * share, s.home[2]];
    }
  },

  // Hits add up, and a tie goes to the lower seat, so their order does not matter.
  onEvent({ state: s }, { name, data }) {
    if (name !== "hit" || s.away > 0) return;
    const { by, damage } = data as Hit;
    s.damage += damage;
    s.by = s.by === 0 ? by : Math.min(s.by, by);
  },
} satisfies Behavior<State, Props>;

function settleHits(ctx: Ctx, entity: Entity, s: State): void {
  entity.hp = Math.max(0, entity.hp - s.damage);
  if (entity.hp === 0) {
    ctx.events.emitTo("match", "drone-down", { by: s.by, points: s.points } satisfies Kill);
    wreck(ctx, entity, s, colourOf(s.by));
  }
  s.damage = s.by = 0;
}

function wreck(ctx: Ctx, entity: Entity, s: State, color: string): void {
  const heavy = s.points > 1;
  ctx.particles.emit("burst", { at: entity, color, count: heavy ? 24 : 8 });
  ctx.audio.play(heavy ? "boom" : "pop", { at: entity });
  entity.removeTag("drone");
  entity.flags = WRECKED;
  s.away = WRECKED_TICKS;
}

function comeBack(entity: Entity, s: State): void {
  s.away--;
  if (s.away === ARRIVING_TICKS) {
    entity.teleport(s.home);
    entity.hp = s.armour;
    entity.flags = ARRIVING;
  } else if (s.away === 0) {
    entity.addTag("drone");
    entity.flags = HUNTING;
  }
}
