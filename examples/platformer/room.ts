// A race for up to four, under rollback. Land on a rival to daze them. The first to 15 points takes the cup.

import { type Ctx, defineRoom, type Entity } from "sametick/module";
import { FINISH, SECTIONS, type SectionName, START } from "./course.ts";
import { bounce, move, standing } from "./racer.ts";
import { BOOSTED, CUP_POINTS, DAZED, type Platformer, POINTS, type Racer, RUNNING, SIZE, TICK_HZ } from "./rules.ts";

const SECONDS = { ready: 3, race: 90, result: 4 };
/** What the others have left once someone has finished. */
const LAST_SECONDS = 10;
const STOMP_TICKS = 40;
/** Units a tick. */
const STOMP_BOUNCE = 32;

export default defineRoom<Platformer>({
  contract: 1,
  config: {
    tickHz: TICK_HZ,
    maxPlayers: 4,
    sync: "rollback",
    fields: { points: { type: "i32" }, place: { type: "i32" } },
  },

  init(ctx) {
    ctx.state = { racers: {} };
    lineUp(ctx);
  },

  // A latecomer starts at the last racer's checkpoint.
  onJoin(ctx, player) {
    const reached = Object.values(ctx.state.racers).map(({ checkpoint }) => checkpoint);
    const x = ctx.shared.phase === "race" && reached.length > 0 ? Math.min(...reached) : slotOf(player.seat);
    put(ctx, ctx.entities.spawn({ id: player.id, kind: "racer", owner: player.id }), x);
  },

  onLeave(ctx, player) {
    delete ctx.state.racers[player.id];
    ctx.entities.remove(player.id);
  },

  onInput(ctx, playerId, input) {
    const racer = ctx.state.racers[playerId];
    const entity = ctx.entities.get(playerId);
    if (!racer || !entity) return;
    // In the countdown a racer can hop, but not run.
    if (move(ctx, playerId, racer, ctx.shared.phase === "ready" ? { ...input, moveX: 0 } : input)) entity.epoch++;
  },

  step(ctx) {
    const { shared } = ctx;
    const entities = ctx.entities.all("racer");
    if (shared.phase === "race") stomp(ctx);
    for (const entity of entities) show(entity, ctx.state.racers[entity.id]);
    if (shared.phase === "race") finish(ctx, entities);
    if (ctx.tick < shared.until) return;
    if (shared.phase === "ready") enter(ctx, "race");
    else if (shared.phase === "race") endRace(ctx, entities);
    else lineUp(ctx);
  },
});

function enter(ctx: Ctx<Platformer>, phase: keyof typeof SECONDS): void {
  ctx.shared.phase = phase;
  ctx.shared.until = ctx.tick + SECONDS[phase] * TICK_HZ;
}

function lineUp(ctx: Ctx<Platformer>): void {
  const course: SectionName[] = [];
  for (const name of Object.keys(SECTIONS) as SectionName[]) {
    course.splice(Math.floor(ctx.between(0, course.length + 1)), 0, name);
  }
  // The leader starts at the back.
  for (const [rank, entity] of ctx.entities.all("racer").sort(byPoints).entries()) {
    if (ctx.shared.champion) entity.points = 0;
    put(ctx, entity, slotOf(rank + 1));
  }
  Object.assign(ctx.shared, { course, finished: 0, champion: "" });
  enter(ctx, "ready");
}

function slotOf(row: number): number {
  return START + row * (SIZE + 20);
}

function byPoints(a: Entity<Platformer>, b: Entity<Platformer>): number {
  return b.points - a.points;
}

function put(ctx: Ctx<Platformer>, entity: Entity<Platformer>, x: number): void {
  const racer = { body: standing(x), held: false, jumping: false, boosted: 0, dazed: 0, checkpoint: x };
  ctx.state.racers[entity.id] = racer;
  entity.place = 0;
  entity.epoch++;
  show(entity, racer);
}

function show(entity: Entity<Platformer>, racer: Racer | undefined): void {
  if (!racer) return;
  entity.x = racer.body.x;
  entity.y = racer.body.y;
  entity.vx = racer.body.vx;
  entity.vy = racer.body.vy;
  entity.mstate = racer.dazed > 0 ? DAZED : racer.boosted > 0 ? BOOSTED : RUNNING;
}

function stomp(ctx: Ctx<Platformer>): void {
  const racers = Object.entries(ctx.state.racers);
  for (const [by, upper] of racers) {
    for (const [target, lower] of racers) {
      const { x, y, vy } = upper.body;
      const above = y - lower.body.y;
      if (vy >= 0 || lower.dazed > 0 || above < SIZE / 2 || above > SIZE || Math.abs(x - lower.body.x) > SIZE) continue;
      bounce(upper, STOMP_BOUNCE);
      lower.dazed = STOMP_TICKS;
      ctx.emit("stomped", { by, target, x, y });
    }
  }
}

/** Of two who cross in one tick, the one further on is first. */
function finish(ctx: Ctx<Platformer>, entities: Entity<Platformer>[]): void {
  const { shared } = ctx;
  const crossing = entities.filter(({ x, place }) => x >= FINISH && place === 0);
  for (const entity of crossing.sort((a, b) => b.x - a.x)) {
    entity.place = ++shared.finished;
    entity.points += POINTS[entity.place - 1] ?? 0;
    shared.until = Math.min(shared.until, ctx.tick + LAST_SECONDS * TICK_HZ);
    ctx.emit("finished", { by: entity.id, place: entity.place, x: entity.x, y: entity.y });
  }
  if (entities.every(({ place }) => place > 0)) shared.until = ctx.tick;
}

/** A tie for the cup goes to another race. */
function endRace(ctx: Ctx<Platformer>, entities: Entity<Platformer>[]): void {
  const [first, second] = entities.sort(byPoints);
  if (first && first.points >= CUP_POINTS && first.points !== second?.points) ctx.shared.champion = first.id;
  enter(ctx, "result");
}
