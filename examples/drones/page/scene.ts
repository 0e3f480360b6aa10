import type { Entity, Session } from "sametick";
import type { AudioEffect, Vec3 } from "sametick/behavior";
import { Effects } from "../../kit/effects.ts";
import type { Stage } from "../../kit/stage.ts";
import { DANGER, FONT, NIGHT } from "../../kit/theme.ts";
import { colourOf, type Drones, MUZZLE, SEATS } from "../rules.ts";
import { drawDrone, drawFigure, drawFloor, drawReach } from "./shapes.ts";

const FLASH_MS = 90;
const CAMERA_HALF_LIFE_MS = 90;
/** Metres past a wall that the camera shows, which takes in the bench. */
const MARGIN = 4;
/** How far the camera shakes, in metres, at each sound of the own figure's. */
const SHAKES = new Map([
  ["pulse", 0.25],
  ["hurt", 0.3],
  ["knockout", 0.8],
]);

/** The picture of the room, but for its particles. It follows the own figure, unless it shows the whole floor. */
export class Scene {
  readonly #stage: Stage;
  readonly #session: Session<Drones>;
  readonly #effects: Effects;
  /** Each drone's armour as last drawn, and when that fell. */
  readonly #armour = new Map<string, { hp: number; hitAt: number }>();
  #drawnAt = Number.NEGATIVE_INFINITY;

  constructor(stage: Stage, session: Session<Drones>) {
    this.#stage = stage;
    this.#session = session;
    this.#effects = new Effects(stage);
    session.on<AudioEffect>("scene:audio", (sound) => {
      if (sound.op !== "play" || !SHAKES.has(sound.name) || sound.at?.entity !== session.me()?.id) return;
      this.#effects.shake(SHAKES.get(sound.name) ?? 0);
      if (sound.name !== "pulse") this.#effects.glare(DANGER);
    });
  }

  /** It leaves the pen drawing in CSS pixels. */
  draw(now: number): void {
    const stage = this.#stage;
    const { edge } = this.#session.shared.data;
    const entities = this.#session.entities();
    const me = this.#session.me();
    stage.clear(NIGHT);
    const { spectator, room, players } = this.#session;
    const sharesScreen = room.id === "offline" && players.length > 1;
    if (spectator || sharesScreen) stage.scale = Math.min(stage.width, stage.height) / (2 * (edge + MARGIN));
    this.#follow(now, edge);

    stage.inWorld();
    drawFloor(stage.pen, edge);
    for (const entity of entities) {
      if (entity.id.startsWith("drone#")) drawDrone(stage.pen, entity, now / 1000, this.#wasHit(entity, now));
    }
    const figures = SEATS.map((player) => entities.find(({ id }) => id === `player#${player}`));
    figures.forEach((figure, index) => {
      if (figure && figure.id === me?.id && figure.hp > 0) drawReach(stage.pen, figure, colourOf(index + 1));
      if (figure) drawFigure(stage.pen, figure, colourOf(index + 1));
    });

    stage.inPixels();
    stage.pen.font = `600 12px ${FONT}`;
    stage.pen.textAlign = "center";
    for (const { player, name } of this.#session.shared.seats) {
      const figure = figures[player - 1];
      if (!figure) continue;
      const at = stage.toPixels({ x: figure.x, y: figure.y + 1.2 });
      stage.pen.fillStyle = colourOf(player);
      stage.pen.fillText(figure.id === me?.id ? "You" : name, at.x, at.y, 120);
    }
    this.#effects.draw(now);
  }

  #follow(now: number, edge: number): void {
    const { camera, width, height, scale } = this.#stage;
    const { x, y } = this.#session.me() ?? { x: 0, y: 0 };
    const within = (at: number, pixels: number): number => {
      const most = Math.max(0, edge + MARGIN - pixels / scale / 2);
      return Math.max(-most, Math.min(most, at));
    };
    const share = 1 - 0.5 ** ((now - this.#drawnAt) / CAMERA_HALF_LIFE_MS);
    this.#drawnAt = now;
    camera.x += (within(x, width) - camera.x) * share;
    camera.y += (within(y, height) - camera.y) * share;
    this.#stage.jolt = this.#effects.jolt(now);
  }

  #wasHit({ id, hp }: Entity, now: number): boolean {
    const last = this.#armour.get(id) ?? { hp, hitAt: Number.NEGATIVE_INFINITY };
    if (hp < last.hp) last.hitAt = now;
    last.hp = hp;
    this.#armour.set(id, last);
    return now - last.hitAt < FLASH_MS;
  }
}

/** The one bone that the rules place effects at. */
export function muzzleOf({ x, y, z, yaw }: Entity): Vec3 {
  return [x + MUZZLE * Math.cos(yaw), y + MUZZLE * Math.sin(yaw), z];
}
