// Car football for two teams of four: three minutes, and then a golden goal.

import { type Ctx, defineRoom, type Player } from "sametick/module";
import { type Car, resolveBallParams, stepBall } from "sametick/sim";
import { GOAL, LENGTH, PADS, SLOTS, WORLD } from "./pitch.ts";
import { BALL_RADIUS, CAR, type Carball, forward } from "./rules.ts";

const TICK_HZ = 60;
const MATCH_SECONDS = 180;
const PHASE_SECONDS = { kickoff: 3, play: 0, goal: 2.5, over: 6 };

const KICKOFF_FUEL = 0.34;
const PAD_REACH = 170;
const PAD_TICKS = 6 * TICK_HZ;

const BALL = resolveBallParams({ radius: BALL_RADIUS, maxSpeed: 2600, carRadius: CAR.radius, carHeight: CAR.height });

export default defineRoom<Carball>({
  contract: 1,
  config: {
    tickHz: TICK_HZ,
    maxPlayers: 8,
    preset: { name: "vehicle", params: { ...CAR, accel: 1400, turnRate: 2.7, substeps: 8 } },
    fields: { goals: { type: "i32" } },
  },
  world: WORLD,

  init(ctx) {
    ctx.state = { ball: onTheSpot(), ticksLeft: MATCH_SECONDS * TICK_HZ, stood: {}, touched: {} };
    ctx.shared = { phase: "kickoff", until: 0, score: [0, 0], seconds: MATCH_SECONDS };
    // A pad's flags are the tick at which it is full again.
    for (const [i, pad] of PADS.entries()) ctx.entities.spawn({ id: `pad${i}`, kind: "pad", ...pad });
    begin(ctx, "kickoff");
  },

  // A car's flags are its team.
  onJoin(ctx, player) {
    player.team ||= ctx.team(1).length <= ctx.team(2).length ? 1 : 2;
    ctx.entities.spawn({ id: player.id, kind: "car", owner: player.id, flags: player.team });
    lineUp(ctx, player);
  },

  onLeave(ctx, player) {
    delete ctx.state.stood[player.id];
    ctx.entities.remove(player.id);
  },

  step(ctx) {
    const { phase, until } = ctx.shared;
    refuel(ctx);
    if (phase === "play") play(ctx);
    else if (phase === "kickoff" && !ctx.entities.get("ball")) launch(ctx);
    else if (ctx.tick < until) return;
    else if (phase === "kickoff") begin(ctx, "play");
    else if (phase === "goal") begin(ctx, decided(ctx) ? "over" : "kickoff");
    else ctx.restart();
  },
});

function begin(ctx: Ctx<Carball>, phase: Carball["shared"]["phase"]): void {
  ctx.shared.phase = phase;
  ctx.shared.until = ctx.tick + PHASE_SECONDS[phase] * TICK_HZ;
  if (phase === "play") {
    for (const player of ctx.players) player.frozen = false;
    return;
  }
  ctx.entities.remove("ball");
  if (phase !== "kickoff") return;
  ctx.state.ball = onTheSpot();
  ctx.state.touched = {};
  for (const pad of ctx.entities.all("pad")) pad.flags = 0;
  for (const player of ctx.players) lineUp(ctx, player);
}

function onTheSpot(): Carball["state"]["ball"] {
  return { x: 0, y: 0, z: BALL_RADIUS, vx: 0, vy: 0, vz: 0, g: 0 };
}

function lineUp(ctx: Ctx<Carball>, player: Player<Carball>): void {
  const car = ctx.entities.get(player.id);
  const slot = SLOTS[ctx.team(player.team).findIndex(({ id }) => id === player.id)];
  if (!car || !slot) return;
  const back = -forward(player.team);
  const at = { x: slot.x * back, y: slot.y * back, z: 0 };
  const still = { vx: 0, vy: 0, vz: 0, spin: 0, mstate: 0 };
  ctx.entities.update(car, {
    ...at,
    ...still,
    yaw: Math.atan2(-at.y, -at.x),
    fuel: KICKOFF_FUEL,
    epoch: car.epoch + 1,
  });
  ctx.state.stood[player.id] = at;
  player.frozen = ctx.shared.phase === "kickoff";
}

function refuel(ctx: Ctx<Carball>): void {
  for (const car of ctx.entities.all("car")) {
    const pad = car.fuel < 1 && ctx.entities.near(car, PAD_REACH, "pad")[0];
    if (!pad || pad.flags > ctx.tick) continue;
    car.fuel = 1;
    pad.flags = ctx.tick + PAD_TICKS;
  }
}

function play(ctx: Ctx<Carball>): void {
  const { state, shared } = ctx;
  moveBall(ctx);
  state.ticksLeft = Math.max(0, state.ticksLeft - 1);
  shared.seconds = Math.ceil(state.ticksLeft / TICK_HZ);

  const { x, y, z } = state.ball;
  if (Math.abs(x) > LENGTH + BALL_RADIUS && Math.abs(y) < GOAL.width && z < GOAL.height) {
    const team = x > 0 ? 1 : 2;
    const scorer = ctx.entities.get(state.touched[team] ?? "");
    if (scorer) scorer.goals++;
    shared.score[team === 1 ? 0 : 1]++;
    ctx.emit("goal", { team, by: scorer?.id ?? "", x, y, z });
    begin(ctx, "goal");
  } else if (decided(ctx)) begin(ctx, "over");
}

function moveBall(ctx: Ctx<Carball>): void {
  const { ball, stood, touched } = ctx.state;
  const bodies = ctx.entities.all("car");
  const cars = bodies.map((body): Car => {
    const from = stood[body.id] ?? body;
    stood[body.id] = { x: body.x, y: body.y, z: body.z };
    return { body, from };
  });
  const { changed, struckBy } = stepBall(ctx, ball, BALL, cars);
  if (changed) launch(ctx);
  for (const index of struckBy) {
    const striker = bodies[index];
    if (striker) touched[striker.flags] = striker.id;
  }
}

/** Each client works out the flight from here, so the ball crosses the network only when that changes. */
function launch(ctx: Ctx<Carball>): void {
  ctx.projectiles.launch({ id: "ball", kind: "ball", ...ctx.state.ball });
}

function decided({ state, shared }: Ctx<Carball>): boolean {
  return state.ticksLeft === 0 && shared.score[0] !== shared.score[1];
}
