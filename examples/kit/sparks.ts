import * as THREE from "three";
import { brick, paint } from "./models.ts";

/** A hidden page hears events but draws no frames, so nothing would age. */
const MOST = 300;

interface Spark {
  mesh: THREE.Mesh;
  velocity: THREE.Vector3;
  size: THREE.Vector3;
  /** Seconds. */
  life: number;
  age: number;
}

/** Short-lived decoration in a 3D scene. None of it touches the game. */
export class Sparks {
  readonly #live = new Set<Spark>();

  constructor(readonly scene: THREE.Scene) {}

  /** Chips that fly up to `reach` in every direction, and shrink. */
  burst(at: THREE.Vector3Like, colour: string, count: number, reach: number, life = 0.5, side = reach / 7): void {
    for (let i = 0; i < count; i++) {
      const mesh = brick([side, side, side], [at.x, at.y, at.z], paint(colour, true));
      mesh.quaternion.random();
      this.#add(mesh, new THREE.Vector3().randomDirection().multiplyScalar((Math.random() * reach) / life), life);
    }
  }

  /** A line that thins away. */
  streak(from: THREE.Vector3Like, to: THREE.Vector3Like, colour: string, width: number): void {
    const end = new THREE.Vector3().copy(to);
    const mesh = brick([width, width, end.distanceTo(from)], [0, 0, 0], paint(colour, true));
    mesh.position.lerpVectors(from, to, 0.5);
    mesh.lookAt(end);
    this.#add(mesh, new THREE.Vector3(), 0.15);
  }

  /** Call it once a frame, with the seconds since the last. */
  advance(dt: number): void {
    for (const spark of this.#live) {
      const { mesh, velocity, size, life, age } = spark;
      // Each is drawn whole once, however slow the frames.
      spark.age += dt;
      mesh.position.addScaledVector(velocity, dt);
      mesh.scale.copy(size).multiplyScalar(1 - age / life);
      if (age < life) continue;
      this.#live.delete(spark);
      this.scene.remove(mesh);
    }
  }

  #add(mesh: THREE.Mesh, velocity: THREE.Vector3, life: number): void {
    if (this.#live.size >= MOST) return;
    this.#live.add({ mesh, velocity, size: mesh.scale.clone(), life, age: 0 });
    this.scene.add(mesh);
  }
}
