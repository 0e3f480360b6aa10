// An opponent for `sametick dev`. It circles the nearest player, and leads its bolts.

import type { Entity } from "sametick";
import type { Bot, BotSession } from "sametick/module";
import { turnBetween } from "../kit/angle.ts";
import { BOLT_SPEED, type Bolts, EDGE, FIRE, RIFLE } from "./rules.ts";

// What makes it beatable: it decides only now and then, aims a little off, and turns no faster than a hand.
const REACTION_TICKS = 9;
/** Radians, to either side. */
const AIM_ERROR = 0.14;
/** Radians a frame. */
const TURN_RATE = 0.1;
/** About as far as a player's screen shows. */
const SIGHT = 12;
const DUEL_DISTANCE = 7;

// Each bot has these to itself.
let nextDecision = 0;
let aim = 0;
let weapon = 0;
let circling = 1;

export const bot: Bot<Bolts> = (session, random) => {
  const me = session.me();
  if (!me) return;
  if (session.tick >= nextDecision) {
    nextDecision = session.tick + REACTION_TICKS * (0.5 + random());
    decide(session, me, random);
  }
  const { input } = session;
  const off = turnBetween(input.yaw, aim);
  input.yaw += clamp(off, TURN_RATE);
  input.buttons = Math.abs(off) < TURN_RATE ? weapon : 0;
};

function decide(session: BotSession<Bolts>, me: Entity, random: () => number): void {
  const distanceTo = ({ x, y }: { x: number; y: number }): number => Math.hypot(x - me.x, y - me.y);
  const others = session.entities().filter((entity) => entity.kind === "player" && entity !== me);
  const [nearest] = others.sort((a, b) => distanceTo(a) - distanceTo(b));
  const target = nearest ?? { x: 0, y: 0, vx: 0, vy: 0 };
  const distance = distanceTo(target);

  if (random() < 0.25) circling = -circling;
  const bearing = Math.atan2(target.y - me.y, target.x - me.x);
  const heading = bearing + circling * Math.acos(clamp((distance - DUEL_DISTANCE) / 3, 1));
  // Near a wall, the stick leans back toward the middle.
  session.input.moveX = Math.cos(heading) - (me.x - clamp(me.x, EDGE - 3));
  session.input.moveY = Math.sin(heading) - (me.y - clamp(me.y, EDGE - 3));

  const luck = random();
  if (!nearest || distance > SIGHT || luck < 0.4) weapon = 0;
  else weapon = luck < 0.9 ? FIRE : RIFLE;
  // The rifle hits what is drawn. A bolt must meet the target where they will be.
  const { viewDelayMs, roundTripMs } = session.telemetry;
  const lead = weapon === RIFLE ? 0 : (viewDelayMs + roundTripMs) / 1000 + distance / BOLT_SPEED;
  aim = Math.atan2(target.y + target.vy * lead - me.y, target.x + target.vx * lead - me.x);
  aim += (2 * random() - 1) * AIM_ERROR;
}

function clamp(value: number, limit: number): number {
  return Math.max(-limit, Math.min(limit, value));
}
