// The field and its fog, in world units.
import { element } from "../../kit/dom.ts";
import { circle, type Pen } from "../../kit/shapes.ts";
import { NIGHT } from "../../kit/theme.ts";
import { teamLook } from "./looks.ts";
import {
  BLUE,
  FOUNTAIN_POST,
  FOUNTAIN_RADIUS,
  RADIUS,
  RED,
  sightOf,
  TOWER_POST,
  TOWER_RANGE,
  type Unit,
} from "./rules.ts";
import { HALF_LENGTH, HALF_WIDTH, PONDS } from "./step.ts";

// A hero's centre stops at the edge, so the walls stand a radius further out.
const LENGTH = 2 * (HALF_LENGTH + RADIUS.hero);
const WIDTH = 2 * (HALF_WIDTH + RADIUS.hero);
const FIELD = [-LENGTH / 2, -WIDTH / 2, LENGTH, WIDTH] as const;
const LANE = 4;

const TUFTS = Array.from({ length: 260 }, (_, i) => ({
  // Steps of two unrelated fractions scatter evenly, and the same way on every screen.
  x: (((i * 0.7549) % 1) * 2 - 1) * HALF_LENGTH,
  y: (((i * 0.5698) % 1) * 2 - 1) * HALF_WIDTH,
})).filter(({ y }) => Math.abs(y) > LANE + 0.6);

export function drawGround(pen: Pen): void {
  pen.fillStyle = "#1b3b33";
  pen.fillRect(...FIELD);
  pen.strokeStyle = "#2c5a48";
  pen.lineWidth = 0.09;
  pen.beginPath();
  for (const { x, y } of TUFTS) {
    pen.moveTo(x - 0.22, y + 0.3);
    pen.lineTo(x, y);
    pen.lineTo(x + 0.16, y + 0.42);
  }
  pen.stroke();

  for (const [half, colour] of [
    [LANE + 0.25, "#2a443c"],
    [LANE, "#3b4247"],
  ] as const) {
    pen.fillStyle = colour;
    pen.fillRect(-LENGTH / 2, -half, LENGTH, 2 * half);
  }
  pen.strokeStyle = "#495158";
  pen.lineWidth = 0.14;
  for (const radius of [1, 3]) circle(pen, 0, 0, radius).stroke();

  for (const { x, y, radius } of PONDS) {
    for (const [inset, colour] of [
      [-0.2, "#42695a"],
      [0, "#1c5a7a"],
      [0.7, "#174b6b"],
    ] as const) {
      pen.fillStyle = colour;
      circle(pen, x, y, radius - inset).fill();
    }
  }
  drawBase(pen, -1, teamLook(BLUE).colour);
  drawBase(pen, 1, teamLook(RED).colour);
  pen.strokeStyle = "#3f6b5e";
  pen.lineWidth = 0.3;
  pen.strokeRect(...FIELD);
}

/** A tower's range, and the fountain behind it. */
function drawBase(pen: Pen, side: number, colour: string): void {
  pen.fillStyle = `${colour}12`;
  pen.strokeStyle = `${colour}70`;
  pen.lineWidth = 0.08;
  pen.setLineDash([0.5, 0.4]);
  circle(pen, side * TOWER_POST, 0, TOWER_RANGE).fill();
  pen.stroke();
  pen.setLineDash([]);
  const x = side * FOUNTAIN_POST;
  pen.fillStyle = `${colour}30`;
  circle(pen, x, 0, FOUNTAIN_RADIUS).fill();
  pen.stroke();
  pen.fillRect(x - 1.2, -0.4, 2.4, 0.8);
  pen.fillRect(x - 0.4, -1.2, 0.8, 2.4);
}

/** Pixels of the fog in a world unit. It is soft, so few will do. */
const FOG_DETAIL = 4;

/** Shades what a team does not see. It hides nothing: the server has not sent what is there. */
export class Fog {
  readonly #sheet = Object.assign(element("canvas", ""), { width: LENGTH * FOG_DETAIL, height: WIDTH * FOG_DETAIL });

  draw(pen: Pen, watchers: Unit[]): void {
    const { width, height } = this.#sheet;
    const fog = this.#sheet.getContext("2d");
    if (!fog) return;
    fog.setTransform(width / LENGTH, 0, 0, height / WIDTH, width / 2, height / 2);
    fog.globalCompositeOperation = "copy";
    fog.fillStyle = `${NIGHT}b4`;
    fog.fillRect(...FIELD);
    fog.globalCompositeOperation = "destination-out";
    for (const watcher of watchers) {
      const { x, y } = watcher;
      const sight = sightOf(watcher);
      const light = fog.createRadialGradient(x, y, sight - 1, x, y, sight + 0.5);
      light.addColorStop(0, "#000");
      light.addColorStop(1, "#0000");
      fog.fillStyle = light;
      circle(fog, x, y, sight + 0.5).fill();
    }
    pen.drawImage(this.#sheet, ...FIELD);
  }
}
