import { BOTTOM, type Bounds, gapTo, type Hull, normalOf, SLOPE, type Solid, TOP } from "./solid.ts";
import { type Meeting, meet, SLOP_SHARE } from "./sweep.ts";
import { search, type Tree } from "./tree.ts";
import { copy, largest, level, plus, set, type Vec3, vec, ZERO } from "./vec.ts";

/** How a hull meets the world. Distances are in world units. */
export interface Footing {
  /** The highest ledge walked up, and the deepest drop followed down. */
  stepHeight: number;
  /** The least upward share of the ground's normal. */
  standable: number;
  /** How far below the feet ground is found. */
  groundTrace: number;
  /** How far above the feet ground is found. */
  groundSnap: number;
  /** The clearance kept from a surface. */
  skin: number;
}

/** 2^-21. This share of a coordinate is several times what rounding it to a float32 can move it. */
const LEAST_SKIN_SHARE = 4.76837158203125e-7;
/** How many solids in a row a hull may be pushed out of. */
const MAX_EXITS = 4;
/** A hull is wedged when it is within this many skins of a steep slope, and twice that of something downhill. */
const WEDGE_SKINS = 4;

/** Takes one hull through one step: it is made, moved for each sub-step, and finished. */
export class Mover {
  grounded = false;
  skin = 0;
  /** How much of the last `travel` was made. */
  share = 0;
  /** What stopped it. */
  readonly met: Meeting = { solid: undefined, face: 0, enter: 0, earlier: 0 };

  readonly #tree: Tree | undefined;
  // The solids within reach of the start are gathered once, so the size of the world is paid for once a step.
  readonly #near: Solid[];
  readonly #start: Vec3;
  readonly #reach: number;
  readonly #height: number;

  /** Finds the ground, and pushes the hull out of any solid that it was put in. The step will last `dt` seconds. */
  constructor(
    tree: Tree | undefined,
    readonly footing: Readonly<Footing>,
    readonly hull: Hull,
    public position: Vec3,
    public velocity: Vec3,
    dt: number,
  ) {
    this.#tree = tree;
    this.#start = copy(position);
    this.#height = hull.height;
    this.#reach = 2 * largest(velocity) * dt + footing.stepHeight + footing.groundTrace + hull.radius / 4;
    this.#near = this.#gather(hull, position, this.#reach);
    this.#fitSkin();
    this.findGround();
    if (this.#free()) this.findGround();
  }

  /** Makes `position` round to float32s that are outside every solid. */
  finish(): void {
    const { x, y, z } = this.position;
    set(this.position, Math.fround(x), Math.fround(y), Math.fround(z));
    this.#fitSkin();
    this.#free();
  }

  /** Whether a hull of this height is outside every solid, with its feet at `z`. */
  fits(height: number, z: number): boolean {
    return !this.#holder({ radius: this.hull.radius, height }, vec(this.position.x, this.position.y, z));
  }

  /** Makes as much of a move as it can, and returns the normal of the face that stops it. */
  travel(move: Vec3): Readonly<Vec3> | undefined {
    const { solid, face, enter } = this.#probe(move);
    this.share = solid ? Math.max(0, enter) : 1;
    plus(this.position, move, this.share, this.position);
    return solid && normalOf(solid, face);
  }

  standable(upward: number): boolean {
    return upward > 0 && upward >= this.footing.standable;
  }

  findGround(): void {
    this.grounded = this.velocity.z <= 0 && this.land(this.footing.groundTrace);
    if (this.grounded) this.velocity.z = 0;
  }

  /** Puts the feet on the highest ground under the hull, if that is no more than `drop` below them. */
  land(drop: number): boolean {
    const { hull, position, skin } = this;
    const { z } = position;
    const slop = skin * SLOP_SHARE;
    let floor = -Infinity; // where the feet would rest
    let lowest = -Infinity; // how low steep slopes let them go
    let steep: Solid | undefined;
    for (const solid of this.#within(hull, position, Math.abs(drop) + 2 * skin)) {
      let face = 0;
      while (face < TOP && gapTo(solid, face, hull, position) < 0) face++;
      if (face < TOP) continue;
      const under = z - gapTo(solid, SLOPE, hull, position) / solid.slope.z;
      const sloped = solid.faces > SLOPE && under + skin / solid.slope.z < solid.max.z + skin;
      const top = sloped ? under : solid.max.z;
      const upward = sloped ? solid.slope.z : 1;
      const rest = top + skin / upward;
      const limit = top + skin / (upward + upward);
      if (top > z + this.footing.groundSnap + slop || rest < z - drop - slop) continue;
      if (this.standable(upward)) floor = Math.max(floor, rest);
      else if (!steep || (lowest - limit || solid.index - steep.index) < 0) {
        lowest = limit;
        steep = solid;
      }
    }
    if (floor > z) this.travel(vec(0, 0, floor - z));
    else if (floor > lowest || floor >= z - skin / 8) position.z = floor;
    else return !!steep && this.#wedged(steep);
    return true;
  }

  /** A crease with no way down a steep slope counts as ground, or a body could never leave it. */
  #wedged(steep: Solid): boolean {
    const downhill = vec(steep.slope.x, steep.slope.y, 0);
    return (
      gapTo(steep, SLOPE, this.hull, this.position) <= WEDGE_SKINS * this.skin &&
      !!this.#probe(plus(ZERO, downhill, (2 * WEDGE_SKINS * this.skin) / level(downhill))).solid
    );
  }

