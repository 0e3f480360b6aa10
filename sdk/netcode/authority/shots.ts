import type { Entity, Parts } from "../../field/entity.ts";
import { at, fly, ORIGIN, type Values, type Vector } from "../../field/field.ts";
import { SECOND, slide } from "../../link/time.ts";
import { type Shot, shotId } from "./authority.ts";
import type { Header } from "./decode.ts";
import { type Mirror, newest, type Remote } from "./mirror.ts";
import { fade } from "./prediction.ts";
import type { Telemetry } from "./telemetry.ts";
import type { Timeline } from "./timeline.ts";

/** A predicted shot that the server has not spoken of goes after this long, or two round trips. */
const SHOT_PATIENCE = 600;
/** How much slower an own shot flies until the server's has caught up with it. */
const LEAD_RATE = 0.2;
/** Bounds the predicted shots of a client whose inputs are stuck. */
const MAX_SHOTS = 1024;

const LAUNCH_NUMBERS = ["x", "y", "z", "vx", "vy", "vz", "g", "hp", "flags"] as const;

/** A projectile's start, as the game will launch it. A number that is left out is 0. */
export interface Launch extends Partial<Record<(typeof LAUNCH_NUMBERS)[number], number>> {
  kind: string;
  data?: string;
}

/** It is drawn from the prediction until the server's arrives, and then eased onto that one. */
interface OwnShot extends Shot {
  id: string;
  parts: Parts;
  values: Values;
  age: number;
  /** It has been drawn once. */
  begun: boolean;
  /** A command's shot that is drawn no more. The verdict is reliable, so it waits for that to be counted. */
  lapsed: boolean;
  /** The tick as of which the server is known to have launched it, or 0. */
  judgedAt: number;
  server: Remote | undefined;
  /** Of the server's. */
  t0: number;
  /** The time by which it is drawn ahead of the server's. */
  lead: number;
  /** And how far beside it. */
  offset: Vector;
}

/** The projectiles that the client predicted, and the drawing of all projectiles. */
export class Shots {
  #shots: OwnShot[] = [];
  readonly #player: string;
  readonly #mirror: Mirror;
  readonly #timeline: Timeline;
  readonly #telemetry: Telemetry;

  constructor(player: string, mirror: Mirror, timeline: Timeline, telemetry: Telemetry) {
    this.#player = player;
    this.#mirror = mirror;
    this.#timeline = timeline;
    this.#telemetry = telemetry;
  }

  /** How many launches have been predicted for an input. */
  countFor(seq: number): number {
    return this.#shots.filter((shot) => !shot.command && shot.number === seq).length;
  }

  /** Draws a projectile that the game will launch, and returns the id that the launch will get. */
  predict(launch: Launch, shot: Shot): string {
    const id = shotId(this.#player, shot.command, shot.number, shot.index);
    if (this.#shots.length === MAX_SHOTS) return id;
    const { kind, data = "", g = 0 } = launch;
    const t0 = Math.max(1, Math.floor(this.#timeline.present));
    this.#shots.push({
      ...shot,
      id,
      parts: { kind, owner: "", data, t0, g: Math.fround(g), src: this.#player },
      values: this.#mirror.schema.valuesOf(Object.fromEntries(LAUNCH_NUMBERS.map((name) => [name, launch[name]]))),
      age: 0,
      begun: false,
      lapsed: false,
      judgedAt: 0,
      server: undefined,
      t0: 0,
      lead: 0,
      offset: ORIGIN,
    });
    this.#telemetry.projectilesPredicted++;
    return id;
  }

  /** Takes the server's count of what a command launched. An earlier command that has had none was dropped. */
  judgeCommand(tick: number, number: number, launches: number): void {
    this.#shots = this.#shots.filter((shot) => {
      if (!shot.command || shot.judgedAt > 0 || shot.number > number) return true;
      return this.#judge(shot, tick, shot.number === number ? launches : 0);
    });
  }

  /** Takes that count for the inputs that a state says were applied. */
  judgeInputs({ tick, shots, complete }: Header, applied: number): void {
    this.#shots = this.#shots.filter((shot) => {
      if (shot.judgedAt === 0 && !shot.command && shot.number <= applied) {
        const launches = shots.find(({ before }) => applied - before === shot.number)?.count ?? 0;
        if (!this.#judge(shot, tick, launches)) return false;
      }
      // An own shot is in every complete state until it is acknowledged. So one that is missing has hit something.
      return shot.judgedAt === 0 || tick < shot.judgedAt || !complete || this.#mirror.byId.has(shot.id);
    });
  }

