import type { Entity, Launch, Session } from "sametick";
import type { Controls } from "../controls.ts";
import { Trigger } from "../trigger.ts";

/** What a gunner must know of the game. */
interface Weapons {
  /** The buttons, as bits of an input. */
  FIRE: number;
  RIFLE: number;
  /** In inputs. */
  BOLT_COOLDOWN: number;
  RIFLE_COOLDOWN: number;
  boltFrom(from: Entity, yaw: number): Launch;
}

/** What the HUD says of the controls that a gunner reads. */
export const HELP = { "WASD / arrows": "Move", "Left click": "Bolt", "Right click / Space": "Rifle" };

/** Turns the keyboard and the mouse into a duel's input: the stick, the aim and two weapons. */
export class Gunner {
  readonly bolt: Trigger;
  readonly rifle: Trigger;
  readonly #controls: Controls;
  readonly #session: Session;
  readonly #weapons: Weapons;

  constructor(controls: Controls, session: Session, weapons: Weapons) {
    this.#controls = controls;
    this.#session = session;
    this.#weapons = weapons;
    this.bolt = new Trigger(weapons.BOLT_COOLDOWN);
    this.rifle = new Trigger(weapons.RIFLE_COOLDOWN);
  }

  /** Call it before a frame. It sets the session's input, and predicts a bolt that this fires. */
  steer(): void {
    const { input } = this.#session;
    const me = this.#session.me();
    if (me) {
      const stick = this.#controls.stick();
      input.moveX = stick.x;
      input.moveY = stick.y;
      // A predicted bolt is already flying, so the input that fires it keeps its aim.
      if (!this.bolt.armed) input.yaw = this.#controls.aimFrom(me);
    }
    if (me && this.#session.status === "connected") {
      if (this.#controls.held("MouseLeft") && this.bolt.pull()) {
        this.#session.predictProjectile(this.#weapons.boltFrom(me, input.yaw));
      }
      if (this.#controls.held("MouseRight", "Space")) this.rifle.pull();
    }
    input.buttons = (this.bolt.armed ? this.#weapons.FIRE : 0) | (this.rifle.armed ? this.#weapons.RIFLE : 0);
  }
}
