// A soldier who roams the yard, and fights the nearest enemy in sight with a human's slowness and wobble.

import type { Entity, Session } from "sametick";
import type { Vec3 } from "sametick/sim";
import { turnBetween } from "../kit/angle.ts";
import { eyeOf, FIRE, JUMP, type Shooter, THROW } from "./rules.ts";

const THINK_SECONDS = 0.25;
const REACTION_SECONDS = 0.5;
/** Radians a second, and radians. */
const TURN_RATE = 5;
const WOBBLE = 0.1;
/** The ways to try round an obstacle, in radians from the one that it wants. */
const DETOURS = [0, 0.6, 1.2, 1.7, 2.4, Math.PI];

let thinkAt = 0;
let lastTick = 0;
let goal = { x: 0, y: 0, until: 0 };
/** Which way it goes round things and strafes: 1 is to the left. */
let hand = 1;
let heading = 0;
let foe = { id: "", since: 0 };
let wobble = { yaw: 0, pitch: 0 };

export function bot(session: Session<Shooter>, random: () => number): void {
  const { input, tick, tickHz } = session;
  const me = session.me();
  input.buttons = 0;
  if (me?.kind !== "player") return;
  const eye = eyeOf(me, me.duck);
  if (tick >= thinkAt) think(session, me, eye, random);

  const enemy = session.entities().find(({ id, kind }) => id === foe.id && kind === "player");
  const to = enemy && toChest(eye, enemy);
  const turn = turnBetween(input.yaw, to ? Math.atan2(to.y, to.x) + wobble.yaw : heading);
  const most = (TURN_RATE * (tick - lastTick)) / tickHz;
  lastTick = tick;
  input.yaw = turnBetween(0, input.yaw + Math.max(-most, Math.min(most, turn)));
  input.pitch = to ? Math.atan2(to.z, Math.hypot(to.x, to.y)) + wobble.pitch : 0;
  input.moveX = Math.cos(heading);
  input.moveY = Math.sin(heading);
  if (to && Math.abs(turn) < 0.1 && tick - foe.since > REACTION_SECONDS * tickHz) input.buttons |= FIRE;
}

function think(session: Session<Shooter>, me: Entity, eye: Vec3, random: () => number): void {
  const { input, tick, tickHz, world } = session;
  thinkAt = tick + THINK_SECONDS * tickHz;
  wobble = { yaw: (random() - 0.5) * WOBBLE, pitch: ((random() - 0.5) * WOBBLE) / 2 };

  const seen = session
    .entities()
    .filter(({ kind, flags }) => kind === "player" && flags !== me.flags)
    .map((enemy) => {
      const to = toChest(eye, enemy);
      return { id: enemy.id, to, dist: Math.hypot(to.x, to.y, to.z) };
    })
    .sort((a, b) => a.dist - b.dist)
    .find(({ to, dist }) => !world?.raycast(eye, to, dist));
  if (seen?.id !== foe.id) foe = { id: seen?.id ?? "", since: tick };
  if (seen && seen.dist > 400 && seen.dist < 900 && random() < 0.1) input.buttons |= THROW;

  if (tick >= goal.until || Math.hypot(goal.x - me.x, goal.y - me.y) < 100) {
    goal = { x: (random() - 0.5) * 1600, y: (random() - 0.5) * 1500, until: tick + 6 * tickHz };
    hand = random() < 0.5 ? 1 : -1;
  }
  const fighting = seen && seen.dist < 700;
  if (fighting && random() < 0.25) hand = -hand;
  const wanted = fighting ? Math.atan2(seen.to.y, seen.to.x) + hand * 1.3 : Math.atan2(goal.y - me.y, goal.x - me.x);
  // At this height, stairs and ramps are not in the way.
  const waist = { x: me.x, y: me.y, z: me.z + 46 };
  const clear = (yaw: number): boolean => !world?.raycast(waist, { x: Math.cos(yaw), y: Math.sin(yaw), z: 0 }, 70);
  heading = DETOURS.map((detour) => wanted + hand * detour).find(clear) ?? wanted;
  if (Math.hypot(me.vx, me.vy) < 30 && random() < 0.5) input.buttons |= JUMP;
}

function toChest(eye: Vec3, body: Entity): Vec3 {
  return { x: body.x - eye.x, y: body.y - eye.y, z: body.z + 44 - eye.z };
}
