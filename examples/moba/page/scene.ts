import { Effects } from "../../kit/effects.ts";
import { drawBolt } from "../../kit/shapes.ts";
import type { Stage } from "../../kit/stage.ts";
import { DANGER, NIGHT, WHITE } from "../../kit/theme.ts";
import { cameraFor } from "./camera.ts";
import { drawGround, Fog } from "./ground.ts";
import { GOLD, lookOf, STUN, teamLook } from "./looks.ts";
import {
  bearing,
  type DamageApplied,
  type Death,
  distance,
  type Hit,
  RADIUS,
  type Rejection,
  radiusOf,
  type Seat,
  type Shot,
  type Unit,
} from "./rules.ts";
import { drawLabel, drawSights, drawUnit } from "./shapes.ts";

const FLASH_MS = 160;
const CAMERA_HALF_LIFE_MS = 70;
/** How far the camera shakes, in world units. */
const SHAKE = { hurt: 0.15, death: 0.7 };
const BOLT_SIZE = 1.7;

const REASONS: Record<Rejection["reason"], string> = {
  malformed: "Not understood",
  phase: "Not now",
  dead: "You are down",
  stunned: "Stunned",
  cooldown: "Not ready",
  gold: "Not enough gold",
  target: "Target lost",
};

/** The picture of the room: it follows the own hero, and turns events into effects. */
export class Scene {
  readonly #stage: Stage;
  readonly #session: Seat;
  readonly #effects: Effects;
  readonly #fog = new Fog();
  /** As last drawn, by id. An event may name a minion that has gone since. */
  #units = new Map<string, Unit>();
  readonly #hitAt = new Map<string, number>();
  #drawnAt = Number.NEGATIVE_INFINITY;

  constructor(stage: Stage, session: Seat) {
    this.#stage = stage;
    this.#session = session;
    this.#effects = new Effects(stage);
    session.on<Hit>("Hit", (hit) => this.#showHit(hit));
    session.on<DamageApplied>("DamageApplied", (blow) => this.#showDamage(blow));
    session.on<Death>("Death", (death) => this.#showDeath(death));
    // Others are drawn in the past, so their shot waits until they stand where they fired it.
    session.on<Shot>("Shot", (shot) => shot.attackerId === session.id || this.showShot(shot), { at: "view" });
    for (const type of ["ShootRejected", "CommandRejected"]) {
      session.on<Rejection>(type, ({ reason }) => this.#say(REASONS[reason], WHITE));
    }
  }

  showShot({ attackerId, x, y, dirX, dirY, length }: Shot): void {
    const muzzle = { x: x + dirX * RADIUS.hero, y: y + dirY * RADIUS.hero };
    const { colour } = lookOf(this.#session, attackerId);
    this.#effects.beam(muzzle, Math.atan2(dirY, dirX), Math.max(0, length - RADIUS.hero), colour);
  }

  draw(now: number, target: Unit | undefined): void {
    const [stage, session] = [this.#stage, this.#session];
    const me = session.me();
    const units = session.entities().filter((entity) => entity.kind !== "bolt");
    // The fallen lie under the rest, and the own hero stands over them.
    const layer = (unit: Unit): number => (unit.hp === 0 ? 0 : unit === me ? 2 : 1);
    units.sort((a, b) => layer(a) - layer(b));
    const living = units.filter((unit) => unit.hp > 0);
    this.#units = new Map(units.map((unit) => [unit.id, { ...unit }]));
    for (const [id, at] of this.#hitAt) if (now - at > FLASH_MS) this.#hitAt.delete(id);
    this.#follow(now);

    stage.clear(NIGHT);
    stage.inWorld();
    drawGround(stage.pen);
    this.#fog.draw(
      stage.pen,
      living.filter((unit) => session.spectator || unit.flags === me?.flags),
    );
    if (me && me.hp > 0) drawSights(stage.pen, me, target && this.#units.get(target.id));
    for (const unit of units) {
      const sinceHit = now - (this.#hitAt.get(unit.id) ?? Number.NEGATIVE_INFINITY);
      drawUnit(stage.pen, unit, Math.min(1, 1 - sinceHit / FLASH_MS), now);
    }
    for (const entity of session.entities()) {
      if (entity.kind === "bolt") drawBolt(stage.pen, entity, teamLook(entity.flags).colour, BOLT_SIZE);
    }
    stage.inPixels();
    for (const unit of living) {
      drawLabel(stage, unit, unit.kind === "hero" ? lookOf(session, unit.id).name : "", unit.id === session.id);
    }
    this.#effects.draw(now);
  }

  #follow(now: number): void {
    const { camera, width, scale } = this.#stage;
    const me = this.#session.me();
    const rest = me ? cameraFor(me, width / scale) : camera;
    const share = 1 - 0.5 ** ((now - this.#drawnAt) / CAMERA_HALF_LIFE_MS);
    this.#drawnAt = now;
    camera.x += (rest.x - camera.x) * share;
    camera.y += (rest.y - camera.y) * share;
    this.#stage.jolt = this.#effects.jolt(now);
  }

  #showHit({ attackerId, targetId, weapon }: Hit): void {
    const [attacker, target] = [this.#units.get(attackerId), this.#units.get(targetId)];
    if (!target) return;
    const { colour } = lookOf(this.#session, attackerId);
    this.#hitAt.set(targetId, performance.now());
    this.#effects.burst(target, colour, weapon === "minion" ? 3 : 9, 1.6);
    if (weapon === "cast") this.#effects.ring(target, STUN, 0.5, 2.6);
    // A hero's weapons are drawn from when they are fired, and the others only as they hit.
    if (attacker && (weapon === "minion" || weapon === "tower")) {
      const length = distance(attacker, target) - radiusOf(target);
      this.#effects.beam(attacker, bearing(attacker, target), length, colour, weapon === "tower" ? 1.8 : 0.35);
    }
  }

  /** Only the own hero's blows get a number, or the lane would be full of them. */
  #showDamage({ attackerId, targetId, damage, hp }: DamageApplied): void {
    const target = this.#units.get(targetId);
    if (target && attackerId === this.#session.id) this.#effects.float(target, `${damage}`, WHITE, 0.75);
    if (targetId !== this.#session.id) return;
    this.#say(`−${damage}`, DANGER);
    this.#effects.glare(DANGER);
    this.#effects.shake(hp > 0 ? SHAKE.hurt : SHAKE.death);
  }

  #showDeath({ attackerId, targetId, kind }: Death): void {
    const victim = this.#units.get(targetId);
    if (!victim) return;
    const radius = radiusOf(victim);
    this.#effects.burst(victim, teamLook(victim.flags).colour, Math.round(radius * 40), radius * 5);
    if (kind !== "minion") this.#effects.ring(victim, WHITE, radius, radius * 5);
    if (kind === "tower") this.#effects.shake(SHAKE.death);
    else if (attackerId === this.#session.id) this.#say("+ gold", GOLD);
  }

  #say(text: string, colour: string): void {
    const me = this.#session.me();
    if (me) this.#effects.float(me, text, colour, 0.6);
  }
}
