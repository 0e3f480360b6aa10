import type { Entity, Session } from "sametick";
import * as THREE from "three";
import { Models } from "../../kit/models.ts";
import { solidsOf } from "../../kit/solids.ts";
import { Sparks } from "../../kit/sparks.ts";
import { teamOf } from "../../kit/teams.ts";
import type { View } from "../../kit/view.ts";
import { aimOf, eyeOf, GRENADE, RIFLE, type Shooter } from "../rules.ts";
import { buildGrenade, buildRifle, colourOfSolid, Soldier } from "./shapes.ts";

const TRACER = "#fff3b0";
/** How fast the eye follows a stair, and the rifle comes back from its kick, in shares of the way a second. */
const EASE = 18;

/** The yard, as one player's eyes see it. */
export class Scene {
  readonly #sparks: Sparks;
  readonly #models: Pick<Models<THREE.Object3D>, "show">[];
  readonly #rifle = buildRifle();
  #kick = 0;

  constructor(
    readonly view: View,
    readonly session: Session<Shooter>,
  ) {
    const { scene, camera } = view;
    if (session.world) scene.add(solidsOf(session.world, 64, colourOfSolid));
    this.#sparks = new Sparks(scene);
    this.#models = [
      new Models(
        scene,
        "player",
        (body) => new Soldier(teamOf(body.flags).colour),
        (soldier, body, dt) => soldier.pose(body, dt),
      ),
      new Models(scene, "grenade", buildGrenade),
    ];
    // A model faces +x with z up, and a camera -z with y up.
    this.#rifle.rotation.set(-Math.PI / 2, 0, Math.PI / 2);
    camera.add(this.#rifle);

    session.on("shot", (shot) => this.#showShot(shot), { at: "view" });
    session.on("blast", (blast) => {
      for (const colour of [TRACER, "#ff5a2b"]) this.#sparks.burst(blast, colour, 25, GRENADE.reach * 0.7);
    });
    session.on("kill", ({ target }) => {
      const body = this.#find(target);
      if (body) this.#sparks.burst({ x: body.x, y: body.y, z: body.z + 40 }, teamOf(body.flags).colour, 20, 70, 0.8);
    });
  }

  draw(me: Entity | undefined, dt: number, fired: boolean): void {
    const others = this.session.entities().filter(({ id }) => id !== me?.id);
    for (const kind of this.#models) kind.show(others, dt);
    if (me) this.#look(me, 1 - Math.exp(-EASE * dt));
    if (fired) this.#fire();
    this.#sparks.advance(dt);
  }

  #look(me: Entity, ease: number): void {
    const { camera } = this.view;
    const alive = me.kind === "player";
    const eye = eyeOf(me, alive ? me.duck : 3);
    const settled = (me.mstate & 1) === 0 || Math.abs(eye.z - camera.position.z) > 64;
    camera.position.set(eye.x, eye.y, settled ? eye.z : THREE.MathUtils.lerp(camera.position.z, eye.z, ease));
    camera.lookAt(camera.position.clone().add(aimOf(this.session.spectator ? me : this.session.input)));
    this.#kick *= 1 - ease;
    this.#rifle.position.set(8, -8, -21 + 3 * this.#kick);
    this.#rifle.visible = alive;
  }

  /** The own shot is drawn at once. Whom it hurt is the server's to say. */
  #fire(): void {
    const { position } = this.view.camera;
    const aim = aimOf(this.session.input);
    const dist = this.session.world?.raycast(position, aim, RIFLE.range)?.dist ?? RIFLE.range;
    const end = position.clone().addScaledVector(aim, dist);
    const muzzle = this.#rifle.localToWorld(new THREE.Vector3(22, 0, 1));
    this.#sparks.streak(muzzle, end, TRACER, 0.4);
    this.#sparks.burst(muzzle, TRACER, 5, 6, 0.06);
    // Smaller on a near wall, where they would fill the view.
    this.#sparks.burst(end, TRACER, 4, Math.min(20, dist / 5), 0.3);
    this.#kick = 1;
  }

  #showShot(shot: Shooter["events"]["shot"]): void {
    if (shot.hurt.length > 0 && !shot.hurt.includes(this.session.id)) this.#sparks.burst(shot, "#ff3355", 6, 30, 0.3);
    const body = shot.by === this.session.id ? undefined : this.#find(shot.by);
    if (!body) return;
    const eye = eyeOf(body, body.duck);
    this.#sparks.streak({ ...eye, z: eye.z - 14 }, shot, TRACER, 0.8);
  }

  #find(id: string): Entity | undefined {
    return this.session.entities().find((entity) => entity.id === id);
  }
}
