// One racer's tick. The engine's controller does the colliding; this adds the feel, the pads and the lava.

import type { Ctx, InputData } from "sametick/module";
import { type DeterministicKccBody, stepDeterministicKcc2D } from "sametick/movers";
import { LAVA, LEFT_END, PAD, RIGHT_END, type Spot, sectionAt } from "./course.ts";
import { JUMP, type Platformer, type Racer } from "./rules.ts";

// Speeds are in units a tick. A jump clears three tiles, and a spring seven.
const FEEL = { gravity: 2, maxFallSpeed: 40, stepHeight: 25, jump: { impulse: 36, coyoteFrames: 6, bufferFrames: 6 } };
const RUN_SPEED = 14;
const BOOST_SPEED = 22;
const GRIP = 2;
const SPRING_SPEED = 56;
/** What is left of a jump when the button is let go. */
const HOP_SPEED = 12;
const BOOST_TICKS = 45;
const FALL_TICKS = 30;
/** From a section's start. */
export const CHECKPOINT = 150;

export function standing(x: number): DeterministicKccBody {
  return { x, y: 0, vx: 0, vy: 0, grounded: true, coyoteFrames: 0, jumpBufferFrames: 0, wallSlideSide: 0 };
}

/** Throws a racer upward, with no jump left. */
export function bounce(racer: Racer, vy: number): void {
  racer.body = { ...racer.body, vy, grounded: false, coyoteFrames: 0 };
  racer.jumping = false;
}

/** Says whether the racer fell, and is back at its checkpoint. */
export function move(ctx: Ctx<Platformer>, by: string, racer: Racer, input: InputData): boolean {
  const { section, origin } = sectionAt(ctx.shared.course, racer.body.x);
  const free = racer.dazed === 0;
  const held = (input.buttons & JUMP) !== 0;
  const { x, vx, vy } = racer.body;

  // A mover takes whole units, so the stick only picks a way.
  const way = free && Math.abs(input.moveX) > 0.3 ? Math.sign(input.moveX) : 0;
  const wanted = way * (racer.boosted > 0 ? BOOST_SPEED : RUN_SPEED);
  const moveX = clamp(clamp(wanted, vx - GRIP, vx + GRIP), LEFT_END - x, RIGHT_END - x);
  const keys = { moveX, jumpPressed: free && held && !racer.held, dropPressed: free && input.moveY < -0.6 };
  const before = { ...racer.body, x: x - origin, vy: racer.jumping && !held ? Math.min(vy, HOP_SPEED) : vy };
  const { body, events, landed } = stepDeterministicKcc2D(before, keys, section.world, ctx.tick, FEEL);

  const on = (pad: Spot): boolean => Math.abs(body.x - pad.x) <= PAD && Math.abs(body.y - pad.y) <= PAD;
  const here = { by, x: origin + body.x, y: body.y };
  racer.body = { ...body, x: here.x };
  racer.held = held;
  racer.jumping = events.includes("buffered-jump") || (racer.jumping && body.vy > 0);
  racer.dazed = Math.max(0, racer.dazed - 1);
  racer.boosted = Math.max(0, racer.boosted - 1);
  if (body.x >= CHECKPOINT && origin >= 0) racer.checkpoint = Math.max(racer.checkpoint, origin + CHECKPOINT);

  if (body.y <= LAVA) {
    Object.assign(racer, { body: standing(racer.checkpoint), dazed: FALL_TICKS, boosted: 0 });
    ctx.emit("fell", here);
    return true;
  }
  if (body.grounded && section.springs.some(on)) {
    bounce(racer, SPRING_SPEED);
    ctx.emit("sprang", here);
  } else if (landed) ctx.emit("landed", here);
  if (section.boosts.some(on)) {
    if (racer.boosted === 0) ctx.emit("boosted", here);
    racer.boosted = BOOST_TICKS;
  }
  return false;
}

function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
