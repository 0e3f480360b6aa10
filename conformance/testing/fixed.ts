import { createMath, type Vec2 } from "../../sdk/sim/fixed.ts";
import { same } from "./bits.ts";
import { Checksum, Stream } from "./stream.ts";

export function checkFixedRun(run: { scale: number; seed: number; calls: number; checksum: string }): void {
  const m = createMath(run.scale);
  const stream = new Stream(run.seed);
  const checksum = new Checksum();
  const draw = (): number => Math.trunc(stream.within(Number(1n << BigInt(stream.word() % 55))));
  const add = <Args extends unknown[]>(call: (...args: Args) => number | Vec2, ...args: Args): void => {
    try {
      const result = call(...args);
      for (const x of typeof result === "number" ? [result] : [result.x, result.y]) checksum.addF64(x);
    } catch (error) {
      for (const letter of (error as Error).message.replace(/\d/g, "")) checksum.addWord(letter.charCodeAt(0));
    }
  };
  for (let i = 0; i < run.calls; i++) {
    const [a, b, c, d] = [draw(), draw(), draw(), draw()];
    const u = { x: a, y: b };
    const v = { x: c, y: d };
    add(m.fromNumber, a / 4096);
    add(m.toNumber, a);
    for (const call of [m.add, m.sub, m.mul, m.div, m.sqrt, m.integerSqrt, m.hypot, m.sin, m.cos]) add(call, a, b);
    for (const call of [m.atan2, m.atan2Signed, m.angleDeltaTurns, m.vec2FromAngleTurns]) add(call, a, b);
    for (const call of [m.vec2Length, m.vec2Distance, m.vec2DistanceSq, m.vec2Normalize]) add(call, u, v);
    add(m.vec2Rotate, u, c);
    for (const call of [m.vec2Perp, m.vec2Dot, m.vec2Cross]) add(call, u, v);
  }
  same(`the checksum at scale ${run.scale}`, checksum.toString(), run.checksum);
}
