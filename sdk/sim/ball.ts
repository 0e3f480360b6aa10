// A ball that bounces off the world and off cars, rolls and comes to rest. docs/ball.md is its reference.

import { type Car, type Drive, drivesNear } from "./ball/car.ts";
import type { BallParams } from "./ball/params.ts";
import { slide } from "./ball/slide.ts";
import { copy, dot, length, plus, type Vec3, vec, ZERO } from "./collide/vec.ts";
import type { World } from "./collide/world.ts";

/** A ball's centre and flight, under the names that a projectile's launch has. */
export interface Ball extends Vec3 {
  vx: number;
  vy: number;
  vz: number;
  /** The flight's pull along -z: gravity, or 0 while the ball rolls or rests. */
  g: number;
}

/** Where and when a ball is stepped. A module's `ctx` fits it. */
export interface BallRoom {
  tick: number;
  /** Seconds. */
  dt: number;
  world: Pick<World, "sweepSphere" | "sphereContacts">;
}

export interface BallStep {
  /** The ball has left its flight, so launch it again. */
  changed: boolean;
  /** The indices of the moving cars that struck it, in the order of their impacts. */
  struckBy: number[];
}

const MAX_BOUNCES = 8;
/** Rolling is slowed this often, in seconds, so that one launch lasts several ticks. */
const ROLL_PERIOD = 0.1;
/** A surface within this share of the radius is touched. */
const TOUCH_SHARE = 1e-3;
/** A flight that is right to this share of the radius, and as much a second, is kept. */
const FLIGHT_SHARE = 1e-4;
/** The least z of a normal that bears some of the ball's weight. */
const BEARING = 0.1;

/** Moves a ball, in place, through one tick in which the cars went from `from` to where they are. */
export function stepBall(
  room: BallRoom,
  ball: Ball,
  params: Readonly<BallParams>,
  cars: readonly Car[] = [],
): BallStep {
  const { dt } = room;
  if (!(dt > 0)) return { changed: false, struckBy: [] };
  const roll = new Roll(room, ball, params, cars);
  // Half of the pull on each side of a straight move ends exactly on the parabola.
  roll.fall();
  roll.travel();
  roll.fall();
  const borne = roll.settle();
  if (borne && room.tick % Math.ceil(ROLL_PERIOD / dt) === 0) roll.slow(Math.ceil(ROLL_PERIOD / dt) * dt);

  const { at, velocity } = roll;
  const slack = params.radius * FLIGHT_SHARE;
  const rolling = borne && Math.abs(velocity.z) < slack;
  const moving = length(velocity) >= slack;
  const g = rolling ? 0 : params.gravity;
  ball.x += ball.vx * dt;
  ball.y += ball.vy * dt;
  ball.z += (ball.vz - (ball.g * dt) / 2) * dt;
  ball.vz -= ball.g * dt;
  // A ball that is wedged would tremble between the surfaces that hold it, by up to a tick's fall.
  const changed =
    g !== ball.g ||
    length(plus(at, ball, -1)) > (moving ? slack : slack + params.gravity * dt * dt) ||
    length(plus(velocity, vec(ball.vx, ball.vy, ball.vz), -1)) > slack;
  if (changed) {
    Object.assign(ball, at, {
      vx: moving ? velocity.x : 0,
      vy: moving ? velocity.y : 0,
      vz: rolling ? 0 : velocity.z,
      g,
    });
  }
  return { changed, struckBy: roll.struckBy };
}

/** A ball in the course of a tick. Each of its moves is swept, so nothing can put it through a wall. */
class Roll {
  at: Vec3;
  velocity: Vec3;
  readonly struckBy: number[] = [];
  readonly #drives: Drive[];

  constructor(
    readonly room: BallRoom,
    ball: Ball,
    readonly params: Readonly<BallParams>,
    cars: readonly Car[],
  ) {
    this.at = copy(ball);
    this.velocity = vec(ball.vx, ball.vy, ball.vz);
    const hull = { radius: params.carRadius, height: params.carHeight };
    this.#drives = drivesNear(cars, hull, ball, 2 * params.radius + params.maxSpeed * room.dt);
  }

  fall(): void {
    this.velocity.z -= (this.params.gravity * this.room.dt) / 2;
    this.#cap();
  }

