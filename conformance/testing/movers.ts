// The movers' checks. Each run mirrors one of movers_test.go.

import {
  type DeterministicKccBody,
  type DeterministicKccBody3D,
  type DeterministicKccStepResult3D,
  PhysicsWorld3D,
  stepDeterministicFpsAim,
  stepDeterministicKcc2D,
  stepDeterministicKcc3D,
  stepDeterministicTopDownMover,
} from "../../sdk/movers/index.ts";
import { same } from "./bits.ts";
import { Checksum, Stream } from "./stream.ts";

class Run {
  readonly checksum = new Checksum();
  readonly stream: Stream;
  readonly steps: number;
  readonly tuned: boolean;

  constructor(seed: number, steps: number, tuned: boolean) {
    this.stream = new Stream(seed);
    this.steps = steps;
    this.tuned = tuned;
  }

  oneIn(n: number): boolean {
    return this.stream.word() % n === 0;
  }

  speed(walk: number): number {
    return this.stream.within(this.oneIn(16) ? walk * 60 : walk);
  }

  whole(walk: number): number {
    return Math.trunc(this.speed(walk));
  }

  add(...values: (number | boolean)[]): void {
    for (const value of values) this.checksum.addF64(Number(value));
  }

  addNames({ events, body }: { events: string[]; body: { platformId?: string } }): void {
    for (const letter of events.join(" ") + (body.platformId ?? "")) this.checksum.addWord(letter.charCodeAt(0));
  }

  add3D(r: DeterministicKccStepResult3D): void {
    this.add(r.checksum, r.body.wallSlideSide ?? 0, r.landed, r.correctionCount);
    this.add(r.physicsQueryCount, r.collisionFilterCalls, r.collisionFilterRejectedHits);
    this.addNames(r);
  }
}

const COURSE = {
  minX: -60,
  maxX: 60,
  minY: 0,
  maxY: 70,
  minZ: -9,
  maxZ: 9,
  walls: [-55],
  slopes: [
    { id: "a", minX: -40, maxX: -20, baseY: 0, risePerUnit: 0.7 },
    { id: "b", minX: -20, maxX: -16, baseY: 14, risePerUnit: -2 },
  ],
  steps: [{ id: "c", x: 10, height: 2, halfWidth: 4 }],
  movingPlatforms: [
    { id: "d", minX: -30, maxX: 0, y: 20, dxPerFrame: 2, travelFrames: 25, waitFrames: 3 },
    { id: "e", minX: 30, maxX: 45, y: -3, dyPerFrame: 3, travelFrames: 15 },
  ],
  oneWayPlatforms: [{ id: "f", minX: -20, maxX: 50, y: 14 }],
};

const START = { x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: 0, grounded: false, coyoteFrames: 0, jumpBufferFrames: 0 };

function run2D(run: Run): void {
  const jump = { impulse: 13, coyoteFrames: 2, bufferFrames: 6 };
  const tuning = { gravity: 2, maxFallSpeed: 9, wallSlideSpeed: 3, stepHeight: 7, maxSlopeRisePerUnit: 1.5, jump };
  let b: DeterministicKccBody = { ...START, wallSlideSide: 0 };
  for (let frame = 0; frame < run.steps; frame++) {
    const input = { moveX: run.whole(6), jumpPressed: run.oneIn(12), dropPressed: run.oneIn(8) };
    const result = stepDeterministicKcc2D(b, input, COURSE, frame - 100, run.tuned ? tuning : undefined);
    b = result.body;
    run.add(b.x, b.y, b.vx, b.vy, b.coyoteFrames, b.jumpBufferFrames, b.wallSlideSide, b.grounded, result.landed);
    run.addNames(result);
  }
}

function runTopDownAndAim(run: Run): void {
  const friction = run.tuned ? { frictionPercent: 3 } : {};
  const recoil = run.tuned ? { maxRecoil: 47, recoilDecay: 4 } : {};
  const bounds = { minX: -0x10_0000_0000_0000, maxX: 0x10_0000_0000_0000, minY: -50, maxY: 50 };
  let b = { x: 0, y: 0, vx: 0, vy: 0 };
  let aim = { yaw: 0, pitch: 0, originX: 0, originY: 0, recoil: 0 };
  for (let frame = 0; frame < run.steps; frame++) {
    const input = { dx: run.whole(1e14), dy: run.whole(5), navDy: Math.trunc(run.stream.within(2)) };
    const result = stepDeterministicTopDownMover(b, input, bounds, friction);
    b = result.body;
    const look = { yawDelta: run.whole(1e14), pitchDelta: run.whole(9), fire: run.oneIn(4) };
    aim = stepDeterministicFpsAim(aim, look, b.x, -frame, recoil);
    run.add(b.x, b.y, b.vx, b.vy, result.slid, result.navSteered, aim.yaw, aim.pitch, aim.recoil);
  }
}

