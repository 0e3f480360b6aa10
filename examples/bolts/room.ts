// A twin-stick shooter for ten, with slow bolts that can be dodged and a rifle that hits what the shooter saw.

import { type Ctx, defineRoom, type Entity } from "sametick/module";
import {
  BOLT_COOLDOWN,
  BOLT_DAMAGE,
  BOLT_TICKS,
  type Bolts,
  boltFrom,
  EDGE,
  FIRE,
  FULL_HP,
  RADIUS,
  RIFLE,
  RIFLE_COOLDOWN,
  RIFLE_DAMAGE,
  RIFLE_RANGE,
} from "./rules.ts";

const BODIES = { kinds: ["player"], radius: RADIUS };

export default defineRoom<Bolts>({
  contract: 1,
  config: { tickHz: 30, maxPlayers: 10, preset: { name: "topdown" }, lagComp: { buttons: RIFLE } },

  init(ctx) {
    ctx.state = { ready: {} };
  },

  // A body's flags count its kills, and its epoch its lives.
  onJoin(ctx, player) {
    ctx.state.ready[player.id] = { bolt: 0, rifle: 0 };
    respawn(ctx, ctx.entities.spawn({ id: player.id, kind: "player", owner: player.id }));
  },

  onLeave(ctx, player) {
    delete ctx.state.ready[player.id];
    ctx.entities.remove(player.id);
  },

  // The preset has already moved the body.
  onInput(ctx, playerId, input) {
    const ready = ctx.state.ready[playerId];
    if (!ready) return;
    if (input.buttons & FIRE && input.count >= ready.bolt) {
      ready.bolt = input.count + BOLT_COOLDOWN;
      fire(ctx, playerId, input.yaw);
    }
    if (input.buttons & RIFLE && input.count >= ready.rifle) {
      ready.rifle = input.count + RIFLE_COOLDOWN;
      shoot(ctx, playerId, input.yaw);
    }
  },

  step(ctx) {
    for (const bolt of ctx.entities.all("bolt")) {
      if (fly(ctx, bolt)) continue;
      ctx.entities.remove(bolt);
    }
  },
});

function fire(ctx: Ctx<Bolts>, playerId: string, yaw: number): void {
  const body = ctx.entities.get(playerId);
  if (body) ctx.projectiles.launch(boltFrom(body, yaw));
}

/** Says whether the bolt flies on. */
function fly(ctx: Ctx<Bolts>, bolt: Entity<Bolts>): boolean {
  for (const hit of ctx.projectiles.sweep(bolt, BODIES)) {
    const target = ctx.entities.get(hit.id);
    if (!target || target.owner === bolt.src) continue;
    hurt(ctx, target, bolt.src, BOLT_DAMAGE);
    return false;
  }
  const at = ctx.projectiles.at(bolt);
  return at !== undefined && ctx.tick - bolt.t0 < BOLT_TICKS && Math.abs(at.x) <= EDGE && Math.abs(at.y) <= EDGE;
}

function shoot(ctx: Ctx<Bolts>, by: string, yaw: number): void {
  const from = ctx.rewind.origin;
  const aim = { x: Math.cos(yaw), y: Math.sin(yaw), z: 0 };
  const hit = ctx.rewind.hitscan(from, aim, { range: RIFLE_RANGE, ...BODIES })[0];
  const target = hit && ctx.entities.get(hit.id);
  // A shot at someone who has died since does not hurt their next life.
  if (target && ctx.rewind.at(target)?.epoch === target.epoch) hurt(ctx, target, by, RIFLE_DAMAGE);
  // As a float32, the length takes half the bytes.
  ctx.emit("beam", { by, x: from.x, y: from.y, yaw, length: Math.fround(hit?.dist ?? RIFLE_RANGE) });
}

function hurt(ctx: Ctx<Bolts>, target: Entity<Bolts>, by: string, damage: number): void {
  target.hp = Math.max(0, target.hp - damage);
  ctx.emit("hit", { by, target: target.id, hp: target.hp });
  if (target.hp > 0) return;
  const killer = ctx.entities.get(by);
  if (killer) killer.flags++;
  respawn(ctx, target);
}

function respawn(ctx: Ctx<Bolts>, body: Entity<Bolts>): void {
  body.x = ctx.between(-EDGE, EDGE);
  body.y = ctx.between(-EDGE, EDGE);
  body.hp = FULL_HP;
  body.epoch++;
}
