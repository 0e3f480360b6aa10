import type { Entity, Session } from "sametick";
import * as THREE from "three";
import { brick, disc, Models, paint } from "../../kit/models.ts";
import { Sparks } from "../../kit/sparks.ts";
import { teamOf } from "../../kit/teams.ts";
import { OWN_COLOUR } from "../../kit/theme.ts";
import type { View } from "../../kit/view.ts";
import { BAY, bayX, CRATE, type Crates, groundAt, YARD } from "../rules.ts";

const WOOD = ["#d9a05b", "#c98a45", "#e3b06e"];
const CAMERA = new THREE.Vector3(0, -17, 18);
const UP = new THREE.Vector3(0, 0, 1);

/** Builds the yard. Call what it returns in each frame, with the porter to follow. */
export function createScene(
  { scene, camera }: View,
  session: Session<Crates>,
): (followed: Entity | undefined, dt: number) => void {
  scene.add(ground(), ...fences(), bay(1), bay(2));
  camera.fov = 50;
  const sparks = new Sparks(scene);
  const porters = new Models(scene, "porter", (entity) => porter(entity, entity.owner === session.id), stride);
  const crates = new Models(scene, "crate", crate, (model, entity) => {
    const { qx, qy, qz, qw } = entity as Entity<Crates>;
    model.quaternion.set(qx, qy, qz, qw).normalize();
  });
  const shadows = [
    new Models(scene, "crate", () => disc(0.95), cast),
    new Models(scene, "porter", () => disc(0.45), cast),
  ];
  session.on("delivered", (at) => sparks.burst(at, teamOf(at.team).colour, 20 * at.points, 3, 0.8));

  let focus: THREE.Vector3 | undefined;
  return (followed, dt): void => {
    const entities = session.entities();
    for (const models of [porters, crates, ...shadows]) models.show(entities, dt);
    sparks.advance(dt);
    const wanted = new THREE.Vector3((followed?.x ?? 0) * 0.5, (followed?.y ?? 0) * 0.5 - 2, 0);
    focus = focus?.lerp(wanted, 1 - Math.exp(-6 * dt)) ?? wanted;
    camera.position.addVectors(focus, CAMERA);
    camera.lookAt(focus);
  };
}

/** Its triangles are the heightfield's own. */
function ground(): THREE.Mesh {
  const grid = new THREE.PlaneGeometry(2 * YARD.x, 2 * YARD.y, 2 * YARD.x, 2 * YARD.y);
  const corners = grid.getAttribute("position");
  const colours: number[] = [];
  for (let i = 0; i < corners.count; i++) {
    const height = groundAt(corners.getX(i), corners.getY(i));
    corners.setZ(i, height);
    colours.push(...new THREE.Color("#3f8f4a").lerp(new THREE.Color("#a9cf62"), (height + 0.4) / 2.8).toArray());
  }
  grid.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  return new THREE.Mesh(grid, new THREE.MeshLambertMaterial({ vertexColors: true, flatShading: true }));
}

function fences(): THREE.Mesh[] {
  return [-1, 1].flatMap((side) => [
    brick([0.6, 2 * YARD.y, 3], [side * (YARD.x + 0.3), 0, -0.6], paint("#e9e2d0")),
    brick([2 * YARD.x + 1.2, 0.6, 3], [0, side * (YARD.y + 0.3), -0.6], paint("#e9e2d0")),
  ]);
}

function bay(team: number): THREE.Mesh {
  const glow = new THREE.MeshBasicMaterial({
    color: teamOf(team).colour,
    transparent: true,
    opacity: 0.75,
    side: THREE.DoubleSide,
  });
  const wall = new THREE.Mesh(
    new THREE.CylinderGeometry(BAY.radius, BAY.radius, 1, 40, 1, true).rotateX(Math.PI / 2),
    glow,
  );
  wall.position.set(bayX(team), 0, 0.15);
  return wall;
}

function crate({ id }: Entity): THREE.Group {
  const [side, height] = [2 * CRATE.side, 2 * CRATE.height];
  const planks = paint(WOOD[id.charCodeAt(id.length - 1) % WOOD.length] ?? "");
  return new THREE.Group().add(
    brick([side - 0.04, side - 0.04, height - 0.04], [0, 0, 0], planks),
    brick([side, 0.2, height], [0, 0, 0], paint("#7a4d24")),
    brick([0.2, side, height], [0, 0, 0], paint("#7a4d24")),
  );
}

function porter({ flags }: Entity, own: boolean): THREE.Group {
  const shirt = paint(teamOf(flags).colour);
  return new THREE.Group().add(
    brick([0.2, 0.22, 0.6], [0, 0.15, 0.3], paint("#26304a")),
    brick([0.2, 0.22, 0.6], [0, -0.15, 0.3], paint("#26304a")),
    brick([0.45, 0.7, 0.65], [0, 0, 0.9], shirt),
    brick([0.4, 0.4, 0.35], [0, 0, 1.4], paint("#f4c9a0")),
    brick([0.62, 0.46, 0.12], [0.08, 0, 1.6], own ? paint(OWN_COLOUR, true) : shirt),
  );
}

/** The legs swing with the ground that is covered, and stand still on a crate. */
function stride({ children: [left, right] }: THREE.Group, entity: Entity): void {
  const swing = (entity as Entity<Crates>).riding ? 0 : 0.2 * Math.sin(3 * entity.x + 2 * entity.y);
  left?.position.setX(swing);
  right?.position.setX(-swing);
}

/** Lays a shadow on the slope below. */
function cast(shadow: THREE.Mesh, { x, y }: Entity): void {
  const z = groundAt(x, y);
  const normal = new THREE.Vector3(
    groundAt(x - 0.5, y) - groundAt(x + 0.5, y),
    groundAt(x, y - 0.5) - groundAt(x, y + 0.5),
    1,
  );
  shadow.position.z = z + 0.06;
  shadow.quaternion.setFromUnitVectors(UP, normal.normalize());
}
