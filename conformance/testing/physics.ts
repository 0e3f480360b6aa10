import { PhysicsWorld2D, PhysicsWorld3D } from "../../sdk/sim/physics/world.ts";
import { fromHex, same } from "./bits.ts";
import { Checksum, Stream } from "./stream.ts";

/** Mirrors `tumble` in physics_test.go, restored in the middle. */
export function checkPhysicsRun(run: { start: string; seed: number; steps: number; checksum: string }): void {
  const start = fromHex(run.start);
  const [World, depth] = start[1] & 1 ? [PhysicsWorld2D, 0] : [PhysicsWorld3D, 1];
  let w = World.fromBytes(start);
  const [s, sum, bodies] = [new Stream(run.seed), new Checksum(), w.bodies()];
  const draw = (most: number) => ({ x: s.within(most), y: s.within(most), z: s.within(most) * depth });
  for (let step = 0; step < run.steps; step++) {
    if (step === run.steps >> 1) w = World.fromBytes(w.toBytes());
    for (let i = step % 50; i < bodies.length; i += 50) {
      const at = w.getBody(bodies[i]).position;
      w.applyImpulse(bodies[i], { ...draw(3), y: 4 }, { ...at, x: at.x + s.within(0.3) });
    }
    w.step();
    const probe = { shape: { type: "capsule", radius: 0.5, halfHeight: 1 }, position: draw(5) } as const;
    for (const hit of [w.raycast(probe.position, draw(1), 30), w.shapeCast(probe, draw(1), 30), ...w.overlap(probe)]) {
      if (hit) sum.addF64(hit.distance + hit.depth + hit.point.x + hit.normal.y);
    }
    sum.addWord(w.contactEvents().length);
  }
  for (const byte of w.toBytes()) sum.addWord(byte);
  same("the checksum", sum.toString(), run.checksum);
}