function run3D(run: Run): void {
  const tuning = run.tuned && { gravity: 0.35, jump: { impulse: 4.1 }, maxSlopeRisePerUnit: 1.5, wallSlideSpeed: 0.3 };
  let body: DeterministicKccBody3D = START;
  for (let frame = 0; frame < run.steps; frame++) {
    const externalImpulses = [
      { id: "b", vx: run.stream.within(1), vy: run.stream.within(0.1), vz: 0 },
      { id: "c", vx: 0.1, vy: 0, vz: 0 },
      { id: "a", vx: run.stream.within(1), vy: 0, vz: 0.01 },
    ];
    const input = { moveX: run.speed(5), moveZ: run.speed(1), jumpPressed: run.oneIn(12), dropPressed: run.oneIn(8) };
    const result = stepDeterministicKcc3D(body, input, COURSE, { frame, externalImpulses, ...tuning });
    body = result.body;
    run.add3D(result);
  }
}

function runAmongBodies(run: Run): void {
  const physics = new PhysicsWorld3D();
  const heights = Array.from({ length: 12 * 12 }, () => run.stream.within(0.8));
  const ground = { type: "heightfield", columns: 12, rows: 12, cellSize: 2, heights } as const;
  physics.addBody({ type: "static", shape: ground, position: { x: -11, y: 0, z: -11 } });
  physics.addBody({
    type: "kinematic",
    shape: { type: "box", halfExtents: { x: 1.5, y: 0.8, z: 1 } },
    position: { x: 2, y: 0, z: 2 },
    angularVelocity: { x: 0, y: 1, z: 0 },
  });
  for (const id of ["ghost", "a", "b", "c"]) {
    const position = { x: run.stream.within(3), y: 2, z: run.stream.within(3) };
    physics.addBody({ id, shape: { type: "box", halfExtents: { x: 0.6, y: 0.5, z: 0.6 } }, position });
  }
  const options = {
    physics,
    maxPushImpulse: 0.3,
    standOnDynamicBodies: run.tuned,
    groundOnStaticBodies: run.tuned,
    gravity: 0.01,
    jump: { impulse: 0.2 },
    collisionFilters: [(hit: { id: string }) => hit.id !== "ghost"],
  };
  const world = { minX: -4, maxX: 4, minY: -0.5, maxY: 9, minZ: -4, maxZ: 4 };
  let body: DeterministicKccBody3D = { ...START, y: 3 };
  let input = { moveX: 0, moveZ: 0, jumpPressed: false };
  for (let frame = 0; frame < run.steps; frame++) {
    if (frame % 20 === 0) input = { moveX: run.speed(0.15), moveZ: run.speed(0.15), jumpPressed: run.oneIn(4) };
    physics.step();
    const result = stepDeterministicKcc3D(body, input, world, { frame, ...options });
    body = result.body;
    run.add3D(result);
    for (const push of result.physicsImpulses) {
      physics.applyImpulse(physics.resolveBody(push.bodyId), push.impulse, push.point);
      run.add(push.impulse.x);
    }
  }
}

function runOnStairs(run: Run): void {
  const physics = new PhysicsWorld3D();
  for (let i = 0; i < 12; i++) {
    physics.addBody({
      type: "static",
      shape: { type: "box", halfExtents: { x: 4, y: 1, z: 4 } },
      position: { x: 5 + i / 4, y: i / 4 - 0.75, z: 0 },
      rotation: { x: run.stream.within(0.005), y: run.stream.within(0.01), z: 0, w: 1 },
    });
  }
  const tuning = run.tuned && { radius: 0.4, stepHeight: 0.5 };
  const options = { physics, groundOnStaticBodies: true, gravity: 0.01, jump: { impulse: 0.1 }, ...tuning };
  const world = { minX: 0, maxX: 5, minY: 0, maxY: 9, minZ: -2, maxZ: 2 };
  let body: DeterministicKccBody3D = START;
  for (let frame = 0; frame < run.steps; frame++) {
    const move = 0.06 + run.stream.within(0.05);
    const input = { moveX: frame % 140 < 80 ? move : -move, moveZ: run.stream.within(0.1), jumpPressed: run.oneIn(50) };
    const result = stepDeterministicKcc3D(body, input, world, { frame, ...options });
    body = result.body;
    run.add3D(result);
  }
}

const MOVERS = {
  "2d": run2D,
  "top-down and aim": runTopDownAndAim,
  "3d": run3D,
  "3d among bodies": runAmongBodies,
  "3d on stairs": runOnStairs,
};

export function checkMoverRun(vector: {
  mover: keyof typeof MOVERS;
  tuned: boolean;
  seed: number;
  steps: number;
  checksum: string;
}): void {
  const run = new Run(vector.seed, vector.steps, vector.tuned);
  MOVERS[vector.mover](run);
  same(`${vector.mover}'s checksum from seed ${vector.seed}`, run.checksum.toString(), vector.checksum);
}
