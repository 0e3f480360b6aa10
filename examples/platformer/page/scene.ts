// The camera, the racers, and what their events look like.

import type { Entity, Session } from "sametick";
import { Effects } from "../../kit/effects.ts";
import { lookOf } from "../../kit/looks.ts";
import { circle } from "../../kit/shapes.ts";
import type { Stage } from "../../kit/stage.ts";
import { FONT, NIGHT, WHITE } from "../../kit/theme.ts";
import { BOOSTED, DAZED, type Platformer, SIZE } from "../rules.ts";
import { BOOST_COLOUR, drawScenery, LAVA_COLOUR, SPRING_COLOUR } from "./scenery.ts";

/** How far the camera looks ahead of its racer, as a share of the window's width. */
const LEAD = 0.15;
const CAMERA_MS = 130;

export class Scene {
  readonly #stage: Stage;
  readonly #session: Session<Platformer>;
  readonly #effects: Effects;
  #drawnAt = -Infinity;

  constructor(stage: Stage, session: Session<Platformer>) {
    this.#stage = stage;
    this.#session = session;
    const effects = new Effects(stage, SIZE);
    this.#effects = effects;
    session.on("landed", (at) => effects.burst(at, "#b8c2dc", 4, 60));
    session.on("sprang", (at) => effects.ring(at, SPRING_COLOUR, 30, 170));
    session.on("boosted", (at) => effects.burst(at, BOOST_COLOUR, 12, 200));
    session.on("fell", (at) => {
      effects.burst(at, LAVA_COLOUR, 24, 320);
      if (at.by === session.id) effects.glare(LAVA_COLOUR);
    });
    session.on("stomped", (at) => {
      effects.ring(at, WHITE, 20, 150);
      if (at.by === session.id || at.target === session.id) effects.shake(18);
    });
    session.on("finished", (at) => effects.burst(at, lookOf(session, at.by).colour, 50, 600));
  }

  draw(now: number, followed: Entity | undefined): void {
    const stage = this.#stage;
    const session = this.#session;
    const ease = 1 - Math.exp((this.#drawnAt - now) / CAMERA_MS);
    this.#drawnAt = now;
    if (followed) {
      stage.camera.x += (followed.x + (LEAD * stage.width) / stage.scale - stage.camera.x) * ease;
      stage.camera.y += (280 + 0.55 * Math.max(0, followed.y) - stage.camera.y) * ease;
    }
    stage.jolt = this.#effects.jolt(now);
    drawScenery(stage, session.shared.course, session.viewTick);
    for (const racer of session.entities()) if (racer !== followed) this.#drawRacer(racer, now);
    if (followed) this.#drawRacer(followed, now);
    this.#effects.draw(now);
  }

  #drawRacer({ id, x, y, vx, vy, mstate }: Entity, now: number): void {
    const stage = this.#stage;
    const { pen } = stage;
    const { name, colour } = lookOf(this.#session, id);
    const stretch = mstate === DAZED ? 0.55 : 1 + Math.abs(vy) / 160;
    stage.inWorld();
    pen.translate(x, y);
    pen.transform(1 / stretch, 0, vx / 110, stretch, 0, 0);
    if (mstate === BOOSTED) {
      pen.fillStyle = BOOST_COLOUR;
      for (const height of [14, 36, 58]) pen.fillRect(0, height, -vx * (6 + Math.sin(now / 40 + height)), 8);
    }
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(-SIZE / 2, 0, SIZE, SIZE, 22);
    pen.fill();
    for (const side of [-15, 15]) {
      pen.fillStyle = WHITE;
      circle(pen, side + vx * 0.6, 52, 12).fill();
      pen.fillStyle = NIGHT;
      circle(pen, side + vx * 0.9, 52 + vy / 10, 6).fill();
    }
    // In a pack, only the own racer's name can be read.
    const crowded = this.#session
      .entities()
      .some((other) => other.id !== id && Math.hypot(other.x - x, other.y - y) < SIZE);
    if (crowded && id !== this.#session.id) return;
    const label = stage.toPixels({ x, y: y + SIZE + 40 });
    stage.inPixels();
    pen.font = `600 12px ${FONT}`;
    pen.textAlign = "center";
    pen.fillStyle = colour;
    pen.fillText(name, label.x, label.y, 130);
  }
}
