// A team deathmatch, with a rifle that hits what the shooter saw and a grenade that bounces.

import { type Ctx, defineRoom, type Entity, type InputData, type Player } from "sametick/module";
import { resolveBallParams, stepBall, type Vec3 } from "sametick/sim";
import { SPAWNS, WORLD } from "./map.ts";
import { aimOf, eyeOf, FIRE, FULL_HP, GRENADE, KILLS_TO_WIN, lob, RIFLE, type Shooter, THROW } from "./rules.ts";

const TICK_HZ = 60;
const RESPAWN_TICKS = 2.5 * TICK_HZ;
const RESULT_TICKS = 6 * TICK_HZ;
const FUSE_TICKS = 1.6 * TICK_HZ;
/** How far below the eye the head begins. */
const CHIN = 6;

/** With no radius, each target is the preset's hull. */
const LIVING = { kinds: ["player"], range: RIFLE.range };
const BOUNCE = resolveBallParams({ radius: GRENADE.radius, gravity: GRENADE.gravity, impactLoss: 0.35, rollDrag: 3 });

type Body = Entity<Shooter>;

export default defineRoom<Shooter>({
  contract: 1,
  config: {
    tickHz: TICK_HZ,
    maxPlayers: 64,
    preset: { name: "firstperson", params: { duckTime: 0.15 } },
    lagComp: { buttons: FIRE },
    fields: { kills: { type: "i32" }, deaths: { type: "i32" } },
  },
  world: WORLD,

  init(ctx) {
    ctx.state = { ready: {}, waiting: [], restartAt: 0 };
    ctx.shared = { score: [0, 0], winner: 0 };
  },

  // A body's flags are its team. Its kind is "player" while it lives, and "ghost" until it respawns.
  onJoin(ctx, player) {
    player.team ||= ctx.team(1).length <= ctx.team(2).length ? 1 : 2;
    ctx.state.ready[player.id] = { rifle: 0, grenade: 0 };
    ctx.entities.spawn({ id: player.id, kind: "ghost", owner: player.id, flags: player.team });
    respawn(ctx, player);
  },

  onLeave(ctx, player) {
    delete ctx.state.ready[player.id];
    ctx.entities.remove(player.id);
  },

  // The preset has already moved the body. The dead are frozen, so they press no buttons.
  onInput(ctx, playerId, input) {
    if (!(input.buttons & (FIRE | THROW))) return;
    const ready = ctx.state.ready[playerId];
    const body = ctx.entities.get(playerId);
    if (!ready || !body) return;
    if (input.buttons & FIRE && input.count >= ready.rifle) {
      ready.rifle = input.count + RIFLE.cooldown;
      shoot(ctx, body, input);
    }
    if (input.buttons & THROW && input.count >= ready.grenade) {
      ready.grenade = input.count + GRENADE.cooldown;
      // A grenade's data is its thrower, and its flags the tick at which it goes off.
      const launch = lob(eyeOf(body, body.duck), aimOf(input));
      ctx.projectiles.launch({ ...launch, data: playerId, flags: ctx.tick + FUSE_TICKS });
    }
  },

  step(ctx) {
    for (const grenade of ctx.entities.all("grenade")) {
      if (ctx.tick >= grenade.flags) explode(ctx, grenade);
      else if (ctx.tick > grenade.t0) bounce(ctx, grenade);
    }
    const { waiting, restartAt } = ctx.state;
    while (waiting[0] && waiting[0].until <= ctx.tick) {
      const player = ctx.player(waiting[0].id);
      waiting.shift();
      if (player) respawn(ctx, player);
    }
    if (ctx.tick === restartAt) ctx.restart();
  },
});

