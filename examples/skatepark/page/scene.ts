// The park and its skaters in three.js.

import type { Body, State } from "sametick/relay";
import * as THREE from "three";
import { brick, disc, paint } from "../../kit/models.ts";
import { FONT, seatColour } from "../../kit/theme.ts";
import figure from "../figure.json";
import park from "../park.json";
import { heightAt, normalAt } from "./park.ts";
import { AHEAD } from "./rider.ts";

export const SKY = "#f7a97c";
const SKIN = "#f0c19a";
const DENIM = "#2c3a66";
const FLOOR = heightAt(0, 0);

export const colourOf = (outfit: string): string => seatColour(figure.outfits.indexOf(outfit) + 1);

/** A square metre of concrete, with its seams. */
function slabs(): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = "#cfcfd6";
  pen.fillRect(0, 0, 64, 64);
  pen.fillStyle = "#ffffff";
  pen.fillRect(1, 1, 63, 63);
  const texture = new THREE.CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.set(park.halfX, park.halfZ);
  texture.anisotropy = 4;
  return texture;
}

/** Painted by height, so that a slope can be read from afar. */
function groundColour(y: number): THREE.Color {
  const rise = y - FLOOR;
  const [tint, full] = rise < 0 ? ["#2fb6d9", 1.2] : ["#e8618c", 2.4];
  const slope = new THREE.Color("#b9bdd0").lerp(new THREE.Color(tint), Math.min(1, Math.abs(rise) / full) ** 0.6);
  return slope.lerp(new THREE.Color("#f3d9b1"), THREE.MathUtils.smoothstep(y, -1.3, 0));
}

export function buildPark(): THREE.Group {
  const { halfX, halfZ, cell } = park;
  const ground = new THREE.PlaneGeometry(2 * halfX, 2 * halfZ, (2 * halfX) / cell, (2 * halfZ) / cell);
  const points = ground.rotateX(-Math.PI / 2).getAttribute("position");
  const colours: number[] = [];
  for (let i = 0; i < points.count; i++) {
    points.setY(i, heightAt(points.getX(i), points.getZ(i)));
    colours.push(...groundColour(points.getY(i)));
  }
  ground.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3)).computeVertexNormals();
  const group = new THREE.Group();
  group.add(new THREE.Mesh(ground, new THREE.MeshLambertMaterial({ vertexColors: true, map: slabs() })));
  for (const side of [-1, 1]) {
    group.add(brick([0.2, 1, 2 * halfZ], [side * halfX, 0.5, 0], paint("#4b3f72")));
    group.add(brick([2 * halfX, 1, 0.2], [0, 0.5, side * halfZ], paint("#4b3f72")));
  }
  for (let i = 0; i < 44; i++) {
    const [angle, height] = [(i * Math.PI) / 22, 9 + ((i * 37) % 17)];
    const shade = paint(i % 3 ? "#b9718f" : "#96608f", true);
    group.add(brick([9, height, 9], [75 * Math.cos(angle), height / 2 - 4, 68 * Math.sin(angle)], shade));
  }
  return group;
}

/** A name is painted, and so can only be text. */
function nameTag(name: string, colour: string): THREE.Sprite {
  const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 48 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  Object.assign(pen, { font: `700 30px ${FONT}`, textAlign: "center", fillStyle: colour, strokeStyle: "#0a0f1e" });
  pen.lineWidth = 7;
  pen.lineJoin = "round";
  pen.strokeText(name, 128, 34, 244);
  pen.fillText(name, 128, 34, 244);
  const map = new THREE.CanvasTexture(canvas);
  map.colorSpace = THREE.SRGBColorSpace;
  const tag = new THREE.Sprite(new THREE.SpriteMaterial({ map, sizeAttenuation: false }));
  tag.scale.set(0.32, 0.06, 1);
  return tag;
}

const CAPSULES = figure.limbs.map(({ radius, reach }) => new THREE.CapsuleGeometry(radius, Math.abs(reach), 4, 10));
const CAP = new THREE.SphereGeometry(0.172, 12, 6, 0, 2 * Math.PI, 0, Math.PI / 2).translate(0, 0.045, 0);

function buildBoard(colour: string): THREE.Object3D {
  const { halfX, halfZ } = figure.board;
  const board = new THREE.Group();
  board.add(brick([2 * halfX, 0.03, 2 * halfZ], [0, 0.035, 0], paint(colour)));
  board.add(brick([1.7 * halfX, 0.01, 1.6 * halfZ], [0, 0.055, 0], paint("#20222e")));
  for (const z of [-0.28, 0.28]) board.add(brick([2.1 * halfX, 0.075, 0.075], [0, -0.02, z], paint("#fff6dc")));
  return board;
}

/** One skater's board, limbs, shadow and name. */
export class SkaterModel extends THREE.Group {
  readonly #parts: THREE.Object3D[];
  readonly #propeller = brick([0.4, 0.015, 0.05], [0, 0.27, 0], paint("#fff6dc"));
  readonly #shadow = disc(0.45);
  readonly #tag: THREE.Sprite;

  constructor(name: string, colour: string) {
    super();
    const limbs = figure.limbs.map((limb, i) => {
      const cloth = { chest: colour, arm: colour, head: SKIN, forearm: SKIN }[limb.name] ?? DENIM;
      const mesh = new THREE.Mesh(CAPSULES[i], paint(cloth));
      if (limb.name === "shin") mesh.add(brick([0.14, 0.09, 0.27], [0, -0.21, 0.05], paint("#ffffff")));
      if (limb.name !== "head") return mesh;
      const shades = brick([0.24, 0.06, 0.08], [0, 0, 0.13], paint("#20222e"));
      const stalk = brick([0.02, 0.08, 0.02], [0, 0.23, 0], paint("#20222e"));
      return mesh.add(new THREE.Mesh(CAP, paint(colour)), shades, stalk, this.#propeller);
    });
    this.#parts = [buildBoard(colour), ...limbs];
    this.#tag = nameTag(name, colour);
    this.add(...this.#parts, this.#shadow, this.#tag);
  }

  /** `ahead` is the seconds by which the bodies are moved on, to fill the time between ticks. */
  show({ bodies, anchors }: State, ahead: number = 0): void {
    for (const [i, part] of this.#parts.entries()) {
      const { position, rotation, velocity } = bodies[i] as Body;
      part.position.copy(velocity).multiplyScalar(ahead).add(position);
      part.quaternion.copy(rotation);
    }
    for (const { rotation } of anchors) this.#propeller.quaternion.copy(rotation);
    const { hips } = this;
    this.#tag.position.set(hips.x, hips.y + 1.35, hips.z);
    this.#shadow.position.set(hips.x, heightAt(hips.x, hips.z) + 0.04, hips.z);
    this.#shadow.quaternion.setFromUnitVectors(AHEAD, normalAt(hips));
  }

  get hips(): THREE.Vector3 {
    return (this.#parts[1] as THREE.Object3D).position;
  }

  discard(): void {
    this.removeFromParent();
    this.#tag.material.map?.dispose();
    this.#tag.material.dispose();
  }
}
