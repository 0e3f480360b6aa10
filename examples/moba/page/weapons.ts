import { rayLength } from "../../kit/ray.ts";
import type { Point } from "../../kit/stage.ts";
import {
  BOLT_SPEED,
  bearing,
  COOLDOWN,
  distance,
  isFoe,
  radiusOf,
  type Seat,
  SHOOT_RANGE,
  type Shot,
  type Unit,
  type Weapon,
} from "./rules.ts";

/** How far beside a foe the pointer still picks it. */
const PICK_MARGIN = 1;

/** The foe in range that the pointer is on or beside, if any. */
export function pickTarget(me: Unit, units: Unit[], pointer: Point): Unit | undefined {
  const gap = (unit: Unit): number => distance(unit, pointer) - radiusOf(unit);
  return units
    .filter((unit) => isFoe(me, unit) && gap(unit) <= PICK_MARGIN && distance(me, unit) < SHOOT_RANGE + radiusOf(unit))
    .sort((a, b) => gap(a) - gap(b))[0];
}

/** Sends the commands that fire, no sooner than the game allows them. Whom they hit is the server's to say. */
export class Weapons {
  readonly #session: Seat;
  /** In inputs sent. */
  readonly #dueAt = { shoot: 0, cast: 0 };

  constructor(session: Seat) {
    this.#session = session;
  }

  /** How much of the cooldown has passed, from 0 to 1. */
  charge(weapon: Weapon): number {
    return Math.min(1, 1 - (this.#dueAt[weapon] - this.#session.telemetry.inputsSent) / COOLDOWN[weapon]);
  }

  /** Shoots at the target, or else along the aim, and returns the shot to draw at once. */
  shoot(me: Unit, target?: Unit): Shot | undefined {
    if (!this.#spend(me, "shoot")) return undefined;
    const session = this.#session;
    const yaw = target ? bearing(me, target) : session.input.yaw;
    const aim = { dirX: Math.cos(yaw), dirY: Math.sin(yaw) };
    session.send("shoot", { ...aim, targetId: target?.id ?? "" });
    const foes = target ? [target] : session.entities().filter((unit) => isFoe(me, unit));
    return { ...aim, attackerId: me.id, x: me.x, y: me.y, length: rayLength(me, yaw, SHOOT_RANGE, foes, radiusOf) };
  }

  /** Launches the bolt along the aim. The session draws it at once. */
  cast(me: Unit): void {
    if (!this.#spend(me, "cast")) return;
    const { yaw } = this.#session.input;
    const [dirX, dirY] = [Math.cos(yaw), Math.sin(yaw)];
    const bolt = { kind: "bolt", x: me.x, y: me.y, vx: dirX * BOLT_SPEED, vy: dirY * BOLT_SPEED, flags: me.flags };
    this.#session.send("cast", { dirX, dirY }, { projectiles: [bolt] });
  }

  #spend(me: Unit, weapon: Weapon): boolean {
    const { status, shared, telemetry } = this.#session;
    const able = status === "connected" && shared.phase === "playing" && me.hp > 0 && me.stun === 0;
    if (!able || this.charge(weapon) < 1) return false;
    this.#dueAt[weapon] = telemetry.inputsSent + COOLDOWN[weapon];
    return true;
  }
}