function shoot(ctx: Ctx<Shooter>, shooter: Body, input: InputData<Shooter>): void {
  const eye = eyeOf(ctx.rewind.origin, shooter.duck);
  const aim = aimOf(input);
  for (const hit of ctx.rewind.hitscan(eye, aim, LIVING)) {
    const target = ctx.entities.get(hit.id);
    const seen = ctx.rewind.at(hit.id);
    // The shot passes teammates, and does not hurt the next life of someone who has died since.
    if (!target || target.flags === shooter.flags || seen?.epoch !== target.epoch) continue;
    const end = along(eye, aim, hit.dist);
    ctx.emit("shot", { by: shooter.id, hurt: [hit.id], ...end });
    hurt(ctx, target, shooter, end.z > eyeOf(seen, seen.duck).z - CHIN ? RIFLE.headDamage : RIFLE.damage);
    return;
  }
  const reach = ctx.world.raycast(eye, aim, RIFLE.range)?.dist ?? RIFLE.range;
  ctx.emit("shot", { by: shooter.id, hurt: [], ...along(eye, aim, reach) });
}

/** Rounded, since whole numbers take fewer bytes. */
function along(from: Vec3, way: Vec3, dist: number): Vec3 {
  return {
    x: Math.round(from.x + way.x * dist),
    y: Math.round(from.y + way.y * dist),
    z: Math.round(from.z + way.z * dist),
  };
}

function bounce(ctx: Ctx<Shooter>, grenade: Body): void {
  const flight = ctx.projectiles.at(grenade, ctx.tick - 1);
  const ball = flight && Object.assign(flight, { g: grenade.g });
  if (!ball || !stepBall(ctx, ball, BOUNCE).changed) return;
  ctx.projectiles.launch({ id: grenade.id, kind: "grenade", data: grenade.data, flags: grenade.flags, ...ball });
}

/** Hurts the thrower and their enemies, less with distance, and not behind cover. */
function explode(ctx: Ctx<Shooter>, grenade: Body): void {
  const at = ctx.projectiles.at(grenade, ctx.tick - 1);
  const thrower = ctx.entities.get(grenade.data);
  ctx.entities.remove(grenade);
  if (!at || !thrower) return;
  const victims: string[] = [];
  for (const target of ctx.entities.near(at, GRENADE.reach, "player")) {
    if (target.flags === thrower.flags && target.id !== thrower.id) continue;
    const toChest = { x: target.x - at.x, y: target.y - at.y, z: target.z + 36 - at.z };
    const dist = Math.hypot(toChest.x, toChest.y, toChest.z);
    if (dist >= GRENADE.reach || ctx.world.raycast(at, toChest, dist)) continue;
    victims.push(target.id);
    hurt(ctx, target, thrower, Math.ceil(GRENADE.damage * (1 - dist / GRENADE.reach)));
  }
  ctx.emit("blast", { by: thrower.id, hurt: victims, x: at.x, y: at.y, z: at.z });
}

function hurt(ctx: Ctx<Shooter>, target: Body, by: Body, damage: number): void {
  const { shared, state } = ctx;
  if (shared.winner) return;
  target.hp = Math.max(0, target.hp - damage);
  const player = target.hp === 0 && ctx.player(target.id);
  if (!player) return;
  player.frozen = true;
  target.kind = "ghost";
  target.deaths++;
  state.waiting.push({ id: target.id, until: ctx.tick + RESPAWN_TICKS });
  ctx.emit("kill", { by: by.id, target: target.id });
  if (by.id === target.id) return;
  by.kills++;
  if (++shared.score[by.flags === 1 ? 0 : 1] < KILLS_TO_WIN) return;
  shared.winner = by.flags;
  state.restartAt = ctx.tick + RESULT_TICKS;
}

function respawn(ctx: Ctx<Shooter>, player: Player<Shooter>): void {
  const body = ctx.entities.get(player.id);
  const spots = SPAWNS[player.team - 1] ?? [];
  const spot = spots[Math.floor(ctx.random() * spots.length)];
  if (!body || !spot) return;
  const still = { vx: 0, vy: 0, vz: 0, duck: 0, mstate: 0 };
  ctx.entities.update(body, { ...spot, ...still, kind: "player", hp: FULL_HP, epoch: body.epoch + 1 });
  player.frozen = false;
}
