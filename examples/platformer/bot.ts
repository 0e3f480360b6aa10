// An opponent for `sametick dev`. It runs right, and jumps where the course says, with a hand's unsteady timing.

import type { Bot } from "sametick/module";
import { sectionAt } from "./course.ts";
import { JUMP, type Platformer } from "./rules.ts";

/** Units, to either side of a leap. */
const TIMING_ERROR = 25;
/** Units past a leap in which it still jumps. */
const LATEST = 110;
const HOLD_TICKS = 18;
/** In a frame on safe ground. Dawdling is what makes it beatable. */
const DAWDLE_CHANCE = 0.004;
const DAWDLE_TICKS = 25;

// Each bot has these to itself.
/** Ticks from a press until it sees the jump, since it sees only confirmed ticks. It learns this as it goes. */
let lag = 0;
let pressedAt = -Infinity;
let awaitsJump = false;
let lastLeap = 0;
let error = 0;
let restsUntil = 0;

export const bot: Bot<Platformer> = (session, random) => {
  const me = session.me();
  if (!me) return;
  const { tick, input, shared } = session;
  lag ||= 3 + (session.telemetry.roundTripMs * session.tickHz) / 1000;
  if (awaitsJump && me.vy > 30) {
    awaitsJump = false;
    if (tick - pressedAt < 2 * HOLD_TICKS) lag += (tick - pressedAt - lag) / 2;
  }

  const x = me.x + me.vx * lag + error;
  const { section, origin } = sectionAt(shared.course, x);
  const leap = section.leaps.find((at) => x - origin >= at && x - origin < at + LATEST);
  // It hops in the countdown, and so knows its lag before the first gap.
  const hops = shared.phase === "ready" && me.y === 0 && tick > pressedAt + 3 * HOLD_TICKS && random() < 0.05;
  if (hops || (leap !== undefined && (origin + leap !== lastLeap || tick > pressedAt + 3 * HOLD_TICKS))) {
    lastLeap = origin + (leap ?? 0);
    pressedAt = tick;
    awaitsJump = me.vy <= 30;
    error = (2 * random() - 1) * TIMING_ERROR;
  }
  if (section.leaps.length === 0 && random() < DAWDLE_CHANCE) restsUntil = tick + DAWDLE_TICKS;
  input.moveX = tick < restsUntil ? 0 : 1;
  input.buttons = tick < pressedAt + HOLD_TICKS ? JUMP : 0;
};
