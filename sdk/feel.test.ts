import { expect, test } from "vitest";
import type { Entity, Session } from "./index.ts";
import {
  BOLT_COOLDOWN,
  chatter,
  distance,
  every,
  expectNothingLost,
  fire,
  press,
  RADIUS,
  RIFLE,
  rest,
  wander,
} from "./testing/bots.ts";
import { BAD, Match } from "./testing/match.ts";
import { Page, type Seat } from "./testing/page.ts";
import { below } from "./testing/random.ts";

const CLIENTS = 10;
const SECONDS = 300;
/** Rooms at 60 Hz take minutes to play for so long, so that must be asked for. */
const BRIEF_SECONDS = Number(process.env.SAMETICK_FEEL_SECONDS ?? 15);

/** Turns from one body to so many radii beside another's centre, if that can be shot at. */
type Point = (
  session: Session,
  me: Entity,
  target: Entity,
  radii: number,
) => { yaw: number; pitch: number } | undefined;

const atSphere: Point = (_, me, target, radii) => {
  if (distance(me, target) <= 3 * RADIUS) return undefined;
  const aside = Math.asin((radii * RADIUS) / distance(me, target));
  return { yaw: Math.atan2(target.y - me.y, target.x - me.x) + aside, pitch: 0 };
};

/** A hull's outline, from above, is its corner that lies furthest to that side. */
function atHull(halfSide: number, eye: number): Point {
  return ({ world }, me, target, radii) => {
    const [x, y, z] = [target.x - me.x, target.y - me.y, target.z - me.z];
    const aside = (to: { x: number; y: number }) => radii * Math.atan2(x * to.y - y * to.x, x * to.x + y * to.y);
    const [to] = [-1, 1]
      .flatMap((i) => [-1, 1].map((j) => ({ x: x + i * radii * halfSide, y: y + j * radii * halfSide, z })))
      .sort((a, b) => aside(b) - aside(a));
    const blocked = world.raycast({ x: me.x, y: me.y, z: me.z + eye }, to, Math.hypot(to.x, to.y, z));
    if (blocked || distance(me, target) < 3 * halfSide) return undefined;
    return { yaw: Math.atan2(to.y, to.x), pitch: Math.atan2(z, Math.hypot(to.x, to.y)) };
  };
}

const hulled = (preset: string, halfSide: number, eye: number) => ({
  preset,
  seconds: BRIEF_SECONDS,
  point: atHull(halfSide, eye),
  options: { preset, eye, seed: 1, boxes: 30 },
});

const SPORTS = [
  { preset: "topdown", seconds: SECONDS, point: atSphere, options: {} },
  hulled("firstperson", 16, 40),
  hulled("vehicle", 50, 18),
];

/** Holds the presets' three buttons, in one mix after another. */
function cavort(seat: Seat): void {
  let mix = 0;
  every(seat, 23, () => {
    mix = (mix + 5) % 8;
    seat.session.input.buttons = (seat.session.input.buttons & 3) | (mix << 2);
  });
}

/** Shoots by turns at some point of a body on its screen, and a tenth of the radius outside one. */
function snipe(seat: Seat, point: Point, tally: Record<"on" | "off", { shots: number; hits: number }>): void {
  const { session } = seat;
  const { random } = seat.page.match;
  type Aim = { target: string; kind: "on" | "off" };
  const fired = new Map<number, Aim>();
  let aim: Aim | undefined;
  let readyAt = 0;
  // It aims anew in each frame, until one sends the input.
  seat.before.push(() => {
    if (session.telemetry.inputsSent < readyAt) return;
    const me = session.me() as Entity;
    const kind = fired.size % 2 ? "on" : "off";
    const radii = (kind === "on" ? 0.9 * random() : 1.1) * (random() < 0.5 ? -1 : 1);
    const targets = session.entities().filter((e) => e.kind === "player");
    const target = targets[below(random, targets.length)];
    const turned = point(session, me, target, radii);
    // A press that no input has carried yet cannot be taken back, so its shot is left out of the tally.
    aim = turned && { target: target.id, kind };
    if (turned) press(seat, RIFLE);
    Object.assign(session.input, turned);
  });
  seat.after.push((sent) => {
    if (!aim || sent === 0) return;
    fired.set(session.telemetry.inputsSent, aim);
    tally[aim.kind].shots++;
    readyAt = session.telemetry.inputsSent + 11;
    aim = undefined;
  });
  session.on<{ seq: number; hits: string[] }>("rifle", ({ seq, hits }) => {
    const shot = fired.get(seq);
    if (shot && hits.includes(shot.target)) tally[shot.kind].hits++;
  });
}

test.each(SPORTS.flatMap((sport) => [50, 150, 250].map((roundTrip) => ({ ...sport, roundTrip }))))(
  "ten clients with $preset feel local for $seconds s at a round trip of $roundTrip ms",
  async ({ preset, seconds, point, options, roundTrip }) => {
    const match = new Match({ network: { ...BAD, latency: roundTrip / 2 }, seed: roundTrip, options });
    const page = new Page(match);
    const seats: Seat[] = [];
    const talks = [];
    for (let i = 0; i < CLIENTS; i++) seats.push(await page.join());
    await match.until(2000, () => seats.every(({ session }) => session.entities().length === CLIENTS));
    const rifle = { on: { shots: 0, hits: 0 }, off: { shots: 0, hits: 0 } };
    for (const seat of seats) {
      wander(seat);
      cavort(seat);
      snipe(seat, point, rifle);
      every(seat, BOLT_COOLDOWN, () => fire(seat));
      talks.push(chatter(seat, 7));
    }
    await match.run(seconds * 1000);
    await rest(...seats);

    const sum = (name: keyof Seat["session"]["telemetry"]) => seats.reduce((n, s) => n + s.session.telemetry[name], 0);
    const figures = {
      corrections: sum("corrections"),
      onTarget: rifle.on.hits / rifle.on.shots,
      outside: rifle.off.hits / rifle.off.shots,
      predicted: sum("projectilesPredicted"),
      rejected: sum("projectilesRejected"),
      starved: sum("framesStarved") / sum("frames"),
    };
    console.info(`${preset} at ${roundTrip} ms: ${JSON.stringify({ ...figures, rifle })}`);
    expect(figures.corrections).toBe(0);
    expect(Math.min(rifle.on.shots, rifle.off.shots)).toBeGreaterThan(CLIENTS * seconds);
    expect(figures.onTarget).toBeGreaterThanOrEqual(0.99);
    expect(figures.outside).toBeLessThanOrEqual(0.01);
    expect(figures.predicted).toBeGreaterThan(2.9 * CLIENTS * seconds);
    expect(figures.rejected).toBe(0);
    expect(sum("projectilesConfirmed")).toBe(figures.predicted);
    expect(figures.starved).toBeLessThan(0.01);
    for (const talk of talks) expectNothingLost(talk, 3 * seconds);
    expect([sum("snaps"), sum("reconnects"), sum("badPackets"), match.badPackets]).toEqual([0, 0, 0, 0]);
    expect(page.logged).toEqual([]);
  },
  600_000,
);
