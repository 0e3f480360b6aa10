// Two teams bring crates from the hill to their bay: a point for one that is pushed in, and two for one that is ridden.

import { type Ctx, defineRoom, type Entity } from "sametick/module";
import { type BodyState, type Motion, stepDeterministicKcc3D, type Vec3 } from "sametick/movers";
import { BAY, bayX, CRATE, type Crates, groundAt, JUMP, type Porter, TARGET, YARD } from "./rules.ts";
import { buildYard, fromPhysics, TICK_HZ, toPhysics } from "./yard.ts";

const COUNT = 40;
const PAUSE_TICKS = 5 * TICK_HZ;
const SHAPE = { type: "box", halfExtents: { x: CRATE.side, y: CRATE.height, z: CRATE.side } } as const;
const CRATES = { ignoreTypes: ["static"] } as const;
const DOWN = { x: 0, y: -1, z: 0 };
const STILL = { x: 0, y: 0, z: 0 };

// The controller's speeds are metres a frame.
const RUN = 0.09;
const GLIDE = 0.06;
const FEEL = {
  radius: 0.35,
  height: 1.6,
  gravity: 0.007,
  jump: { impulse: 0.15 },
  maxPushImpulse: 4,
  groundOnStaticBodies: true,
  standOnDynamicBodies: true,
};
const BOUNDS = { minX: -YARD.x, maxX: YARD.x, minY: -5, maxY: 30, minZ: -YARD.y, maxZ: YARD.y };
/** A rider's drive, in m/s², fades to nothing at this speed, in m/s. */
const DRIVE = 22;
const TOP_SPEED = 9;

export default defineRoom<Crates>({
  contract: 1,
  config: {
    tickHz: TICK_HZ,
    sync: "rollback",
    maxPlayers: 4,
    fields: { qx: {}, qy: {}, qz: {}, qw: {}, points: { type: "i32" }, riding: { type: "i32" } },
  },

  init(ctx) {
    const physics = buildYard();
    const crates = Array.from({ length: COUNT }, (_, i) => {
      // Stacks of two, on a grid over the hill.
      const [x, y] = [((i >> 1) % 4) * 3.6 - 5.4, (i >> 3) * 4 - 8];
      const position = toPhysics(x, y, groundAt(x, y) + 1 + (i % 2) * 1.3);
      ctx.entities.spawn({ id: `crate${i}`, kind: "crate", ...fromPhysics(position), qw: 1 });
      return physics.addBody({ id: `crate${i}`, shape: SHAPE, position, mass: 10, friction: 0.4, angularDamping: 0.5 });
    });
    ctx.state = { physics, crates, porters: {}, handled: {} };
    ctx.shared = { score: [0, 0], endsAt: 0 };
  },

  // A porter's flags are its team.
  onJoin(ctx, player) {
    player.team ||= ctx.team(1).length <= ctx.team(2).length ? 1 : 2;
    const at = { x: bayX(player.team), y: player.seat > 2 ? 2 : 0, z: 1 };
    const timers = { grounded: false, coyoteFrames: 0, jumpBufferFrames: 0 };
    const body = { ...toPhysics(at.x, at.y, at.z), vx: 0, vy: 0, vz: 0, ...timers };
    ctx.state.porters[player.id] = { body, moveX: 0, moveY: 0, jump: false, jumped: false };
    ctx.entities.spawn({
      id: player.id,
      kind: "porter",
      owner: player.id,
      flags: player.team,
      ...at,
      yaw: Math.atan2(0, -at.x),
    });
  },

  onLeave(ctx, player) {
    delete ctx.state.porters[player.id];
    ctx.entities.remove(player.id);
  },

  onInput(ctx, playerId, { moveX, moveY, buttons }) {
    const porter = ctx.state.porters[playerId];
    const length = Math.max(1, Math.sqrt(moveX * moveX + moveY * moveY));
    if (porter) Object.assign(porter, { moveX: moveX / length, moveY: moveY / length, jump: (buttons & JUMP) !== 0 });
  },

  step(ctx) {
    ctx.state.physics.step();
    for (const entity of ctx.entities.all("porter")) move(ctx, entity, ctx.state.porters[entity.id] as Porter);
    followCrates(ctx);
    if (ctx.shared.endsAt > 0 && ctx.tick >= ctx.shared.endsAt) ctx.restart();
  },
});