  /** Says whether the shot is among so many launches. */
  #judge(shot: OwnShot, tick: number, launches: number): boolean {
    shot.judgedAt = tick;
    const launched = shot.index < launches;
    this.#telemetry[launched ? "projectilesConfirmed" : "projectilesRejected"]++;
    return launched;
  }

  /** Moves the own shots on, and forgets those that need no more care. */
  advance(elapsed: number, roundTrip: number): void {
    this.#shots = this.#shots.filter((shot) => {
      if (shot.begun) shot.age += elapsed;
      shot.begun = true;
      if (shot.lapsed) return shot.judgedAt === 0;
      const server = this.#mirror.byId.get(shot.id);
      if (shot.server) {
        shot.lead = slide(shot.lead, 0, LEAD_RATE * elapsed);
        shot.offset = fade(shot.offset, elapsed);
        const easing = server === shot.server && server.parts.t0 === shot.t0;
        return shot.judgedAt === 0 || (easing && (shot.lead !== 0 || shot.offset !== ORIGIN));
      }
      if (server) {
        this.#takeOver(shot, server);
      } else if (shot.age > Math.max(SHOT_PATIENCE, 2 * roundTrip)) {
        shot.lapsed = shot.command && shot.judgedAt === 0;
        if (shot.judgedAt === 0 && !shot.lapsed) this.#telemetry.projectilesRejected++;
        return shot.lapsed;
      }
      return true;
    });
  }

  /** Returns a projectile's fields at the server's present. */
  draw(e: Remote): Values {
    const { src, t0, g } = e.parts;
    const own = src === this.#player ? this.#shots.find((shot) => shot.server === e && shot.t0 === t0) : undefined;
    return fly(newest(e), g, Math.max(0, this.#flown(e) + (own?.lead ?? 0)) / SECOND, own?.offset ?? ORIGIN);
  }

  /** Appends the predictions that the server's projectiles have not taken over. */
  drawPredicted(drawn: Entity[]): void {
    for (const { id, parts, values, age, server, lapsed } of this.#shots) {
      if (server || lapsed) continue;
      drawn.push(this.#mirror.schema.entityOf(id, parts, fly(values, parts.g, age / SECOND, ORIGIN)));
    }
  }

  /** Hands a prediction to the server's projectile, where it is. */
  #takeOver(shot: OwnShot, server: Remote): void {
    shot.server = server;
    shot.t0 = server.parts.t0;
    if (server.parts.src !== this.#player) return; // it has already been launched again
    this.#telemetry.lastProjectileLeadMs = shot.lead = shot.age - this.#flown(server);
    const predicted = fly(shot.values, shot.parts.g, shot.age / SECOND, ORIGIN);
    const actual = fly(newest(server), server.parts.g, shot.age / SECOND, ORIGIN);
    shot.offset = ORIGIN.map((_, i) => at(predicted, i) - at(actual, i));
  }

  /** How long a projectile has flown at the server's present. */
  #flown(e: Remote): number {
    return (this.#timeline.present - e.parts.t0) * this.#timeline.period;
  }
}

export function checkLaunch(launch: Launch): void {
  if (typeof launch?.kind !== "string" || launch.kind === "" || "id" in launch) {
    throw new TypeError("a predicted projectile needs a kind, and takes no id");
  }
  for (const name of LAUNCH_NUMBERS) {
    const value = launch[name] ?? 0;
    if (typeof value !== "number" || !Number.isFinite(Math.fround(value))) {
      throw new RangeError(`a predicted projectile's ${name} is ${value}; it must be a finite number`);
    }
  }
}