  #fitSkin(): void {
    this.skin = Math.max(this.footing.skin, Math.max(largest(this.position), this.hull.radius) * LEAST_SKIN_SHARE);
  }

  #gather({ radius, height }: Hull, { x, y, z }: Vec3, margin: number): Solid[] {
    const solids: Solid[] = [];
    const side = radius + margin;
    const touches = ({ min, max }: Bounds): boolean =>
      min.x - x <= side &&
      x - max.x <= side &&
      min.y - y <= side &&
      y - max.y <= side &&
      min.z - z - height <= margin &&
      z - max.z <= margin;
    search(this.#tree, touches, (solid) => solids.push(solid));
    return solids;
  }

  /** At least the solids within `margin` of a hull. */
  #within(hull: Hull, feet: Vec3, margin: number): Solid[] {
    const { x, y, z } = this.#start;
    const strayed = Math.max(
      Math.abs(feet.x - x),
      Math.abs(feet.y - y),
      z - feet.z,
      feet.z + hull.height - z - this.#height,
    );
    return strayed + margin <= this.#reach ? this.#near : this.#gather(hull, feet, margin);
  }

  #probe(move: Vec3): Meeting {
    this.met.solid = undefined;
    for (const solid of this.#within(this.hull, this.position, largest(move) + this.skin)) {
      meet(this.met, solid, this.hull, this.position, move, 1, this.skin);
    }
    return this.met;
  }

  /** The first solid that a hull is inside. */
  #holder(hull: Hull, feet: Vec3): Solid | undefined {
    let first: Solid | undefined;
    for (const solid of this.#within(hull, feet, this.skin)) {
      if (holds(solid, hull, feet) && !(first && first.index < solid.index)) first = solid;
    }
    return first;
  }

  /** Takes the shortest way out of the solids that hold the hull, and says whether any did. */
  #free(): boolean {
    if (!this.#holder(this.hull, this.position)) return false;
    const best = { feet: this.position, length: Infinity };
    this.#findExit(this.position, 0, MAX_EXITS, false, best);
    // One that is buried too deep for the search comes up through it all.
    for (let solid = this.#holder(this.hull, best.feet); solid; solid = this.#holder(this.hull, best.feet)) {
      best.feet.z = solid.max.z + this.skin;
    }
    this.position = best.feet;
    return true;
  }

  #findExit(feet: Vec3, length: number, exits: number, rose: boolean, best: { feet: Vec3; length: number }): void {
    const solid = this.#holder(this.hull, feet);
    if (!solid) {
      best.feet = feet;
      best.length = length;
      return;
    }
    // Rising into a new solid means that it sits on the top that was left by.
    if (!exits || (rose && !holds(solid, this.hull, this.position))) return;
    for (let face = solid.faces - 1; face >= 0; face--) {
      const depth = -gapTo(solid, face, this.hull, feet);
      // The bottom is no way out, except of a ceiling that the hull was rounded into.
      if (length + depth < best.length && (face !== BOTTOM || depth < this.skin)) {
        const to = plus(feet, normalOf(solid, face), depth + this.skin);
        this.#findExit(to, length + depth, exits - 1, rose || face >= TOP, best);
      }
    }
  }
}

function holds(solid: Solid, hull: Hull, feet: Vec3): boolean {
  // The top comes first: most candidates are floors, and it rules them out.
  let face = solid.faces;
  while (face && gapTo(solid, face - 1, hull, feet) < 0) face--;
  return !face;
}
