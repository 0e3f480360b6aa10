import { expect, test } from "vitest";
import { every, record, rest } from "../../../sdk/testing/bots.ts";
import { Match } from "../../../sdk/testing/match.ts";
import { Page, type Seat } from "../../../sdk/testing/page.ts";
import { below } from "../../../sdk/testing/random.ts";
import { bearing, distance, type Hit, isFoe, RADIUS, SHOOT_RANGE, type Shot } from "./rules.ts";
import { DASH, PREDICT } from "./step.ts";
import { Weapons } from "./weapons.ts";

const CLIENTS = 10;
/** The Go test plays five minutes. That takes a page's code far longer, so here it must be asked for. */
const SECONDS = Number(process.env.SAMETICK_FEEL_SECONDS ?? 40);
/** How far from a target's centre a shot is pointed, in radii. */
const AIMS = [0, 0.9, -0.9, 1.1, -1.1];

/** Runs and dashes about the middle, and fires the page's own weapons as often as they allow. */
function spar(seat: Seat) {
  const { session } = seat;
  const { random } = seat.page.match;
  const weapons = new Weapons(session);
  const log = { dashes: 0, sent: [], ran: [], rejected: record(session, "ShootRejected") };
  every(seat, 3 + below(random, 9), () => {
    const { x, y } = session.me();
    const stick = random() < 0.1 ? [0, 0] : [2 * random() - 1 - x / 12, 2 * random() - 1 - y / 16];
    Object.assign(session.input, { moveX: stick[0], moveY: stick[1], buttons: random() < 0.3 ? DASH : 0 });
  });
  let dashing = false;
  seat.before.push(() => {
    const me = session.me();
    if (me.dash > 0 && !dashing) log.dashes++;
    dashing = me.dash > 0;
    weapons.cast(me);
    if (weapons.charge("shoot") < 1) return;
    const target = session.entities().find((e) => {
      const apart = distance(me, e);
      return e.kind === "hero" && isFoe(me, e) && apart > 3 * RADIUS.hero && apart < SHOOT_RANGE - RADIUS.hero;
    });
    if (!target) return;
    const radii = AIMS[below(random, AIMS.length)];
    const yaw = bearing(me, target) + Math.asin((radii * RADIUS.hero) / distance(me, target));
    session.input.yaw = yaw;
    // The page points a shot at its target's centre, so the target is said to stand along the yaw.
    const { dirX } = weapons.shoot(me, { ...target, x: me.x + Math.cos(yaw), y: me.y + Math.sin(yaw) });
    log.sent.push({ dirX, on: Math.abs(radii) < 1, hit: false });
  });
  session.on<Shot>("Shot", (shot) => shot.attackerId === session.id && log.ran.push(shot.dirX));
  session.on<Hit>("Hit", ({ attackerId, weapon }) => {
    if (attackerId === session.id && weapon === "shoot") log.sent[log.ran.length - 1].hit = true;
  });
  return log;
}

test.each([50, 150, 250])(
  `ten heroes that dash feel local for ${SECONDS} s at a round trip of %i ms`,
  async (roundTrip) => {
    const network = { latency: roundTrip / 2, jitter: 20, loss: 5, duplicate: 5, reorder: 5 };
    const match = new Match({ game: "moba", options: { towerHp: 100_000, seconds: 3600 }, network, seed: roundTrip });
    const page = new Page(match);
    const seats: Seat[] = [];
    for (let i = 0; i < CLIENTS; i++) seats.push(await page.join({ predict: PREDICT }));
    await match.until(10_000, () => seats.every(({ session }) => session.shared.phase === "playing"));
    await match.run(1000);
    const logs = seats.map(spar);
    await match.run(SECONDS * 1000);
    await rest(...seats);

    const sum = (name: string) => seats.reduce((n, { session }) => n + session.telemetry[name], 0);
    const shots = (on: boolean) => logs.flatMap(({ sent }) => sent.filter((shot) => shot.on === on));
    const hitShare = (on: boolean) => shots(on).filter(({ hit }) => hit).length / shots(on).length;
    const figures = {
      corrections: sum("corrections") + sum("snaps"),
      dashes: logs.reduce((n, { dashes }) => n + dashes, 0),
      shots: shots(true).length + shots(false).length,
      onTarget: hitShare(true),
      outside: hitShare(false),
      bolts: sum("projectilesPredicted"),
      starved: sum("framesStarved") / sum("frames"),
    };
    console.info(`${roundTrip} ms: ${JSON.stringify(figures)}`);
    expect(seats.map(({ session }) => session.prediction.active)).not.toContain(false);
    expect(figures.corrections).toBe(0);
    expect(Math.min(figures.dashes, figures.shots, figures.bolts)).toBeGreaterThan(SECONDS);
    expect(figures.onTarget).toBeGreaterThanOrEqual(0.99);
    expect(figures.outside).toBeLessThanOrEqual(0.01);
    expect(sum("projectilesConfirmed")).toBe(figures.bolts);
    expect(figures.starved).toBeLessThan(0.01);
    for (const { sent, ran, rejected } of logs) {
      expect(rejected).toEqual([]);
      expect(ran).toEqual(sent.map(({ dirX }) => expect.closeTo(dirX, 5)));
    }
    expect(page.logged).toEqual([]);
  },
  SECONDS * 2000,
);
