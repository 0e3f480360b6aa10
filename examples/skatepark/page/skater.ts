// The player's own actor. It is simulated here alone, and other players reach it only as proxies.

import type { PhysicsWorld3D } from "sametick/movers";
import { type Body, type BodyProxy, captureBody, newState, ProxyBodies, type State } from "sametick/relay";
import { Quaternion, Vector3 } from "three";
import { blendPoses, Figure } from "./figure.ts";
import { FALLEN, flagsOf, GAME, type Mode, modeOf, PARTS, RIDING, WALKING } from "./game.ts";
import { createWorld, GROUND_LAYER, TICK } from "./park.ts";
import { AHEAD, type Input, type Landing, Rider, type Trick, UP } from "./rider.ts";

// Metres and seconds.
const DECK = 0.14;
const DOWN_FOR = 2;
/** After getting up, nobody can knock a skater over for this long. */
const GRACE = 2;
/** The least closing speed that knocks someone over. */
const KNOCK = 3.5;
/** The most that a lean on someone changes a rider's speed in a tick. */
const NUDGE = 0.2;
const PICK_UP = 1.2;
const SIDEWAYS = new Quaternion().setFromAxisAngle(UP, -1.15);
const ACROSS = new Vector3(-1, 0, 0);

/** What a tick brought: a landing, or a fall and whose doing it was. */
export type Outcome = { landed: Landing } | { fell: true; by?: number } | undefined;

export class Skater {
  readonly rider = new Rider();
  readonly state: State = newState(GAME.layout);
  mode: Mode = RIDING;
  score = 0;

  readonly #world: PhysicsWorld3D = createWorld();
  readonly #figure = new Figure(this.#world);
  readonly #proxyBodies = new ProxyBodies(
    this.#world,
    PARTS.map((part) => ({ ...part, ignoreLayers: 1 << GROUND_LAYER })),
  );
  /** Seconds since the last fall. */
  #since = Infinity;
  #tuck = 0;
  /** Metres, which turn the propeller and swing the legs. */
  #travelled = 0;

  /** Each seat starts at a place of its own, in a row. */
  spawn(seat: number): void {
    this.#figure.rise();
    this.#figure.takeBoard();
    this.rider.place(((seat + 3) % 7) * 1.6 - 4.8, -8 - 0.8 * Math.floor(seat / 7));
    this.rider.yaw = 0;
    this.mode = RIDING;
    this.state.jumps++;
  }

  /** One tick. `near` gives the other players' bodies that may touch these. */
  step(input: Input, near: (bodies: readonly Body[]) => BodyProxy[]): Outcome {
    const { rider, state } = this;
    this.#since += TICK;
    this.#travelled += rider.velocity.length() * TICK;
    const landed = this.mode === RIDING ? rider.ride(input) : undefined;
    if (landed?.botched) this.#fall(new Vector3(0, 2.5, 0));
    if (this.mode === RIDING) this.#poseRiding(landed);
    else if (this.mode === WALKING) this.#walk(input);
    else this.#lie();

    for (const [i, body] of this.#figure.bodies.entries()) captureBody(this.#world, body, state.bodies[i] as Body);
    state.root.position = { ...rider.position };
    state.flags = flagsOf(this.mode, this.score);
    for (const propeller of state.anchors)
      propeller.rotation = new Quaternion().setFromAxisAngle(UP, 2 * this.#travelled);
    this.#proxyBodies.update(near(state.bodies));
    this.#world.step();

    if (landed?.botched) return { fell: true };
    return (this.mode === FALLEN ? undefined : this.#collide()) ?? (landed && { landed });
  }

  #poseRiding(landed: Landing | undefined): void {
    const { rider } = this;
    const turned = (trick: Trick, axis: Vector3): Quaternion =>
      new Quaternion().setFromAxisAngle(axis, rider.trick?.name === trick ? 2 * Math.PI * rider.trick.share : 0);
    this.#tuck += ((rider.airTime > 0.1 ? 0.9 : rider.velocity.length() / 40) - this.#tuck) * 0.15;
    if (landed) this.#tuck = 1.1;
    // A backflip turns about the waist.
    const waist = new Vector3(0, 0.7, 0);
    const rotation = rider.frame().multiply(turned("Backflip", ACROSS));
    const position = waist.clone().applyQuaternion(rider.frame()).sub(waist.applyQuaternion(rotation));
    const frame = { position: position.add(rider.position), rotation };
    const flipped = turned("Kickflip", AHEAD).multiply(turned("Shove-it", UP));
    const board = { position: new Vector3(0, DECK / 2, 0), rotation: flipped };
    this.#figure.pose(this.#figure.board, board, frame, rider.velocity);
    const hop = rider.trick && rider.trick.name !== "Backflip" ? 0.3 * Math.sin(Math.PI * rider.trick.share) : 0;
    const feet = new Vector3(0, DECK + hop, 0).applyQuaternion(rotation).add(frame.position);
    const stance = { position: feet, rotation: rotation.clone().multiply(SIDEWAYS) };
    this.#figure.poseLimbs(blendPoses("ride", "tuck", this.#tuck), stance, rider.velocity);
  }

  #walk(input: Input): void {
    const { rider } = this;
    rider.run(input);
    const swing = Math.sin(2.4 * this.#travelled) * Math.min(1, rider.velocity.length() / 3);
    const frame = { position: rider.position, rotation: rider.frame() };
    this.#figure.poseLimbs(blendPoses("stand", "stride", swing), frame, rider.velocity);
    if (!input.recall && rider.position.distanceTo(this.#world.getBody(this.#figure.board).position) > PICK_UP) return;
    this.#figure.takeBoard();
    this.mode = RIDING;
    this.state.jumps++;
  }

  #lie(): void {
    const { rider } = this;
    const { position } = this.#world.getBody(this.#figure.hips);
    rider.place(position.x, position.z);
    if (this.#since < DOWN_FOR) return;
    const board = this.#world.getBody(this.#figure.board).position;
    rider.yaw = Math.atan2(board.x - position.x, board.z - position.z);
    rider.revert = 0;
    this.#figure.rise();
    this.mode = WALKING;
  }

  #fall(throwing: Vector3): void {
    this.#figure.collapse(throwing);
    this.mode = FALLEN;
    this.#since = 0;
  }

  /** The slower of two falls, or both if they are alike. Each player decides only for their own skater. */
  #collide(): Outcome {
    const { velocity } = this.rider;
    for (const { began, a, b } of this.#world.contactEvents()) {
      const proxy = began ? (this.#proxyBodies.proxyOf(a) ?? this.#proxyBodies.proxyOf(b)) : undefined;
      const loose = this.mode === WALKING && [a, b].includes(this.#figure.board);
      if (!proxy || loose || modeOf(proxy.flags) !== RIDING || this.#since < DOWN_FOR + GRACE) continue;
      const theirs = new Vector3().copy(proxy.velocity);
      if (theirs.distanceTo(velocity) < KNOCK || theirs.length() < velocity.length() - 1) continue;
      this.#fall(theirs.clampLength(0, 15).multiplyScalar(0.6).setY(4));
      return { fell: true, by: proxy.id };
    }
    // The posed limbs had the rider's velocity, so whatever differs across the ground is the solver's answer to a lean.
    const lean = new Vector3();
    for (const body of this.#figure.bodies.slice(1, 3)) lean.add(this.#world.getBody(body).velocity).sub(velocity);
    velocity.add(lean.setY(0).clampLength(0, NUDGE));
    return undefined;
  }
}
