import * as THREE from "three";
import type { Point } from "./stage.ts";

const UP = new THREE.Vector3(0, 0, 1);
/** Seconds. After a longer gap between frames, effects move on by only this much. */
const LONGEST_FRAME = 0.1;

/**
 * A three.js scene that fills the window. Its z is up, as the server's is, so an entity's position is a mesh's, and
 * its yaw is the `rotation.z` of a model that faces +x.
 */
export class View {
  readonly scene: THREE.Scene = new THREE.Scene();
  readonly camera: THREE.PerspectiveCamera;
  readonly canvas: HTMLCanvasElement;
  /** In CSS pixels. */
  width = 0;
  height = 0;
  readonly #renderer = new THREE.WebGLRenderer({ antialias: true });

  /** `near` and `far` are in world units. */
  constructor(sky: string, near: number, far: number) {
    this.camera = new THREE.PerspectiveCamera(70, 1, near, far);
    this.camera.up.copy(UP);
    const daylight = new THREE.HemisphereLight("#ffffff", "#707890", 1.9);
    daylight.position.copy(UP);
    const sun = new THREE.DirectionalLight("#fff2dc", 1.5);
    sun.position.set(0.35, -0.6, 1);
    this.scene.background = new THREE.Color(sky);
    this.scene.add(daylight, sun, this.camera);
    this.canvas = this.#renderer.domElement;
    this.canvas.className = "stage";
    document.body.prepend(this.canvas);
  }

  /** Calls `frame` before each picture, with the time in milliseconds and the seconds since the last. */
  run(frame: (now: number, dt: number) => void): void {
    let last = 0;
    this.#renderer.setAnimationLoop((now: number): void => {
      this.#fit();
      frame(now, Math.min(LONGEST_FRAME, (now - last) / 1000));
      last = now;
      this.#renderer.render(this.scene, this.camera);
    });
  }

  /** The point of the ground under a pixel, or the one below the camera for a pixel of the sky. */
  toWorld({ x, y }: Point): Point {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2((2 * x) / this.width - 1, 1 - (2 * y) / this.height), this.camera);
    return caster.ray.intersectPlane(new THREE.Plane(UP), new THREE.Vector3()) ?? this.camera.position.clone();
  }

  #fit(): void {
    if (this.width === innerWidth && this.height === innerHeight) return;
    this.width = innerWidth;
    this.height = innerHeight;
    this.#renderer.setPixelRatio(Math.min(2, devicePixelRatio));
    this.#renderer.setSize(this.width, this.height, false);
    this.camera.aspect = this.width / this.height;
    this.camera.updateProjectionMatrix();
  }
}
