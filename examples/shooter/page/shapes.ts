import type { Entity } from "sametick";
import * as THREE from "three";
import { brick, disc, paint } from "../../kit/models.ts";
import { teamOf } from "../../kit/teams.ts";
import { GRENADE } from "../rules.ts";

const STEEL = "#39425a";
const SHELL = new THREE.IcosahedronGeometry(GRENADE.radius, 1);

/** Goes by a solid's shape, so whatever is added to the map gets a colour. */
export function colourOfSolid({ min, max }: THREE.Box3, ramp: boolean): string {
  const { x, y, z } = max.clone().sub(min);
  if (max.z <= 0) return "#c9b48a";
  if (ramp || (x === 32 && y <= 160 && z % 16 === 0)) return "#e8c33f";
  if (z === 160) return teamOf(min.x < 0 ? 1 : 2).colour;
  if (z > 200) return "#b9c0cc";
  return Math.max(x, y) > 300 ? "#7f8fa8" : "#6f9160";
}

export function buildRifle(): THREE.Object3D {
  return new THREE.Group().add(
    brick([15, 2.2, 3], [3, 0, 0], paint(STEEL)),
    brick([11, 1, 1], [16, 0, 0.6], paint("#1b2030")),
    brick([12, 1.8, 3.4], [-10, 0, -0.6], paint("#6b4a2f")),
    brick([8, 1.2, 0.7], [5, 0, 1.8], paint("#8d99b5")),
    brick([0.6, 0.4, 1.4], [20, 0, 1.6], paint("#7ee05a", true)),
    brick([2.5, 1.6, 5], [6, 0, -3.5], paint("#1b2030")),
  );
}

export function buildGrenade(): THREE.Object3D {
  return new THREE.Mesh(SHELL, paint("#ff3355"));
}

/** It is about as big as the hull that shots are tested against. */
export class Soldier extends THREE.Group {
  readonly #legs = [-6, 6].map((y) =>
    new THREE.Group().add(brick([10, 10, 30], [0, y, -15], paint(STEEL))).translateZ(30),
  );
  readonly #arms = new THREE.Group().translateZ(50);
  /** Radians of the walk's cycle. */
  #stride = 0;

  constructor(colour: string) {
    super();
    const uniform = paint(colour);
    this.#arms.add(
      ...[-14, 14].map((y) => brick([20, 6, 7], [6, y, 0], uniform)),
      buildRifle().translateX(16).translateY(-9),
    );
    this.add(
      brick([16, 24, 28], [0, 0, 43], uniform),
      brick([15, 15, 14], [0, 0, 65], uniform),
      brick([2, 13, 5], [7.5, 0, 65], paint("#eaffff", true)),
      disc(20).translateZ(1),
      this.#arms,
      ...this.#legs,
    );
  }

  pose(body: Entity, dt: number): void {
    const speed = Math.hypot(body.vx, body.vy);
    this.#stride += (speed * dt) / 22;
    for (const [i, leg] of this.#legs.entries()) leg.rotation.y = (Math.sin(this.#stride + i * Math.PI) * speed) / 400;
    this.#arms.rotation.y = -body.pitch;
    this.scale.z = 1 - body.duck / 4;
  }
}
