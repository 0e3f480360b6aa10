// A figure and its board as bodies of the solver: posed each tick while it rides or runs, and jointed when it falls.

import type { Motion, PhysicsWorld3D } from "sametick/movers";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import figure from "../figure.json";
import { PARTS } from "./game.ts";
import { GROUND_LAYER } from "./park.ts";

const { limbs, poses } = figure;
type Limb = (typeof limbs)[number];
type PoseName = keyof typeof poses;

/** Metres a second. Another player's body may have struck at any speed. */
const FASTEST = 30;
/** A figure's own parts pass through each other. */
const LOOSE = { group: 1 };
const POSED = { ...LOOSE, ignoreLayers: 1 << GROUND_LAYER };

export interface Placement {
  position: Vector3;
  rotation: Quaternion;
}

/** A point along a limb: -1 is its joint, and 1 its tip. */
function along({ position, rotation }: Placement, { reach }: Limb, share: number): Vector3 {
  return new Vector3(0, (share * reach) / 2, 0).applyQuaternion(rotation).add(position);
}

/** The limbs, a share of the way between two poses, standing on the origin and facing +z. */
export function blendPoses(from: PoseName, to: PoseName, share: number): Placement[] {
  const placed: Placement[] = [];
  let lowest = 0;
  for (const [i, limb] of limbs.entries()) {
    const angle = (axis: number): number =>
      MathUtils.degToRad(MathUtils.lerp(poses[from][i]?.[axis] ?? 0, poses[to][i]?.[axis] ?? 0, share));
    const rotation = new Quaternion().setFromEuler(new Euler(angle(0), 0, angle(1)));
    const parent = placed[limb.parent];
    const joint = new Vector3().fromArray(limb.offset);
    if (parent) joint.applyQuaternion(parent.rotation).add(parent.position);
    const placement = { position: along({ position: joint, rotation }, limb, 1), rotation };
    lowest = Math.min(lowest, along(placement, limb, 1).y - limb.radius);
    placed.push(placement);
  }
  for (const { position } of placed) position.y -= lowest;
  return placed;
}

export class Figure {
  /** In the order of the layout. */
  readonly bodies: number[];
  readonly board: number;
  readonly hips: number;
  readonly #world: PhysicsWorld3D;
  #joints: number[] = [];

  constructor(world: PhysicsWorld3D) {
    this.#world = world;
    this.bodies = PARTS.map((part) => world.addBody({ ...part, ...POSED }));
    [this.board, this.hips] = this.bodies as [number, number];
  }

  /** Puts a body where a placement is, in a frame. */
  pose(body: number, { position, rotation }: Placement, frame: Placement, velocity: Vector3): void {
    const { x, y, z, w } = frame.rotation.clone().multiply(rotation);
    const motion: Motion = {
      position: { ...position.clone().applyQuaternion(frame.rotation).add(frame.position) },
      rotation: { x, y, z, w },
      velocity: { ...velocity },
      angularVelocity: { x: 0, y: 0, z: 0 },
    };
    this.#world.setMotion(body, motion);
  }

  poseLimbs(placements: Placement[], frame: Placement, velocity: Vector3): void {
    for (const [i, placement] of placements.entries())
      this.pose(this.bodies[i + 1] as number, placement, frame, velocity);
  }

  /** Joins the limbs as they stand, lets the board go, and throws them all. The head goes fastest, so it tumbles. */
  collapse(throwing: Vector3): void {
    const world = this.#world;
    for (const [i, body] of this.bodies.entries()) {
      const { position, rotation, velocity } = world.getBody(body);
      const limb = limbs[i - 1];
      const share = limb?.name === "head" ? 1.6 : limb?.name === "shin" ? 0.4 : 1;
      const angularVelocity = {
        ...new Vector3(Math.sin(7 * position.x), 0.5, Math.cos(5 * position.z)).setLength(limb ? 4 : 12),
      };
      world.setFilter(body, LOOSE);
      world.setMotion(body, {
        velocity: { ...throwing.clone().multiplyScalar(share).add(velocity).clampLength(0, FASTEST) },
        angularVelocity,
      });
      if (!limb || limb.parent < 0) continue;
      const placement = { position: new Vector3().copy(position), rotation: new Quaternion().copy(rotation) };
      const anchor = { ...along(placement, limb, -1) };
      this.#joints.push(world.addJoint({ a: this.bodies[limb.parent + 1] as number, b: body, anchor }));
    }
  }

  /** Takes the limbs back from the solver. The board stays loose. */
  rise(): void {
    for (const joint of this.#joints.splice(0)) this.#world.removeJoint(joint);
    for (const body of this.bodies.slice(1)) this.#world.setFilter(body, POSED);
  }

  takeBoard(): void {
    this.#world.setFilter(this.board, POSED);
  }
}
