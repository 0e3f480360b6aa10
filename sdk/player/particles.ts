// Draws `ctx.particles` on a flat canvas, through the page's own camera.

import type { Vec3 } from "../behavior/handles.ts";
import type { ParticleEffect } from "../behavior/view.ts";
import type { Session } from "../client/session.ts";
import { Cues } from "./cues.ts";
import type { Look, PlayerOptions, Project } from "./options.ts";
import type { Places } from "./places.ts";

/** Past these, a burst is left out. A hidden page hears events but draws no frames, so nothing ages. */
const MOST_EFFECTS = 512;
const MOST_SPARKS = 256;
/** An emitter's bursts that show at once. */
const OVERLAP = 4;
const TURN = 2 * Math.PI;

type Pen = CanvasRenderingContext2D;
type Start = Exclude<ParticleEffect, { op: "stop" }>;

interface Burst {
  born: number;
  at: Vec3;
  to: Vec3 | undefined;
  /** Where each spark ends, from `at`. */
  sparks: Vec3[];
}

interface Effect {
  request: Start;
  /** With the request laid over it. */
  look: Required<Look>;
  /** When it was heard, by `performance.now()`. */
  heard: number;
  bursts: Burst[];
}

export class Particles {
  readonly #places: Places;
  readonly #project: Project;
  readonly #cues: Cues<Start, Effect>;

  constructor(session: Pick<Session, "on">, places: Places, project: Project, looks: PlayerOptions["particles"] = {}) {
    this.#places = places;
    this.#project = project;
    const start = (request: Start): Effect | undefined => {
      if (request.op === "emit" && this.#cues.size >= MOST_EFFECTS) return undefined;
      return { request, look: lookOf(request, looks[request.name]), heard: performance.now(), bursts: [] };
    };
    this.#cues = new Cues(session, "scene:particles", { start, end() {} });
  }

  /** The pen draws in CSS pixels. */
  draw(pen: Pen, now: number): void {
    pen.save();
    pen.lineCap = "round";
    this.#cues.keep((effect, held) => {
      const goesOn = this.#age(effect, now);
      if (!held) for (const burst of effect.bursts) this.#paint(pen, effect, burst, now);
      return goesOn;
    });
    pen.restore();
  }

  close(): void {
    this.#cues.close();
  }

  /** Starts the burst that is due, and drops those that are over. */
  #age(effect: Effect, now: number): boolean {
    const { request, look, heard, bursts } = effect;
    const life = 1000 * look.seconds;
    const last = bursts.at(-1);
    const repeats = request.op === "play";
    if (!last || (repeats && now - last.born >= life / OVERLAP)) {
      const burst = {
        born: repeats ? now : heard,
        at: last?.at ?? request.at.position,
        to: last?.to ?? request.to?.position,
        sparks: look.shape === "sparks" ? scatter(look, request.direction) : [],
      };
      this.#place(burst, request);
      bursts.push(burst);
    }
    effect.bursts = bursts.filter(({ born }) => now - born < life);
    return effect.bursts.length > 0;
  }

  #place(burst: Burst, { at, to }: Start): void {
    burst.at = this.#places.find(at) ?? burst.at;
    burst.to = (to && this.#places.find(to)) ?? burst.to;
  }

  #paint(pen: Pen, { request, look }: Effect, burst: Burst, now: number): void {
    if (look.follow) this.#place(burst, request);
    const from = this.#project(burst.at);
    if (!from) return;
    const left = 1 - Math.max(0, now - burst.born) / (1000 * look.seconds);
    const spread = 1 - left ** 3;
    pen.fillStyle = pen.strokeStyle = look.color;
    pen.lineWidth = from.scale * look.size * left;
    pen.beginPath();
    if (look.shape === "ring") pen.arc(from.x, from.y, Math.abs(from.scale) * look.reach * spread, 0, TURN);
    const to = look.shape === "beam" && burst.to && this.#project(burst.to);
    if (to) {
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
    }
    pen.stroke();
    const [x, y, z] = burst.at;
    for (const [dx, dy, dz] of burst.sparks) {
      const spot = this.#project([x + dx * spread, y + dy * spread, z + dz * spread]);
      const size = (spot?.scale ?? 0) * look.size * left;
      if (spot) pen.fillRect(spot.x - size / 2, spot.y - size / 2, size, size);
    }
  }
}

function lookOf({ color, count, scale = 1 }: Start, look: Look = {}): Required<Look> {
  return {
    shape: look.shape ?? "sparks",
    seconds: look.seconds ?? 0.5,
    color: color ?? look.color ?? "#fff",
    count: Math.min(MOST_SPARKS, count ?? look.count ?? 12),
    reach: scale * (look.reach ?? 1.5),
    size: look.size ?? 0.2,
    follow: look.follow ?? false,
  };
}

/** All around, or in a cone about a direction. */
function scatter({ count, reach }: Required<Look>, direction: Vec3 = [0, 0, 0]): Vec3[] {
  const length = Math.hypot(...direction);
  return Array.from({ length: count }, () => {
    const yaw = Math.random() * TURN;
    const up = 2 * Math.random() - 1;
    const flat = Math.sqrt(1 - up * up);
    const out = reach * (0.3 + 0.7 * Math.random());
    const any = [Math.cos(yaw) * flat, Math.sin(yaw) * flat, up];
    return any.map((n, axis) => out * (length > 0 ? 0.3 * n + (0.7 * (direction[axis] ?? 0)) / length : n)) as Vec3;
  });
}
