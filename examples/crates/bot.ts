// A porter who hops on the nearest crate and rides it home.

import type { Bot } from "sametick/module";
import { bayX, type Crates, groundAt, JUMP } from "./rules.ts";

type Spot = { x: number; y: number };

/** Where it last made progress, and when. */
let mark: Spot = { x: 0, y: 0 };
let markedAt = 0;
/** Until this tick it tries another way, to get loose. */
let looseUntil = 0;
let looseYaw = 0;

export const bot: Bot<Crates> = (session, random) => {
  const { input, tick, tickHz } = session;
  const me = session.me();
  if (!me) return;
  if (apart(me, mark) > 1.5) {
    mark = { x: me.x, y: me.y };
    markedAt = tick;
  } else if (tick - markedAt > 2 * tickHz) {
    markedAt = looseUntil = tick + tickHz / 2;
    looseYaw = random() * 2 * Math.PI;
  }

  const all = session.entities();
  const riders = all.filter(({ id, riding }) => riding && id !== me.id);
  const free = all.filter(
    (e) => e.kind === "crate" && e.z < groundAt(e.x, e.y) + 1 && !riders.some((r) => apart(r, e) < 1),
  );
  const crate = free.sort((a, b) => apart(me, a) - apart(me, b))[0];
  const target = me.riding || !crate ? { x: bayX(me.flags), y: 0 } : crate;
  const loose = tick < looseUntil;
  const yaw = loose ? looseYaw : Math.atan2(target.y - me.y, target.x - me.x);
  const pace = loose ? 1 : Math.min(1, 2 * apart(me, target));
  input.moveX = Math.cos(yaw) * pace;
  input.moveY = Math.sin(yaw) * pace;
  input.buttons = loose || (!me.riding && apart(me, target) < 3) ? JUMP : 0;
};

function apart(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
