import type { Entity } from "sametick";
import * as THREE from "three";

type Triple = [number, number, number];

const CUBE = new THREE.BoxGeometry();
const DISC = new THREE.CircleGeometry(1, 20);
const SHADE = new THREE.MeshBasicMaterial({ color: "#000000", transparent: true, opacity: 0.35, depthWrite: false });
const paints = new Map<string, THREE.Material>();

/** One material for each colour. A glowing one ignores the light. */
export function paint(colour: string, glowing = false): THREE.Material {
  const key = `${colour} ${glowing}`;
  const made =
    paints.get(key) ?? new (glowing ? THREE.MeshBasicMaterial : THREE.MeshLambertMaterial)({ color: colour });
  paints.set(key, made);
  return made;
}

/** A box, by its size and its centre. Boxes share their geometry, so one that is dropped needs no disposing. */
export function brick(size: Triple, centre: Triple, material: THREE.Material): THREE.Mesh {
  const mesh = new THREE.Mesh(CUBE, material);
  mesh.scale.set(...size);
  mesh.position.set(...centre);
  return mesh;
}

/** A flat disc, by default a shadow. */
export function disc(radius: number, material: THREE.Material = SHADE): THREE.Mesh {
  const mesh = new THREE.Mesh(DISC, material);
  mesh.scale.setScalar(radius);
  return mesh;
}

/** Keeps a model in the scene for each entity of one kind, at its position and yaw. */
export class Models<Model extends THREE.Object3D> {
  readonly #models = new Map<string, Model>();

  constructor(
    readonly scene: THREE.Scene,
    readonly kind: string,
    readonly build: (entity: Entity) => Model,
    readonly pose?: (model: Model, entity: Entity, dt: number) => void,
  ) {}

  show(entities: readonly Entity[], dt: number): void {
    const gone = new Map(this.#models);
    for (const entity of entities) {
      if (entity.kind !== this.kind) continue;
      const model = gone.get(entity.id) ?? this.build(entity);
      if (!gone.delete(entity.id)) {
        this.#models.set(entity.id, model);
        this.scene.add(model);
      }
      model.position.copy(entity);
      model.rotation.z = entity.yaw;
      this.pose?.(model, entity, dt);
    }
    for (const [id, model] of gone) {
      this.#models.delete(id);
      this.scene.remove(model);
    }
  }
}