  /** Goes from each impact to the next, in the order of their times. */
  travel(): void {
    const { radius } = this.params;
    let leaning: Vec3[] = [];
    for (let now = 0, bounces = 0; bounces < MAX_BOUNCES; bounces++) {
      const move = plus(ZERO, this.velocity, this.room.dt);
      const reach = length(move);
      const wall = this.room.world.sweepSphere(this.at, radius, move, reach * (1 - now));
      let after = wall ? wall.dist / reach : 1 - now;
      let normal = wall?.normal;
      let by: Drive | undefined;
      for (const drive of this.#drives) {
        const met = drive.meet(this.at, radius, move, now);
        if (met && met.after < after) [after, normal, by] = [met.after, met.normal, drive];
      }
      plus(this.at, move, after, this.at);
      if (!normal) return;
      now = Math.min(1, now + after);
      if (by && !by.parked) this.#strike(by, normal);
      else if (-dot(this.velocity, normal) > this.params.impactSpeed) this.#bounce(normal);
      else {
        leaning.push(normal);
        this.velocity = slide(this.velocity, leaning);
        continue;
      }
      leaning = [];
    }
  }

  /** Frees the ball from what it overlaps, and rests it against what it touches. Says whether that bears it. */
  settle(): boolean {
    const { radius, impactSpeed } = this.params;
    const touch = radius * TOUCH_SHARE;
    const normals: Vec3[] = [];
    for (const drive of this.#drives) {
      const { depth, normal } = drive.contact(this.at, radius);
      if (depth > touch) this.#shove(normal, depth);
      if (depth >= -touch && drive.parked) normals.push(normal);
    }
    for (const { depth, normal } of this.room.world.sphereContacts(this.at, radius + touch)) {
      if (depth > 2 * touch) this.#shove(normal, depth - touch);
      normals.push(normal);
    }
    if (normals.length === 0) return false;
    // A hard impact is the next tick's to bounce, and a ball that is leaving is not borne.
    const leaning = normals.filter((normal) => Math.abs(dot(this.velocity, normal)) <= impactSpeed);
    this.velocity = slide(this.velocity, leaning);
    return leaning.some((normal) => normal.z > BEARING && dot(this.velocity, normal) < touch);
  }

  /** Takes a share and a constant: a share alone would let the ball creep for ever. */
  slow(seconds: number): void {
    const { rollDrag, rollFriction } = this.params;
    this.#slowTo(Math.max(0, length(this.velocity) * (1 - rollDrag * seconds) - rollFriction * seconds));
  }

  #bounce(normal: Vec3): void {
    const { restitution, impactLoss } = this.params;
    const into = -dot(this.velocity, normal);
    const along = plus(this.velocity, normal, into);
    this.velocity = plus(plus(ZERO, along, 1 - impactLoss), normal, into * restitution);
  }

  /** The kick grows with the car's own speed into the ball, so a car that stands or flees gives none. */
  #strike(drive: Drive, normal: Vec3): void {
    const { restitution, impactSpeed, kick } = this.params;
    drive.spent = true;
    const push = dot(drive.velocity, normal);
    const into = push - dot(this.velocity, normal);
    if (into <= 0) return;
    const rebound = into > impactSpeed ? into * restitution + kick * Math.max(0, Math.min(push, into)) : 0;
    this.velocity = plus(this.velocity, normal, into + rebound);
    this.struckBy.push(drive.index);
    this.#cap();
  }

  /** Moves the ball along a normal, and then along whatever of the world stops that. */
  #shove(normal: Vec3, depth: number): void {
    const walls: Vec3[] = [];
    let move = plus(ZERO, normal, depth);
    while (walls.length < 3) {
      const reach = length(move);
      const wall = this.room.world.sweepSphere(this.at, this.params.radius, move, reach);
      const share = wall ? wall.dist / reach : 1;
      plus(this.at, move, share, this.at);
      if (!wall) return;
      walls.push(wall.normal);
      move = slide(plus(move, move, -share), walls);
    }
  }

  #cap(): void {
    this.#slowTo(this.params.maxSpeed);
  }

  #slowTo(limit: number): void {
    const speed = length(this.velocity);
    if (speed > limit) this.velocity = plus(ZERO, this.velocity, limit / speed);
  }
}
