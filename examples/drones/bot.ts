// A player for `sametick dev`. It backs away from drones that are close, goes for the rest, and pulses into a crowd.

import type { Bot } from "sametick/module";
import { BLASTER_RANGE, type Drones, HUNTING, PULSE, PULSE_RADIUS } from "./rules.ts";

/** What makes it beatable: it decides only this often. */
const REACTION_TICKS = 15;
const TOO_CLOSE = 3.5;
const CROWD = 6;
/** How hard it keeps away from other players, who would take its drones. */
const RIVALRY = 6;

// Each bot has this to itself.
let nextDecision = 0;

export const bot: Bot<Drones> = (session, random) => {
  if (session.tick < nextDecision) return;
  const me = session.me();
  if (!me) return;
  nextDecision = session.tick + REACTION_TICKS * (0.5 + random());

  // The stick leans toward the middle, the more so near a wall.
  const { edge } = session.shared.data;
  let x = random() - 0.5 - me.x / edge;
  let y = random() - 0.5 - me.y / edge;
  let crowd = 0;
  for (const other of session.entities()) {
    const rival = other.owner !== "" && other.id !== me.id;
    if (!rival && !(other.id.startsWith("drone#") && other.flags === HUNTING)) continue;
    const distance = Math.max(0.1, Math.hypot(other.x - me.x, other.y - me.y));
    if (!rival && distance < PULSE_RADIUS) crowd++;
    const pull = rival ? -RIVALRY : distance < TOO_CLOSE ? -4 : distance > BLASTER_RANGE ? 1 : 0;
    x += (pull * (other.x - me.x)) / (distance * distance);
    y += (pull * (other.y - me.y)) / (distance * distance);
  }
  const length = Math.max(1, Math.hypot(x, y));
  Object.assign(session.input, { moveX: x / length, moveY: y / length, yaw: Math.atan2(y, x) });
  session.input.buttons = crowd >= CROWD ? PULSE : 0;
};
