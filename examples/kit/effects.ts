import { TURN } from "./shapes.ts";
import type { Point, Stage } from "./stage.ts";
import { FONT, NIGHT, WHITE } from "./theme.ts";

/** A hidden page hears events but draws no frames, so nothing would age. */
const MOST_EFFECTS = 200;
const SHAKE_HALF_LIFE_MS = 60;

interface Effect {
  born: number;
  lifeMs: number;
  /** Draws in CSS pixels. `age` runs from 0 to 1. */
  paint(pen: CanvasRenderingContext2D, age: number): void;
}

/** Short-lived decoration. Places and sizes are in world units. None of it touches the game. */
export class Effects {
  readonly #stage: Stage;
  readonly #unit: number;
  readonly #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #live: Effect[] = [];
  #shake = { born: 0, size: 0 };

  /** Sparks and rings are as thick as suits a figure of `unit` world units. */
  constructor(stage: Stage, unit = 1) {
    this.#stage = stage;
    this.#unit = unit;
  }

  /** Sparks that fly out in every direction. */
  burst({ x, y }: Point, colour: string, count: number, reach: number): void {
    const sparks = Array.from({ length: count }, () => ({ yaw: Math.random() * TURN, share: Math.random() }));
    this.#add(550, (pen, age) => {
      const centre = this.#stage.toPixels({ x, y });
      const size = this.#stage.scale * this.#unit * 0.26 * (1 - age);
      pen.fillStyle = colour;
      for (const { yaw, share } of sparks) {
        const out = this.#stage.scale * reach * (0.3 + 0.7 * share) * easeOut(age);
        pen.fillRect(centre.x + Math.cos(yaw) * out - size / 2, centre.y + Math.sin(yaw) * out - size / 2, size, size);
      }
    });
  }

  /** A circle that grows or shrinks from one radius to another. */
  ring({ x, y }: Point, colour: string, from: number, to: number): void {
    this.#add(550, (pen, age) => {
      const centre = this.#stage.toPixels({ x, y });
      pen.strokeStyle = colour;
      pen.lineWidth = this.#stage.scale * this.#unit * 0.16;
      pen.globalAlpha = 1 - age;
      pen.beginPath();
      pen.arc(centre.x, centre.y, this.#stage.scale * (from + (to - from) * easeOut(age)), 0, TURN);
      pen.stroke();
    });
  }

  /** A bright line that thins away. */
  beam({ x, y }: Point, yaw: number, length: number, colour: string, thickness = 1): void {
    this.#add(380, (pen, age) => {
      const from = this.#stage.toPixels({ x, y });
      const to = this.#stage.toPixels({ x: x + Math.cos(yaw) * length, y: y + Math.sin(yaw) * length });
      const width = this.#stage.scale * thickness * (1 - age);
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
      pen.strokeStyle = colour;
      pen.lineWidth = width * 0.45;
      pen.globalAlpha = 0.5;
      pen.stroke();
      pen.strokeStyle = WHITE;
      pen.lineWidth = width * 0.12;
      pen.globalAlpha = 1;
      pen.stroke();
    });
  }

  /** Text that floats up, such as the damage of a hit. */
  float({ x, y }: Point, text: string, colour: string, size: number): void {
    const side = Math.random() < 0.5 ? -1 : 1;
    this.#add(800, (pen, age) => {
      const at = this.#stage.toPixels({ x: x + side * (1 + 0.8 * easeOut(age)), y: y + easeOut(age) });
      pen.font = `800 ${Math.round(this.#stage.scale * size)}px ${FONT}`;
      pen.textAlign = "center";
      pen.globalAlpha = Math.min(1, 3 * (1 - age));
      pen.strokeStyle = NIGHT;
      pen.lineWidth = 3;
      pen.strokeText(text, at.x, at.y);
      pen.fillStyle = colour;
      pen.fillText(text, at.x, at.y);
    });
  }

  /** Lights the window's edges up. */
  glare(colour: string): void {
    this.#add(350, (pen, age) => {
      pen.strokeStyle = colour;
      pen.globalAlpha = 0.12 * (1 - age);
      for (const width of [0.5, 1.2, 2.2]) {
        pen.lineWidth = this.#stage.scale * width;
        pen.strokeRect(0, 0, this.#stage.width, this.#stage.height);
      }
    });
  }

  shake(size: number): void {
    const now = performance.now();
    if (!this.#calm.matches && size > this.#shakeAt(now)) this.#shake = { born: now, size };
  }

  /** The stage's jolt for this frame. */
  jolt(now: number): Point {
    const size = this.#shakeAt(now);
    const yaw = Math.random() * TURN;
    return { x: Math.cos(yaw) * size, y: Math.sin(yaw) * size };
  }

  draw(now: number): void {
    const { pen } = this.#stage;
    this.#stage.inPixels();
    this.#live = this.#live.filter((effect) => now - effect.born < effect.lifeMs);
    for (const effect of this.#live) {
      effect.paint(pen, Math.max(0, now - effect.born) / effect.lifeMs);
      pen.globalAlpha = 1;
    }
  }

  #shakeAt(now: number): number {
    return this.#shake.size * 0.5 ** (Math.max(0, now - this.#shake.born) / SHAKE_HALF_LIFE_MS);
  }

  #add(lifeMs: number, paint: Effect["paint"]): void {
    this.#live.push({ born: performance.now(), lifeMs, paint });
    if (this.#live.length > MOST_EFFECTS) this.#live.shift();
  }
}

function easeOut(age: number): number {
  return 1 - (1 - age) ** 3;
}
