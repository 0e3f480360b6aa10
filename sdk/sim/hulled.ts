// What the presets that move a hull through a world share.

import { type Body, MAX_CAP, PRESET_MAX_DT_S } from "./body.ts";
import { type Footing, Mover } from "./collide/mover.ts";
import { slide } from "./collide/slide.ts";
import { level, vec } from "./collide/vec.ts";
import type { World } from "./collide/world.ts";
import { hold, MAX_FLOAT32 } from "./input.ts";

// The bits of a body's `mstate`.
const ON_GROUND = 1;
export const DUCKING = 2;
const JUMP_HELD = 4;

export const EMPTY_WORLD_HASH = 2943674564;

export interface HulledParams extends Footing {
  /** Units a second squared, along -z. */
  gravity: number;
  /** The upward speed that a jump sets. */
  jumpImpulse: number;
  /** Each axis of the velocity is held within ± this. */
  maxVelocity: number;
  /** Half the side of the hull's square footprint. */
  radius: number;
  jumpBit: number;
  substeps: number;
  /** The hash of the room's world, which the room writes. */
  world: number;
}

/** What a step needs of a body. Other fields that are missing read 0, and `cap` 1. */
export type HulledBody = Pick<Body, "x" | "y" | "z"> & Partial<Body>;

/** A body during one step. */
export class Motion extends Mover {
  /** Of a sub-step. */
  readonly dt: number;
  readonly cap: number;
  readonly #params: Readonly<HulledParams>;
  readonly #jumpHeld: boolean;
  /** The button went down on this input, and has not fired. */
  #jumpDue: boolean;

  constructor(
    body: HulledBody,
    params: Readonly<HulledParams>,
    height: number,
    buttons: number,
    dt: number,
    world: World | undefined,
  ) {
    if (world && !("tree" in world)) throw new TypeError("a step takes the world that createWorld returns");
    const seconds = Math.min(dt, PRESET_MAX_DT_S);
    const position = vec(float32(body.x), float32(body.y), float32(body.z));
    const velocity = vec(float32(body.vx), float32(body.vy), float32(body.vz));
    super(world?.tree, params, { radius: params.radius, height }, position, velocity, seconds);
    this.dt = seconds / params.substeps;
    this.cap = share(body.cap ?? 1, MAX_CAP);
    this.#params = params;
    this.#jumpHeld = (buttons & params.jumpBit) !== 0;
    this.#jumpDue = this.#jumpHeld && !((body.mstate ?? 0) & JUMP_HELD);
    this.#jump();
  }

  /** Ends a sub-step. The jump comes after it, so one that is pressed on the input that lands is not lost. */
  move(): void {
    slide(this, this.dt, this.#params.gravity, this.#params.maxVelocity);
    this.#jump();
  }

  /** `state` is the preset's own bits of `mstate`. */
  store(body: HulledBody, state: number): void {
    this.finish();
    const { position, velocity } = this;
    body.x = float32(position.x);
    body.y = float32(position.y);
    body.z = float32(position.z);
    body.vx = float32(velocity.x);
    body.vy = float32(velocity.y);
    body.vz = float32(velocity.z);
    body.mstate = state | (this.grounded ? ON_GROUND : 0) | (this.#jumpHeld ? JUMP_HELD : 0);
  }

  /** As seen from above. */
  speed(): number {
    return Math.sqrt(level(this.velocity));
  }

  /** The part of the velocity in a level direction of length 1. */
  along(x: number, y: number): number {
    return this.velocity.x * x + this.velocity.y * y;
  }

  push(x: number, y: number, speed: number): void {
    this.velocity.x += x * speed;
    this.velocity.y += y * speed;
  }

  slowTo(limit: number): void {
    const speed = this.speed();
    if (speed > limit) {
      this.velocity.x *= limit / speed;
      this.velocity.y *= limit / speed;
    }
  }

  /** Moves a value toward a target, at a rate for one sub-step. */
  approach(value: number, target: number, rate: number): number {
    return approach(value, target, rate * this.dt);
  }

  #jump(): void {
    const { jumpImpulse, maxVelocity } = this.#params;
    if (this.#jumpDue && this.grounded && jumpImpulse > 0) {
      this.velocity.z = Math.min(jumpImpulse, maxVelocity);
      this.grounded = this.#jumpDue = false;
    }
  }
}

export function approach(value: number, target: number, most: number): number {
  return Math.max(value - most, Math.min(value + most, target));
}

/** What is not a finite number, and -0, become 0. */
export function float32(value: unknown): number {
  return hold(value, MAX_FLOAT32);
}

/** Reads a field that runs from 0 to `most`. */
export function share(value: unknown, most: number): number {
  return Math.max(0, hold(value, most));
}
