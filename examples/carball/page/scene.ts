import type { Entity, Session, World } from "sametick";
import * as THREE from "three";
import { brick, disc, Models, paint } from "../../kit/models.ts";
import { solidsOf } from "../../kit/solids.ts";
import { Sparks } from "../../kit/sparks.ts";
import { teamOf } from "../../kit/teams.ts";
import { GOAL, HEIGHT, LENGTH, WIDTH } from "../pitch.ts";
import { BALL_RADIUS, type Carball, forward } from "../rules.ts";

const GOLD = "#ffd24a";
/** Only boost takes a car past this speed. */
const FLAME_SPEED = 1450;
/** Marks lie this far above the ground, so that they do not flicker. */
const LIFT = 3;
const WHEEL = new THREE.CylinderGeometry(21, 21, 20, 12);
const ORB = new THREE.OctahedronGeometry(42);

/** Fills the scene. Call what it returns in each frame, with the seconds since the last. */
export function createScene(scene: THREE.Scene, session: Session<Carball>): (dt: number) => void {
  if (session.world) scene.add(buildPitch(session.world));
  const sparks = new Sparks(scene);
  session.on("goal", (goal) => {
    // Small chips, since the scorer's camera flies right into them.
    sparks.burst(goal, teamOf(goal.team).colour, 120, 1100, 1.5, 30);
  });

  const ball = buildBall();
  const lay = (shadow: THREE.Object3D, { x, y, z }: Entity): void => {
    const ground = session.world?.raycast({ x, y, z: z + 1 }, { x: 0, y: 0, z: -1 }, HEIGHT);
    shadow.position.z = (ground?.point.z ?? 0) + 2 * LIFT;
  };
  const models = [
    new Models(scene, "car", buildCar, (_, car) => {
      if (Math.hypot(car.vx, car.vy) < FLAME_SPEED) return;
      const exhaust = { x: car.x - 90 * Math.cos(car.yaw), y: car.y - 90 * Math.sin(car.yaw), z: car.z + 30 };
      sparks.burst(exhaust, GOLD, 2, 90, 0.25);
    }),
    new Models(scene, "pad", buildPad, (model, pad) => {
      model.orb.visible = pad.flags <= session.tick;
      model.rotation.z = session.tick / 30;
    }),
    new Models(
      scene,
      "ball",
      () => new THREE.Group().add(ball),
      (_, { vx, vy }, dt) => {
        const axle = new THREE.Vector3(-vy, vx, 0);
        const turn = (axle.length() * dt) / BALL_RADIUS / 2;
        ball.rotateOnWorldAxis(axle.normalize(), turn);
      },
    ),
    new Models(scene, "car", () => disc(85), lay),
    new Models(scene, "ball", () => disc(BALL_RADIUS), lay),
  ];
  return (dt: number): void => {
    for (const kind of models) kind.show(session.entities(), dt);
    sparks.advance(dt);
  };
}

function buildPitch(world: World): THREE.Object3D {
  const pitch = solidsOf(world, 500, ({ min, max }, ramp) => {
    if (min.z >= HEIGHT) return undefined;
    if (max.z <= 0) return "#2f8f4e";
    if (ramp) return "#4a5a8c";
    if (min.x > LENGTH || max.x < -LENGTH) return teamOf(min.x > 0 ? 2 : 1).colour;
    return "#2b3766";
  });
  const chalk = paint("#d6f2dc", true);
  pitch.add(new THREE.Mesh(new THREE.RingGeometry(580, 600, 48).translate(0, 0, LIFT), chalk));
  pitch.add(brick([20, 2 * WIDTH, LIFT], [0, 0, LIFT], chalk));
  for (const team of [1, 2]) {
    const x = -forward(team) * LENGTH;
    const neon = paint(teamOf(team).colour, true);
    pitch.add(brick([20, 2 * GOAL.width, LIFT], [x, 0, LIFT], chalk));
    pitch.add(brick([20, 2 * GOAL.width + 80, 50], [x, 0, GOAL.height + 20], neon));
    for (const side of [-1, 1]) {
      pitch.add(brick([20, 50, GOAL.height], [x, side * (GOAL.width + 20), GOAL.height / 2], neon));
      pitch.add(brick([LENGTH, 10, 30], [x / 2, side * WIDTH, 320], neon));
    }
  }
  return pitch;
}

function buildCar({ flags }: Entity): THREE.Object3D {
  const body = paint(teamOf(flags).colour);
  const car = new THREE.Group().add(
    brick([136, 84, 26], [0, 0, 30], body),
    brick([62, 68, 22], [-6, 0, 54], paint("#16203c")),
    brick([54, 70, 5], [-8, 0, 67], body),
    brick([20, 100, 5], [-64, 0, 62], paint("#f2f6ff")),
  );
  for (const side of [-1, 1]) {
    car.add(brick([6, 5, 18], [-62, 30 * side, 51], paint("#16203c")));
    car.add(brick([2, 20, 8], [-69, 27 * side, 33], paint("#ff3355", true)));
    car.add(brick([2, 20, 8], [69, 27 * side, 33], paint("#fffbe0", true)));
    for (const x of [-42, 42])
      car.add(
        new THREE.Mesh(WHEEL, paint("#14161f"))
          .translateX(x)
          .translateY(50 * side)
          .translateZ(21),
      );
  }
  return car;
}

function buildPad(): THREE.Object3D & { orb: THREE.Object3D } {
  const orb = new THREE.Mesh(ORB, paint(GOLD)).translateZ(70);
  return Object.assign(new THREE.Group().add(disc(110, paint("#b8962e", true)).translateZ(LIFT), orb), { orb });
}

function buildBall(): THREE.Object3D {
  const patches = new THREE.Mesh(new THREE.DodecahedronGeometry(BALL_RADIUS * 1.07), paint("#1b2340"));
  return new THREE.Mesh(new THREE.SphereGeometry(BALL_RADIUS, 20, 14), paint("#ffffff")).add(patches);
}
