// A driver who gets behind the ball and hits it at the goal, unless a teammate is nearer.

import type { Entity, Session } from "sametick";
import { turnBetween } from "../kit/angle.ts";
import { LENGTH, WIDTH } from "./pitch.ts";
import { BOOST, type Carball, DRIFT, forward, JUMP } from "./rules.ts";

type Spot = { x: number; y: number };

/** The last tick at which the car moved, and the one until which it backs away from a wall. */
let movedAt = 0;
let reverseUntil = 0;
/** Drawn for each kickoff, so that no two are alike: how far beside the goal's middle it aims, and how it saves boost. */
let aside = 0;
let caution = 0;

export function bot(session: Session<Carball>, random: () => number): void {
  const { input, tick, tickHz } = session;
  const me = session.me();
  const entities = session.entities();
  const ball = entities.find(({ kind }) => kind === "ball");
  if (!me || !ball || session.shared.phase !== "play") {
    Object.assign(input, { moveX: 0, moveY: 0, buttons: 0 });
    aside = (random() - 0.5) * 2400;
    caution = random() * 1.5;
    movedAt = tick;
    return;
  }

  const range = apart(me, ball);
  const nearer = entities.filter((e) => e.kind === "car" && e.flags === me.flags && apart(e, ball) < range - 1).length;
  const target = nearer === 0 ? attack(me, ball) : cover(me, ball, nearer);
  const turn = turnBetween(me.yaw, Math.atan2(target.y - me.y, target.x - me.x));
  const off = Math.abs(turn);

  const speed = Math.hypot(me.vx, me.vy);
  if (speed > 100) movedAt = tick;
  else if (tick - movedAt > tickHz / 2) movedAt = reverseUntil = tick + tickHz / 2;
  const way = tick < reverseUntil ? -1 : 1;

  input.moveX = Math.max(-1, Math.min(1, -3 * turn * way));
  // A slower car turns in a smaller circle.
  input.moveY = off > 0.6 && speed > 600 && apart(me, target) < 900 ? -1 : way;
  input.buttons =
    (off < 0.25 && way > 0 && apart(me, target) > 1200 * caution ? BOOST : 0) |
    (off > 1.8 ? DRIFT : 0) |
    (range < 450 && ball.z > 200 && ball.z < 400 ? JUMP : 0);
}

/** Behind where the ball will be, on the line from the goal: far behind from afar, and closing in. */
function attack(me: Entity, ball: Entity): Spot {
  const range = apart(me, ball);
  const seconds = Math.min(0.8, range / 1800);
  const ahead = { x: ball.x + ball.vx * seconds, y: ball.y + ball.vy * seconds };
  const shot = Math.atan2(
    aside * (1 - Math.abs(ahead.x) / LENGTH) - ahead.y,
    forward(me.flags) * (LENGTH + 200) - ahead.x,
  );
  const askew = turnBetween(shot, Math.atan2(ahead.y - me.y, ahead.x - me.x));
  // From the wrong side it goes round the ball, not through it into its own goal.
  const wrongSide = Math.abs(askew) > 1.5;
  const behind = wrongSide ? 600 : 70 + Math.abs(askew) * Math.min(range * 0.35, 500);
  const from = wrongSide ? shot + Math.sign(askew) * 0.8 : shot;
  return onPitch(ahead.x - Math.cos(from) * behind, ahead.y - Math.sin(from) * behind);
}

/** Between the ball and its own goal. The more teammates are ahead of it, the deeper it stays. */
function cover(me: Entity, ball: Entity, nearer: number): Spot {
  return onPitch(ball.x + ball.vx / 2 - forward(me.flags) * 1800 * nearer, (ball.y + ball.vy / 2) / (1 + nearer));
}

function onPitch(x: number, y: number): Spot {
  const within = (value: number, edge: number): number => Math.max(100 - edge, Math.min(edge - 100, value));
  return { x: within(x, LENGTH), y: within(y, WIDTH) };
}

function apart(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
