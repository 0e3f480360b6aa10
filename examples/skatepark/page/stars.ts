import * as THREE from "three";
import { paint } from "../../kit/models.ts";
import park from "../park.json";
import { heightAt } from "./park.ts";

export const GOLD = "#ffd93b";
/** Metres. */
const REACH = 1.3;
/** Seconds. */
const REGROWTH = 20;

/** Prizes over the ramps. Each player has their own, so none of this is sent. */
export class Stars extends THREE.Group {
  readonly #backAt = new Map<THREE.Object3D, number>();

  constructor() {
    super();
    const shape = new THREE.OctahedronGeometry(0.4);
    for (const [x = 0, above = 0, z = 0] of park.stars) {
      const star = new THREE.Mesh(shape, paint(GOLD));
      star.position.set(x, heightAt(x, z) + above, z);
      this.add(star);
    }
  }

  /** Turns them, and returns where one was just taken by a skater at a point. */
  collect(seconds: number, at: THREE.Vector3): THREE.Vector3 | undefined {
    for (const star of this.children) {
      star.rotation.y = 2 * seconds;
      star.visible = seconds >= (this.#backAt.get(star) ?? 0);
    }
    const taken = this.children.find((star) => star.visible && star.position.distanceTo(at) < REACH);
    if (taken) this.#backAt.set(taken, seconds + REGROWTH);
    return taken?.position;
  }
}
