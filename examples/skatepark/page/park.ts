// The park: one surface, whose height is the sum of its bowls and mounds. Metres, and y is up.

import { PhysicsWorld3D } from "sametick/movers";
import { MathUtils, Vector3 } from "three";
import park from "../park.json";

export const TICK = 1 / 60;
export const GRAVITY = 12;
/** A posed figure ignores this layer, since its rider keeps it on the ground. */
export const GROUND_LAYER = 1;

export function heightAt(x: number, z: number): number {
  let y = 0;
  for (const f of park.features) {
    const distance = Math.hypot(Math.max(0, Math.abs(x - f.x) - f.halfX), Math.max(0, Math.abs(z - f.z) - f.halfZ));
    const t = Math.min(1, distance / f.run);
    y += f.height * (f.kind === "bowl" ? t * t - 1 : (1 - t) ** 2);
  }
  return y;
}

export function normalAt({ x, z }: Vector3): Vector3 {
  const e = 0.02;
  return new Vector3(
    heightAt(x - e, z) - heightAt(x + e, z),
    2 * e,
    heightAt(x, z - e) - heightAt(x, z + e),
  ).normalize();
}

/** Bounces a mover off the fence. */
export function keepInside(position: Vector3, velocity: Vector3): void {
  for (const [axis, half] of [["x", park.halfX] as const, ["z", park.halfZ] as const]) {
    const inside = MathUtils.clamp(position[axis], 1 - half, half - 1);
    if ((position[axis] - inside) * velocity[axis] > 0) velocity[axis] *= -0.5;
    position[axis] = inside;
  }
}

/** The ground and the fence, for whatever tumbles. */
export function createWorld(): PhysicsWorld3D {
  const { halfX, halfZ, cell } = park;
  const world = new PhysicsWorld3D({ gravity: { x: 0, y: -GRAVITY, z: 0 } });
  const [columns, rows] = [(2 * halfX) / cell + 1, (2 * halfZ) / cell + 1];
  const heights = Array.from({ length: columns * rows }, (_, i) =>
    heightAt((i % columns) * cell - halfX, Math.floor(i / columns) * cell - halfZ),
  );
  const ground = { type: "static", layer: GROUND_LAYER } as const;
  const shape = { type: "heightfield", heights, columns, rows, cellSize: cell } as const;
  world.addBody({ ...ground, shape, position: { x: -halfX, y: 0, z: -halfZ } });
  const wall = { type: "box", halfExtents: { x: halfX, y: 40, z: halfZ } } as const;
  for (const side of [-2, 2]) {
    world.addBody({ ...ground, shape: wall, position: { x: side * halfX, y: 0, z: 0 } });
    world.addBody({ ...ground, shape: wall, position: { x: 0, y: 0, z: side * halfZ } });
  }
  return world;
}
