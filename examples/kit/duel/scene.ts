import type { Entity, Session } from "sametick";
import { Effects } from "../effects.ts";
import { lookOf } from "../looks.ts";
import type { Point, Stage } from "../stage.ts";
import { DANGER, NIGHT, WHITE } from "../theme.ts";
import { type Beam, beamLength, type Hit, type Rules } from "./rules.ts";
import { drawBody, drawFloor, drawLabel, MUZZLE } from "./shapes.ts";

const FLASH_MS = 160;
const CAMERA_HALF_LIFE_MS = 60;
/** How far the camera shakes, in world units. */
const SHAKE = { recoil: 0.12, hurt: 0.25, death: 0.7 };

/** What the last frame drew of a body. */
interface Trace extends Point {
  epoch: number;
  /** As the events tell it. The body's own is drawn later than they arrive, or sooner. */
  hp: number;
  hitAt: number;
}

/** The picture of the room: it follows the own body, and turns events into effects. */
export class Scene {
  readonly #stage: Stage;
  readonly #session: Session;
  readonly #rules: Rules;
  readonly #effects: Effects;
  #traces = new Map<string, Trace>();
  #drawnAt = Number.NEGATIVE_INFINITY;

  constructor(stage: Stage, session: Session, rules: Rules) {
    this.#rules = rules;
    this.#stage = stage;
    this.#session = session;
    this.#effects = new Effects(stage);
    session.on<Hit>("hit", (hit) => this.#showHit(hit));
    // Others are drawn in the past, so their beam waits until they stand where they fired it.
    session.on<Beam>("beam", (beam) => beam.by === session.id || this.#showBeam(beam), { at: "view" });
  }

  /** Shows the own beam at once. The server tests it against this very picture. */
  fireRifle(): void {
    const me = this.#session.me();
    if (!me) return;
    const { yaw } = this.#session.input;
    const others = this.#bodies().filter((body) => body.id !== me.id);
    this.#showBeam({ by: this.#session.id, x: me.x, y: me.y, yaw, length: beamLength(this.#rules, me, yaw, others) });
    this.#effects.shake(SHAKE.recoil);
  }

  /** `drawOther` draws each entity that is no body, in world units. It is given the colour of its player. */
  draw(now: number, drawOther: (entity: Entity, colour: string) => void): void {
    const stage = this.#stage;
    const bodies = this.#bodies();
    this.#traces = new Map(bodies.map((body) => [body.id, this.#trace(body)]));
    this.#follow(now);

    stage.clear(NIGHT);
    stage.inWorld();
    drawFloor(stage.pen, this.#rules);
    for (const entity of this.#session.entities()) {
      if (entity.kind !== "player") drawOther(entity, lookOf(this.#session, entity.src || entity.owner).colour);
    }
    for (const body of bodies) {
      const sinceHit = now - (this.#traces.get(body.id)?.hitAt ?? 0);
      drawBody(stage.pen, this.#rules, body, lookOf(this.#session, body.owner), Math.min(1, 1 - sinceHit / FLASH_MS));
    }
    stage.inPixels();
    for (const body of bodies) drawLabel(stage, this.#rules, body, lookOf(this.#session, body.owner));
    this.#effects.draw(now);
  }

  #bodies(): Entity[] {
    return this.#session.entities().filter((entity) => entity.kind === "player");
  }

  #follow(now: number): void {
    const { camera } = this.#stage;
    const me = this.#session.me() ?? camera;
    const share = 1 - 0.5 ** ((now - this.#drawnAt) / CAMERA_HALF_LIFE_MS);
    this.#drawnAt = now;
    camera.x += (me.x - camera.x) * share;
    camera.y += (me.y - camera.y) * share;
    this.#stage.jolt = this.#effects.jolt(now);
  }

  /** A new epoch is a new life: the old body bursts where it was last drawn. */
  #trace(body: Entity): Trace {
    const last = this.#traces.get(body.id);
    if (last?.epoch !== body.epoch) {
      const { colour } = lookOf(this.#session, body.owner);
      this.#effects.ring(body, colour, 4, 0.6);
      if (last) {
        this.#effects.burst(last, colour, 36, 4.5);
        this.#effects.ring(last, WHITE, 0.6, 3.2);
      }
    }
    return { hp: body.hp, hitAt: Number.NEGATIVE_INFINITY, ...last, x: body.x, y: body.y, epoch: body.epoch };
  }

  #showHit(hit: Hit): void {
    const trace = this.#traces.get(hit.target);
    if (!trace) return;
    const target = lookOf(this.#session, hit.target);
    const shooter = lookOf(this.#session, hit.by);
    const damage = Math.round(trace.hp - hit.hp);
    trace.hp = hit.hp || this.#rules.FULL_HP;
    trace.hitAt = performance.now();
    this.#effects.burst(trace, shooter.colour, 10, 1.9);
    if (damage > 0) this.#effects.float(trace, `${damage}`, target.own ? DANGER : WHITE, shooter.own ? 0.85 : 0.55);
    if (target.own) {
      this.#effects.glare(DANGER);
      this.#effects.shake(hit.hp > 0 ? SHAKE.hurt : SHAKE.death);
    }
  }

  #showBeam({ by, x, y, yaw, length }: Beam): void {
    const { colour } = lookOf(this.#session, by);
    const muzzle = { x: x + Math.cos(yaw) * MUZZLE, y: y + Math.sin(yaw) * MUZZLE };
    this.#effects.beam(muzzle, yaw, Math.max(0, length - MUZZLE), colour);
    this.#effects.ring(muzzle, colour, 0.1, 0.7);
  }
}
