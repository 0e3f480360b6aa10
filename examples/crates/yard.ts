// The yard as a physics world. Physics has y up, so an entity's (x, y, z) is a body's (x, z, -y).

import { PhysicsWorld3D, type Vec3 } from "sametick/movers";
import { groundAt, YARD } from "./rules.ts";

export const TICK_HZ = 60;
const FENCE = 30;

export function toPhysics(x: number, y: number, z: number): Vec3 {
  return { x, y: z, z: 0 - y };
}

export function fromPhysics({ x, y, z }: Vec3): Vec3 {
  return { x, y: 0 - z, z: y };
}

const columns = 2 * YARD.x + 1;
const rows = 2 * YARD.y + 1;
const HEIGHTS = Array.from({ length: columns * rows }, (_, i) =>
  groundAt((i % columns) - YARD.x, YARD.y - Math.floor(i / columns)),
);

export function buildYard(): PhysicsWorld3D {
  const physics = new PhysicsWorld3D({ tickRate: TICK_HZ });
  const shape = { type: "heightfield", columns, rows, cellSize: 1, heights: HEIGHTS } as const;
  physics.addBody({ type: "static", shape, position: toPhysics(-YARD.x, YARD.y, 0) });
  for (const side of [-1, 1]) {
    fence(physics, { x: side * (YARD.x + 1), y: 0, z: 0 }, { x: 1, y: FENCE, z: YARD.y + 2 });
    fence(physics, { x: 0, y: 0, z: side * (YARD.y + 1) }, { x: YARD.x + 2, y: FENCE, z: 1 });
  }
  return physics;
}

function fence(physics: PhysicsWorld3D, position: Vec3, halfExtents: Vec3): void {
  physics.addBody({ type: "static", position, shape: { type: "box", halfExtents } });
}
