import { expect, test } from "vitest";
import type { Entity } from "./index.ts";
import {
  BOLT_COOLDOWN,
  chatter,
  distance,
  every,
  expectNothingLost,
  find,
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

/** Shoots by turns at some point of a body on its screen, and a tenth of the radius outside one. */
function snipe(seat: Seat, tally: Record<"on" | "off", { shots: number; hits: number }>): void {
  const { session } = seat;
  const { random } = seat.page.match;
  const fired = new Map<number, Aim>();
  type Aim = { target: string; radii: number; kind: "on" | "off" };
  let aim: Aim | undefined;
  let shots = 0;
  every(seat, 13, () => {
    const me = session.me() as Entity;
    const targets = session.entities().filter((e) => e.kind === "player" && distance(e, me) > 3 * RADIUS);
    const kind = shots++ % 2 ? "on" : "off";
    const radii = (kind === "on" ? 0.9 * random() : 1.1) * (random() < 0.5 ? -1 : 1);
    aim = { target: targets[below(random, targets.length)].id, radii, kind };
    press(seat, RIFLE);
  });
  seat.before.push(() => {
    if (!aim) return;
    const [me, target] = [session.me() as Entity, find(session, aim.target) as Entity];
    const aside = Math.asin((aim.radii * RADIUS) / distance(me, target));
    session.input.yaw = Math.atan2(target.y - me.y, target.x - me.x) + aside;
  });
  seat.after.push((sent) => {
    if (!aim || sent === 0) return;
    fired.set(session.telemetry.inputsSent, aim);
    tally[aim.kind].shots++;
    aim = undefined;
  });
  session.on<{ seq: number; hits: string[] }>("rifle", ({ seq, hits }) => {
    const { target, kind } = fired.get(seq) as Aim;
    if (hits.includes(target)) tally[kind].hits++;
  });
}

test.each([50, 150, 250])(
  "ten clients feel local for five minutes at a round trip of %i ms",
  async (roundTrip) => {
    const match = new Match({ network: { ...BAD, latency: roundTrip / 2 }, seed: roundTrip });
    const page = new Page(match);
    const seats: Seat[] = [];
    const talks = [];
    for (let i = 0; i < CLIENTS; i++) seats.push(await page.join());
    await match.until(2000, () => seats.every(({ session }) => session.entities().length === CLIENTS));
    const rifle = { on: { shots: 0, hits: 0 }, off: { shots: 0, hits: 0 } };
    for (const seat of seats) {
      wander(seat);
      snipe(seat, rifle);
      every(seat, BOLT_COOLDOWN, () => fire(seat));
      talks.push(chatter(seat, 7));
    }
    await match.run(SECONDS * 1000);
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
    console.info(`${roundTrip} ms: ${JSON.stringify({ ...figures, rifle })}`);
    expect(figures.corrections).toBe(0);
    expect(Math.min(rifle.on.shots, rifle.off.shots)).toBeGreaterThan(CLIENTS * SECONDS);
    expect(figures.onTarget).toBeGreaterThanOrEqual(0.99);
    expect(figures.outside).toBeLessThanOrEqual(0.01);
    expect(figures.predicted).toBeGreaterThan(2.9 * CLIENTS * SECONDS);
    expect(figures.rejected).toBe(0);
    expect(sum("projectilesConfirmed")).toBe(figures.predicted);
    expect(figures.starved).toBeLessThan(0.01);
    for (const talk of talks) expectNothingLost(talk, 3 * SECONDS);
    expect([sum("snaps"), sum("reconnects"), sum("badPackets"), match.badPackets]).toEqual([0, 0, 0, 0]);
    expect(page.logged).toEqual([]);
  },
  180_000,
);
