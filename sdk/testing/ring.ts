// A match under rollback, and the checks that hold its clients to the server.

import { expect } from "vitest";
import type { ConnectOptions } from "../index.ts";
import { Match, type Network } from "./match.ts";
import { Page, type Seat } from "./page.ts";
import { type Heard, overhear, restless, type Spy } from "./witness.ts";

const TYPES = ["punch", "gone", "told", "said", "$restart", "scene:audio", "scene:particles"];

export interface Witness extends Seat {
  spy: Spy;
  heard: Heard;
  /** The tick of its first snapshot. */
  from: number;
}

/** A round trip in milliseconds, with jitter and 1% loss. */
export function lag(roundTrip: number): Network {
  return { latency: roundTrip / 2, jitter: 20, loss: 1 };
}

export class Ring extends Match {
  plantedFaults = 0;

  constructor(options: ConstructorParameters<typeof Match>[0] = {}) {
    super({ module: "sdk/testing/brawl.ts", ...options });
  }

  /** Joins, and stands still. */
  async watch(options: ConnectOptions = {}, page = new Page(this)): Promise<Witness> {
    const spy = page.sdk.spyOnRooms();
    const seat = await page.join(options);
    const from = (spy.steps[0]?.[0] ?? seat.session.confirmed.tick + 1) - 1;
    return { ...seat, spy, from, heard: overhear(seat.session, TYPES) };
  }

  /** Joins, and plays on a seeded path, with few frames, since each runs many ticks. */
  async play(options: ConnectOptions = {}): Promise<Witness> {
    const witness = await this.watch(options);
    witness.page.framePeriod = 1000 / 20;
    witness.before.push(restless(witness.session, Math.floor(this.random() * 2 ** 32)));
    return witness;
  }

  get mismatches() {
    return [...this.records.values()].flatMap(({ mismatches }) => mismatches ?? []);
  }

  get faults() {
    return [...this.records.values()].flatMap(({ faults }) => faults ?? []);
  }

  /** Holds a client's confirmed steps after a tick to the server's hashes. */
  expectInStep({ spy }: Witness, after = 0): void {
    const steps = spy.steps.filter(([tick]) => tick > after);
    expect(steps.length).toBeGreaterThan(10);
    expect(this.faults).toHaveLength(this.plantedFaults);
    expect(steps).toEqual(steps.map(([tick]) => [tick, this.records.get(tick)?.hash]));
  }

  /** Holds a client that has closed to each effect once, and to all the server's events after its first snapshot. */
  expectHeardAll({ session, heard, from }: Witness): void {
    const wanted = [...this.records]
      .filter(([tick]) => tick > from && tick <= session.confirmed.tick)
      .flatMap(([tick, { events }]) =>
        (events ?? [])
          .filter(({ type, to }) => TYPES.includes(type) && (!to || to.includes(session.id)))
          .map(({ type, data }) => ({ tick, type, data: type === "$restart" ? null : data })),
      );
    const { played, undone, confirmed } = heard;
    expect(wanted.length).toBeGreaterThan(0);
    expect(confirmed.filter(({ tick }) => tick > from).map(({ id: _, ...event }) => event)).toEqual(wanted);
    expect(new Set(played).size).toBe(played.length);
    expect([...undone, ...confirmed.map(({ id }) => id)].sort()).toEqual([...played].sort());
  }

  /** Ends the match of brawl, and waits until the clients have heard. */
  async close(...all: Witness[]): Promise<void> {
    this.messages.push("close");
    await this.until(5000, () => all.every(({ session }) => session.status === "closed"));
    await this.run(50);
  }
}
