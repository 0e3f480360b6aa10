import { MathUtils } from "three";
import { expect, test } from "vitest";
import park from "../park.json";
import { FALLEN, RIDING, WALKING } from "./game.ts";
import { heightAt } from "./park.ts";
import type { Input } from "./rider.ts";
import { type Outcome, Skater } from "./skater.ts";
import { Combo, featOf, STAR } from "./tally.ts";

const IDLE: Input = { steer: 0, push: 0 };
const PUSH: Input = { steer: 0, push: 1 };
const FAR = { x: Infinity, y: Infinity, z: Infinity };

function skaterAt(x: number, z: number): Skater {
  const skater = new Skater();
  skater.rider.place(x, z);
  return skater;
}

/** Steps until something comes of it. */
function play(skater: Skater, input: (tick: number) => Input, ticks = 600): Outcome {
  for (let tick = 0; tick < ticks; tick++) {
    const outcome = skater.step(input(tick), () => []);
    if (outcome) return outcome;
  }
  return undefined;
}

const feat = (outcome: Outcome) => outcome && "landed" in outcome && featOf(outcome.landed)?.name;

test("an ollie has time for a kickflip; a backflip needs more, and loses the board", () => {
  const skater = skaterAt(0, 0);
  const jump = (trick: Input["trick"]) => (tick: number) => ({
    ...IDLE,
    ollie: tick === 0,
    trick: tick === 12 ? trick : undefined,
  });
  expect(feat(play(skater, jump("Kickflip")))).toBe("Kickflip");
  skater.rider.velocity.z = 6;
  expect(play(skater, jump("Backflip"))).toEqual({ fell: true });
  play(skater, () => IDLE, 110);
  const [board = FAR, hips = FAR, ...limbs] = skater.state.bodies.map(({ position }) => position);
  const from = (other: typeof hips) => Math.hypot(other.x - hips.x, other.y - hips.y, other.z - hips.z);
  expect(skater.mode).toBe(FALLEN);
  expect(hips.y - heightAt(hips.x, hips.z)).toSatisfy((height: number) => height > 0 && height < 0.5);
  expect(Math.max(...limbs.map(from))).toBeLessThan(1);
  expect(from(board)).toBeGreaterThan(1.2);
  play(skater, () => IDLE, 20);
  expect(skater.mode).toBe(WALKING);
  play(skater, () => ({ ...IDLE, recall: true }), 1);
  expect(skater.mode).toBe(RIDING);
});

test("the wall gives air enough for a backflip, and brings the rider back down it", () => {
  const skater = skaterAt(0, -5);
  const { rider } = skater;
  const outcome = play(skater, () => ({
    ...PUSH,
    trick: rider.airTime > 0.1 && rider.airTime < 0.2 ? "Backflip" : undefined,
  }));
  expect(feat(outcome)).toContain("Backflip");
  play(skater, () => IDLE, 60);
  expect(rider.velocity.z).toBeLessThan(-7);
  expect(Math.cos(rider.yaw)).toBeCloseTo(-1);
});

test("a skater who is run into falls, and the faster one rides on", () => {
  const pair = [skaterAt(0, -10), skaterAt(0, 0)] as const;
  const outcomes: Outcome[][] = [[], []];
  for (let tick = 0; tick < 130; tick++) {
    for (const [id, skater] of pair.entries()) {
      const { bodies, flags } = pair[id === 0 ? 1 : 0].state;
      const proxies = bodies.map((body, index) => ({ ...body, id: 8 - id, index, key: index, radius: 1, flags }));
      const outcome = skater.step(id === 0 ? PUSH : IDLE, () => (tick > 0 ? proxies : []));
      if (outcome) outcomes[id]?.push(outcome);
    }
  }
  expect(outcomes).toEqual([[], [{ fell: true, by: 7 }]]);
  expect(pair[1].state.bodies[1]?.position.z).toBeGreaterThan(1);
});

test("whatever is pressed, every part stays in the park", () => {
  const [skater, random] = [skaterAt(0, 0), MathUtils.seededRandom];
  random(1);
  let input = PUSH;
  for (let tick = 0; tick < 3000; tick++) {
    if (tick % 20 === 0) input = { steer: Math.round(random() * 1.4 - 0.7), push: 1, recall: random() < 0.3 };
    skater.step({ ...input, ollie: random() < 0.01, trick: random() < 0.005 ? "Backflip" : undefined }, () => []);
    const inside = ({ position: { x, y, z } }: (typeof skater.state.bodies)[0]) =>
      Math.abs(x) < park.halfX + 1 && Math.abs(z) < park.halfZ + 1 && y > heightAt(x, z) - 1;
    expect(skater.state.bodies.every(inside)).toBe(true);
  }
});

test("a combo grows with each new feat, and ends with a pause", () => {
  const combo = new Combo();
  const flip = { name: "Kickflip", points: 100 };
  expect([combo.add(1, flip), combo.add(2, STAR), combo.add(3, STAR), combo.add(8, flip)]).toEqual([1, 2, 2, 1]);
});