function move(ctx: Ctx<Crates>, entity: Entity<Crates>, porter: Porter): void {
  const { physics, handled } = ctx.state;
  const { body, moveX, moveY, jump } = porter;
  const stick = toPhysics(moveX, moveY, 0);
  const speed = body.grounded ? RUN : GLIDE;
  // A held key hops on and on, but it takes a new press to leave a crate.
  const jumpPressed = jump && (!porter.jumped || (body.grounded && !body.platformId));
  const input = { moveX: stick.x * speed, moveZ: stick.z * speed, jumpPressed };
  porter.jumped = jump;
  const mount = body.platformId || (body.vy < 0 && !body.grounded && physics.raycast(body, DOWN, 1, CRATES)?.id);
  if (mount) {
    // A porter who is on a crate, or coming down on one, keeps to its middle. A rider's stick drives it.
    const handle = physics.resolveBody(mount);
    const crate = physics.getBody(handle);
    input.moveX = (crate.position.x - body.x) / 10;
    input.moveZ = (crate.position.z - body.z) / 10;
    if (body.grounded && (moveX !== 0 || moveY !== 0)) physics.applyImpulse(handle, drive(crate, stick));
    handled[mount] = entity.id;
  }
  const result = stepDeterministicKcc3D(body, input, BOUNDS, { ...FEEL, frame: ctx.frame, physics });
  for (const { bodyId, impulse, point } of result.physicsImpulses) {
    physics.applyImpulse(physics.resolveBody(bodyId), impulse, point);
    handled[bodyId] = entity.id;
  }
  porter.body = result.body;
  const yaw = moveX === 0 && moveY === 0 ? entity.yaw : Math.atan2(moveY, moveX);
  ctx.entities.update(entity, { ...fromPhysics(result.body), yaw, riding: result.body.platformId ? 1 : 0 });
}

function drive({ mass, velocity }: BodyState, stick: Vec3): Vec3 {
  const most = (mass * DRIVE) / TICK_HZ;
  return { x: most * (stick.x - velocity.x / TOP_SPEED), y: 0, z: most * (stick.z - velocity.z / TOP_SPEED) };
}

/** Puts each crate's entity where its body is, and takes those that are in a bay. */
function followCrates(ctx: Ctx<Crates>): void {
  const { physics, crates } = ctx.state;
  const poses = physics.readPoses(crates);
  for (const [i, crate] of ctx.entities.all("crate").entries()) {
    const at = (part: number): number => poses[7 * i + part] as number;
    const [x, y] = [at(0), -at(2)];
    ctx.entities.update(crate, { x, y, z: at(1), qx: at(3), qy: -at(5), qz: at(4), qw: at(6) });
    const beside = Math.abs(x) - BAY.x;
    if (beside * beside + y * y < BAY.radius * BAY.radius && ctx.shared.endsAt === 0) deliver(ctx, crate);
  }
}

function deliver(ctx: Ctx<Crates>, crate: Entity<Crates>): void {
  const { state, shared } = ctx;
  const team = crate.x < 0 ? 1 : 2;
  const handler = ctx.entities.get(state.handled[crate.id] ?? "");
  const by = handler?.flags === team ? handler : undefined;
  const points = by && state.porters[by.id]?.body.platformId === crate.id ? 2 : 1;
  if (by) by.points += points;
  ctx.emit("delivered", { team, by: by?.id ?? "", points, x: crate.x, y: crate.y, z: crate.z });
  shared.score[team === 1 ? 0 : 1] += points;
  if (Math.max(...shared.score) >= TARGET) shared.endsAt = ctx.tick + PAUSE_TICKS;

  // It comes back from the sky.
  delete state.handled[crate.id];
  const position = toPhysics(ctx.between(-3, 3), ctx.between(-8, 8), 12);
  const spin = { x: ctx.between(-2, 2), y: ctx.between(-2, 2), z: ctx.between(-2, 2) };
  const dropped: Motion = { position, velocity: STILL, angularVelocity: spin };
  state.physics.setMotion(state.physics.resolveBody(crate.id), dropped);
  ctx.entities.update(crate, { ...fromPhysics(position), epoch: crate.epoch + 1 });
}
