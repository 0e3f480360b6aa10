import { createSolid, type Hull, type Solid } from "../collide/solid.ts";
import { advance, type Contact, contact } from "../collide/sphere.ts";
import { dot, length, plus, unit, type Vec3, vec } from "../collide/vec.ts";

/** Something that knocks a ball about: an upright box that stands on its position. A body fits it. */
export interface Car {
  body: Vec3 & { vx: number; vy: number; vz: number };
  /** Where it stood at the end of the last tick, or where it was put since. */
  from: Vec3;
}

/** A car's way through one tick. Times are shares of the tick. */
export class Drive {
  readonly velocity: Vec3;
  readonly parked: boolean;
  /** A moving car strikes once in a tick: with inputs bunched, it can outrun the ball that it has hit. */
  spent = false;
  readonly #from: Vec3;
  readonly #move: Vec3;
  readonly #solid: Solid;

  constructor(
    readonly index: number,
    { body, from }: Car,
    { radius, height }: Hull,
  ) {
    this.#from = from;
    this.#move = plus(body, from, -1);
    this.#solid = createSolid([-radius, -radius, 0, radius, radius, height], index);
    this.velocity = vec(body.vx, body.vy, body.vz);
    this.parked = dot(this.#move, this.#move) + dot(this.velocity, this.velocity) === 0;
  }

  /** How long after `now` a sphere that moves by `move` in a tick first touches the car, and where. */
  meet(centre: Vec3, radius: number, move: Vec3, now: number): { after: number; normal: Vec3 } | undefined {
    const closing = plus(move, this.#move, -1);
    const rate = length(closing);
    if (this.spent || rate === 0) return undefined;
    const hit = advance(this.#solid, this.#relative(centre, now), radius, unit(closing));
    return hit && { after: hit.dist / rate, normal: hit.normal };
  }

  /** At the end of the tick. The depth is below 0 for a sphere that is clear. */
  contact(centre: Vec3, radius: number): Contact {
    return contact(this.#solid, this.#relative(centre, 1), radius);
  }

  #relative(point: Vec3, now: number): Vec3 {
    return plus(plus(point, this.#from, -1), this.#move, -now);
  }
}

/** The cars that came within `reach` of a point along x and y. Most never do, and cost no more than this. */
export function drivesNear(cars: readonly Car[], hull: Hull, { x, y }: Vec3, reach: number): Drive[] {
  const drives: Drive[] = [];
  const margin = reach + hull.radius;
  cars.forEach((car, index) => {
    const { body, from } = car;
    if (passes(from.x - x, body.x - x, margin) && passes(from.y - y, body.y - y, margin)) {
      drives.push(new Drive(index, car, hull));
    }
  });
  return drives;
}

function passes(from: number, to: number, margin: number): boolean {
  return (from <= margin || to <= margin) && (from >= -margin || to >= -margin);
}
