// Ways to play the Go host's game.

import { expect } from "vitest";
import type { Entity, Session } from "../index.ts";
import type { Seat } from "./page.ts";

// As in internal/sdkhost/range.go.
export const FIRE = 1;
export const RIFLE = 2;
export const RADIUS = 0.6;
export const BOLT_SPEED = 20;
export const BOLT_COOLDOWN = 10;
export const TICK_HZ = 30;
export const SPEED = 6;
const PRECISION = 1 / 256;
/** Milliseconds. */
const REST = 4000;

export function find(session: Session, id: string): Entity | undefined {
  return session.entities().find((e) => e.id === id);
}

export function distance(a: Pick<Entity, "x" | "y">, b: Pick<Entity, "x" | "y">): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Returns a list that fills with the data of each event of a type. */
export function record<Data>(session: Session, type: string): Data[] {
  const heard: Data[] = [];
  session.on<Data>(type, (data) => heard.push(data));
  return heard;
}

export function counting(from: number, length: number): number[] {
  return Array.from({ length }, (_, i) => from + i);
}

/** Calls an action before a frame, once for each so many inputs. */
export function every({ session, before }: Seat, inputs: number, act: () => void): void {
  let next = 0;
  before.push(() => {
    const { inputsSent } = session.telemetry;
    if (inputsSent < next) return;
    next = inputsSent + inputs;
    act();
  });
}

/** Runs in a new direction each second. */
export function wander(seat: Seat): void {
  every(seat, TICK_HZ, () => {
    const angle = 2 * Math.PI * seat.page.match.random();
    Object.assign(seat.session.input, { moveX: Math.cos(angle), moveY: Math.sin(angle) });
  });
}

/** Holds a button until an input has carried it. */
export function press(seat: Seat, button: number): void {
  seat.session.input.buttons |= button;
  const release = (sent: number) => {
    if (sent === 0) return;
    seat.session.input.buttons &= ~button;
    seat.after = seat.after.filter((other) => other !== release);
  };
  seat.after.push(release);
}

/** Fires a bolt along the yaw, and returns the id of its prediction. */
export function fire(seat: Seat): string {
  const { session } = seat;
  const { x, y } = session.me() as Entity;
  const { yaw } = session.input;
  press(seat, FIRE);
  return session.predictProjectile({
    kind: "bolt",
    x,
    y,
    vx: BOLT_SPEED * Math.cos(yaw),
    vy: BOLT_SPEED * Math.sin(yaw),
  });
}

/** Sends numbered commands, which the game echoes, and hears the game's numbered beats. */
export function chatter(seat: Seat, everyInputs: number) {
  const { session } = seat;
  const talk = { sent: 0, echoes: record<number>(session, "echo"), beats: record<number>(session, "beat") };
  every(seat, everyInputs, () => session.send("echo", talk.sent++));
  return talk;
}

/** Expects every command to have come back, and every beat since the first to have been heard: once, and in order. */
export function expectNothingLost({ sent, echoes, beats }: ReturnType<typeof chatter>, leastBeats: number): void {
  expect(sent).toBeGreaterThan(0);
  expect(echoes).toEqual(counting(0, sent));
  expect(beats.length).toBeGreaterThanOrEqual(leastBeats);
  expect(beats).toEqual(counting(beats[0], beats.length));
}

/** Stops the bots, and lets what is on its way arrive. */
export async function rest(...seats: Seat[]): Promise<void> {
  for (const seat of seats) {
    seat.before = [];
    Object.assign(seat.session.input, { moveX: 0, moveY: 0 });
  }
  await seats[0].page.match.run(REST);
}

/** Expects a session to draw the server's entities and no others, each to within half a step of the precision. */
export function expectSameWorld(session: Session, entities: Entity[]): void {
  const drawn = new Map(session.entities().map((e) => [e.id, e]));
  expect(
    session
      .entities()
      .map((e) => e.id)
      .sort(),
  ).toEqual(entities.map((e) => e.id).sort());
  for (const { id, kind, owner, x, y, hp, epoch, data } of entities) {
    const e = drawn.get(id) as Entity;
    expect([e.kind, e.owner, e.hp, e.epoch, e.data], id).toEqual([kind, owner, hp, epoch, data]);
    expect(Math.max(Math.abs(e.x - x), Math.abs(e.y - y)), id).toBeLessThan(0.51 * PRECISION);
  }
}
