// One player in one lobby, from connection to connection. It has no clock, socket or timer: the caller hands over each
// packet with the time, calls `flush` at least every 50 ms, and takes the roster's events.

import { SECOND } from "../../link/time.ts";
import { Actor, EXPIRY } from "./actor.ts";
import { BODY_PERIOD, Guest, type Owner, type Pipe } from "./guest.ts";
import { type Definition, encodeData, encodeHello, MAX_MESSAGE, type Profile } from "./messages.ts";
import { type BodyProxy, findProxies } from "./proxies.ts";
import { Roster, shown, type Wardrobe } from "./roster.ts";
import { type Body, copyPose, type Pose, type State, shapeProblem, stateProblem } from "./state.ts";
import { type Counts, newCounts, type Telemetry } from "./telemetry.ts";
import { sampleActor } from "./view.ts";
import { ANCHORS, BODIES, groupsOf, quantise } from "./words.ts";

/** Addresses a message to all other players. */
export const EVERYONE = 0;

/** Between captures, by kind. */
const PERIODS = [BODY_PERIOD, 100] as const;
/** A player may send these many bytes of messages a second, and as many at once. */
const MESSAGE_RATE = 16_384;
/** What each counts for, besides its length. */
const MESSAGE_COST = 64;
/** The backlog at which no more are taken. */
const MAX_UNSENT = 65_536;

export interface Config extends Definition, Wardrobe {
  idlePose: readonly Pose[];
  radii: readonly number[];
}

export class Peer implements Owner {
  readonly own: Actor;
  readonly roster: Roster;
  readonly counts: Counts = newCounts();
  readonly hello: Uint8Array;
  guest: Guest | undefined;

  readonly #config: Config;
  readonly #captureAt: [number, number];
  #allowance = MESSAGE_RATE;
  #allowedAt: number;
  /** The totals when the last whole second ended, and the rates over it. */
  #measured: { at: number; bytesUp: number; bytesDown: number; upKBps: number; downKBps: number };

  constructor(now: number, config: Config, profile: Profile) {
    const groups = groupsOf(config.layout);
    this.#config = config;
    this.own = new Actor(groups);
    this.own.offset.mean = now;
    this.roster = new Roster(groups, config);
    this.hello = encodeHello(config, profile);
    this.#captureAt = [now, now];
    this.#allowedAt = now;
    this.#measured = { at: now, bytesUp: 0, bytesDown: 0, upKBps: 0, downKBps: 0 };
  }

  /** Starts a new connection. The last gets no goodbye, which would show the others a leave. */
  join(now: number, epoch: number, pipe: Pipe): Guest {
    if (this.guest) this.counts.reconnects++;
    this.guest?.drop(now, { reason: "moved", text: "the player has connected again" });
    this.guest = new Guest(now, this, epoch, pipe);
    return this.guest;
  }

  /** Says goodbye. Go on flushing until the guest is closed. */
  leave(now: number): void {
    this.guest?.leave(now, { reason: "left", text: "the player left" });
    for (const id of this.roster.fellows.keys()) this.roster.forget(id, "left");
  }

  /** Captures bodies at 20 Hz and anchors at 10 Hz, and says whether it did. A bad state is counted, and thrown. */
  publish(now: number, state: State): boolean {
    const problem = shapeProblem(this.#config.layout, state) ?? stateProblem(state);
    if (problem) {
      this.counts.refused++;
      throw new RangeError(`publish: ${problem}`);
    }
    const due = ([BODIES, ANCHORS] as const).filter((kind) => now >= this.#captureAt[kind]);
    for (const kind of due) {
      // Lateness of up to half a period is made up, so the mean rate holds on any caller's beat.
      this.#captureAt[kind] = Math.max(this.#captureAt[kind], now - PERIODS[kind] / 2) + PERIODS[kind];
      for (const stream of this.own.streams) {
        if (stream.group.kind !== kind) continue;
        quantise(stream.group, state, stream.scratch);
        stream.store(stream.newest + 1, Math.floor(now - this.own.offset.mean));
      }
    }
    return due.length > 0;
  }

  /** Queues a message, unless there is no host just now, no such player, or too many came before it. */
  send(now: number, to: number, data: Uint8Array): boolean {
    if (data.length > MAX_MESSAGE) {
      throw new RangeError(`send: the message is ${data.length} bytes long; the limit is ${MAX_MESSAGE}`);
    }
    const { guest } = this;
    const fellow = this.roster.fellows.get(to);
    const cost = data.length + MESSAGE_COST;
    this.#allowance = Math.min(MESSAGE_RATE, this.#allowance + (MESSAGE_RATE * (now - this.#allowedAt)) / SECOND);
    this.#allowedAt = now;
    if (!guest?.seat || guest.ending || (to !== EVERYONE && (!fellow || fellow.until !== undefined))) return false;
    if (guest.link.backlog() > MAX_UNSENT || cost > this.#allowance) return false;
    this.#allowance -= cost;
    guest.link.queue(encodeData(to, data));
    return true;
  }

  /** Fills a state with a player's actor as it should be drawn now, unless it has not arrived or has expired. */
  sample(now: number, id: number, state: State): boolean {
    const problem = shapeProblem(this.#config.layout, state);
    if (problem) throw new RangeError(`sample: ${problem}`);
    const fellow = this.roster.fellows.get(id);
    if (!fellow) return false;
    const actor = shown(fellow);
    if (!actor.whole() || now - actor.heardAt >= EXPIRY) return false;
    for (const [i, pose] of this.#config.idlePose.entries()) copyPose(state.anchors[i] as Pose, pose);
    sampleActor(now, actor, !fellow.player.foreignRig, state);
    return true;
  }

  proxies(now: number, local: readonly Body[]): BodyProxy[] {
    return findProxies(now, this.roster.fellows.values(), local, this.#config.radii);
  }

  flush(now: number): void {
    this.roster.expire(now);
    this.guest?.flush(now);
    const [last, { bytesUp, bytesDown }] = [this.#measured, this.counts];
    const elapsed = now - last.at;
    if (elapsed < SECOND) return;
    // A byte a millisecond is a kilobyte a second.
    const [upKBps, downKBps] = [(bytesUp - last.bytesUp) / elapsed, (bytesDown - last.bytesDown) / elapsed];
    this.#measured = { at: now, bytesUp, bytesDown, upKBps, downKBps };
  }

  telemetry(): Omit<Telemetry, "transport"> {
    const guest = this.guest?.closed ? undefined : this.guest;
    return {
      ...this.counts,
      players: this.roster.fellows.size + 1,
      roundTripMs: guest?.link.trip.mean ?? 0,
      loss: guest?.link.loss ?? 0,
      queueTimeMs: guest?.waited ?? 0,
      upKBps: guest ? this.#measured.upKBps : 0,
      downKBps: guest ? this.#measured.downKBps : 0,
    };
  }
}
