import type { Entity, Session } from "sametick";
import * as THREE from "three";
import { turnBetween } from "../../kit/angle.ts";
import type { Carball } from "../rules.ts";

/** World units from the car. */
const BEHIND = 430;
const ABOVE = 230;
const AHEAD = 500;
/** How fast it swings round, in shares of the way a second. */
const SWING = 7;

/** Follows a car, looking where it drives or toward the ball. */
export class ChaseCamera {
  onBall = false;
  #yaw = 0;
  #epoch = -1;

  constructor(readonly camera: THREE.PerspectiveCamera) {}

  follow(session: Session<Carball>, car: Entity | undefined, dt: number): void {
    if (!car) return;
    const ball = this.onBall ? session.entities().find(({ kind }) => kind === "ball") : undefined;
    const wanted = ball ? Math.atan2(ball.y - car.y, ball.x - car.x) : car.yaw;
    this.#yaw += turnBetween(this.#yaw, wanted) * (car.epoch === this.#epoch ? 1 - Math.exp(-SWING * dt) : 1);
    this.#epoch = car.epoch;

    const way = new THREE.Vector3(Math.cos(this.#yaw), Math.sin(this.#yaw), 0);
    const mast = new THREE.Vector3(car.x, car.y, car.z + ABOVE);
    const wall = session.world?.sweepSphere(mast, 40, way.clone().negate(), BEHIND);
    const behind = wall?.dist ?? BEHIND;
    this.camera.position.copy(mast).addScaledVector(way, -behind);
    // Pressed in by a wall, it looks down more, to keep the car in the picture.
    this.camera.lookAt(way.multiplyScalar(AHEAD * (0.3 + (0.7 * behind) / BEHIND)).add(mast.setZ(car.z + 60)));
  }
}
