// How a board rolls, flies and lands. It follows the park's surface itself, and leaves tumbling to the solver.

import { Quaternion, Vector3 } from "three";
import { GRAVITY, heightAt, keepInside, normalAt, TICK } from "./park.ts";

export const UP = new Vector3(0, 1, 0);
export const AHEAD = new Vector3(0, 0, 1);

// Metres, radians and seconds.
const PUSH = 8;
const TOP_SPEED = 11.5;
const OLLIE = 4.6;
const TURN = 2.5;
const SPIN = 8.5;
const RUN = 6;
/** A wall whose normal points up less than this sends a rider straight up, to come down on it again. */
const VERT = 0.72;

export const TRICKS = {
  Kickflip: { seconds: 0.42, points: 100 },
  "Shove-it": { seconds: 0.34, points: 60 },
  Backflip: { seconds: 0.85, points: 400 },
} as const;
export type Trick = keyof typeof TRICKS;

export interface Input {
  /** From -1 to 1: to the right, and forward. */
  steer: number;
  push: number;
  ollie?: boolean;
  trick?: Trick;
  /** Calls a loose board back. */
  recall?: boolean;
}

export interface Landing {
  /** A trick was still turning. */
  botched: boolean;
  tricks: Trick[];
  halfTurns: number;
  seconds: number;
}

export class Rider {
  readonly position = new Vector3();
  readonly velocity = new Vector3();
  yaw = 0;
  /** Follows the ground's normal, a little late. */
  readonly up = UP.clone();
  /** What is left to draw of the half turn that a rider makes on rolling backward. */
  revert = 0;
  airTime = 0;
  trick: { name: Trick; share: number } | undefined;
  #done: Trick[] = [];
  #spun = 0;
  #normal = UP.clone();

  /** Stands still on the ground. */
  place(x: number, z: number): void {
    this.position.set(x, heightAt(x, z), z);
    this.velocity.set(0, 0, 0);
    keepInside(this.position, this.velocity);
    this.#touchDown();
  }

  frame(up: Vector3 = this.up, yaw: number = this.yaw + this.revert): Quaternion {
    return new Quaternion().setFromUnitVectors(UP, up).multiply(new Quaternion().setFromAxisAngle(UP, yaw));
  }

  /** One tick on foot. */
  run({ steer, push }: Input): void {
    this.yaw -= steer * 1.4 * TURN * TICK;
    this.velocity.lerp(new Vector3(Math.sin(this.yaw), 0, Math.cos(this.yaw)).multiplyScalar(push * RUN), 0.15);
    keepInside(this.position.addScaledVector(this.velocity, TICK), this.velocity);
    this.position.y = heightAt(this.position.x, this.position.z);
    this.up.copy(UP);
  }

  /** One tick on the board. */
  ride(input: Input): Landing | undefined {
    const { position, velocity } = this;
    if (this.airTime > 0.1) this.#fly(input);
    else this.#roll(input);
    velocity.y -= GRAVITY * TICK;
    keepInside(position.addScaledVector(velocity, TICK), velocity);
    const ground = heightAt(position.x, position.z);
    const normal = normalAt(position);
    this.revert *= 0.85;
    this.up.lerp(position.y > ground + 0.8 ? UP : normal, this.airTime > 0 ? 0.08 : 0.3).normalize();
    if (position.y > ground) {
      if (this.airTime === 0) this.#takeOff();
      this.airTime += TICK;
      return undefined;
    }
    position.y = ground;
    velocity.addScaledVector(normal, -Math.min(0, velocity.dot(normal)));
    const halfTurns = Math.round(Math.abs(this.#spun) / Math.PI);
    const landing = { botched: (this.trick?.share ?? 1) < 0.8, tricks: this.#done, halfTurns, seconds: this.airTime };
    this.#touchDown();
    return landing.botched || landing.seconds > 0.3 ? landing : undefined;
  }

  #roll({ steer, push, ollie }: Input): void {
    const { velocity } = this;
    this.yaw -= steer * TURN * TICK;
    if (this.airTime === 0) {
      const forward = AHEAD.clone().applyQuaternion(this.frame(this.#normal, this.yaw));
      const along = velocity.dot(forward);
      const speed = velocity.length();
      // The wheels turn most of a slide into rolling.
      velocity.lerp(forward.clone().multiplyScalar(along), 0.2);
      velocity.setLength((velocity.length() + 3 * speed) / 4).multiplyScalar(push < 0 ? 0.95 : 0.999);
      if (push > 0 && along < TOP_SPEED) velocity.addScaledVector(forward, PUSH * TICK);
      if (along < -1) {
        this.yaw += Math.PI;
        this.revert -= Math.PI;
      }
    }
    if (!ollie) return;
    if (this.airTime === 0) this.#takeOff();
    velocity.y += OLLIE;
    this.airTime = 0.11;
  }

  #fly({ steer, trick }: Input): void {
    const turn = -steer * (this.airTime > 0.2 ? SPIN : TURN) * TICK;
    this.yaw += turn;
    this.#spun += turn;
    if (trick && !this.trick) {
      this.trick = { name: trick, share: 0 };
      this.#done.push(trick);
    }
    if (!this.trick) return;
    this.trick.share += TICK / TRICKS[this.trick.name].seconds;
    if (this.trick.share >= 1) this.trick = undefined;
  }

  #takeOff(): void {
    const { velocity } = this;
    if (this.#normal.y > VERT || velocity.y < 2) return;
    const inward = this.#normal.clone().setY(0).normalize();
    const outward = -velocity.dot(inward);
    velocity.addScaledVector(inward, outward + 0.7).setY(Math.hypot(velocity.y, outward));
  }

  #touchDown(): void {
    this.#normal = normalAt(this.position);
    this.airTime = this.#spun = 0;
    this.trick = undefined;
    this.#done = [];
  }
}
