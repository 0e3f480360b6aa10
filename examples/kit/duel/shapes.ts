import type { Entity } from "sametick";
import { healthColour, type Look } from "../looks.ts";
import { circle, type Pen } from "../shapes.ts";
import type { Point, Stage } from "../stage.ts";
import { FONT, NIGHT, WHITE } from "../theme.ts";
import type { Rules } from "./rules.ts";

/** How far the gun reaches from a body's centre. */
export const MUZZLE = 1.05;

const TILE = 4;
const AWAY_ALPHA = 0.4;
/** How far inside the window's edge the arrow toward a body out of sight is, in CSS pixels. */
const ARROW_INSET = 14;
const WIDEST_NAME = 150;

/** In world units, as is the body. */
export function drawFloor(pen: Pen, { EDGE, RADIUS }: Rules): void {
  // A body's centre stops at the edge, so the wall stands a radius further out.
  const wall = EDGE + RADIUS;
  pen.fillStyle = "#10172c";
  pen.fillRect(-wall, -wall, 2 * wall, 2 * wall);
  pen.fillStyle = "#1b2646";
  for (let line = -EDGE + TILE; line < EDGE; line += TILE) {
    pen.fillRect(line - 0.03, -wall, 0.06, 2 * wall);
    pen.fillRect(-wall, line - 0.03, 2 * wall, 0.06);
  }
  pen.strokeStyle = "#223059";
  pen.lineWidth = 0.14;
  for (const radius of [TILE / 2, 2 * TILE]) circle(pen, 0, 0, radius).stroke();
  for (const [width, colour] of [
    [1, "#3d6bff22"],
    [0.16, "#5c82ff"],
  ] as const) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.strokeRect(-wall, -wall, 2 * wall, 2 * wall);
  }
}

/** `flash` is 1 at a hit, and at most 0 once that is over. */
export function drawBody(pen: Pen, { RADIUS }: Rules, body: Entity, look: Look, flash: number): void {
  const alpha = look.away ? AWAY_ALPHA : 1;
  pen.save();
  pen.translate(body.x, body.y);
  pen.rotate(body.yaw);
  pen.fillStyle = look.colour;
  pen.globalAlpha = 0.13 * alpha;
  circle(pen, 0, 0, RADIUS * 1.6).fill();
  if (look.own) for (let dash = 1.6; dash < 6; dash += 0.7) pen.fillRect(dash, -0.04, 0.35, 0.08);

  pen.globalAlpha = alpha;
  pen.strokeStyle = NIGHT;
  pen.lineWidth = 0.08;
  circle(pen, 0, 0, RADIUS).fill();
  pen.stroke();
  pen.fillStyle = WHITE;
  pen.beginPath();
  pen.rect(0, -0.14, MUZZLE, 0.28);
  pen.fill();
  pen.stroke();
  pen.fillStyle = NIGHT;
  circle(pen, 0, 0, RADIUS / 2).fill();
  pen.fillStyle = look.colour;
  circle(pen, 0, 0, RADIUS / 5).fill();

  if (flash > 0) {
    pen.globalAlpha = flash;
    pen.fillStyle = WHITE;
    circle(pen, 0, 0, RADIUS * 1.15).fill();
  }
  pen.restore();
}

/** In CSS pixels: a body's name and health, or an arrow toward it if it is out of sight. */
export function drawLabel(stage: Stage, { FULL_HP }: Rules, body: Entity, look: Look): void {
  const { pen, scale } = stage;
  const at = stage.toPixels(body);
  pen.save();
  pen.globalAlpha = look.away ? AWAY_ALPHA : 1;
  pen.fillStyle = look.colour;
  if (at.x < 0 || at.y < 0 || at.x > stage.width || at.y > stage.height) {
    drawArrow(stage, at);
  } else {
    const width = scale * 1.7;
    const height = Math.max(3, scale * 0.15);
    const top = at.y - scale * 1.3;
    pen.font = `600 ${Math.max(11, Math.round(scale * 0.4))}px ${FONT}`;
    pen.textAlign = "center";
    pen.fillText(look.away ? `${look.name} (away)` : look.name, at.x, top - height, WIDEST_NAME);
    pen.fillStyle = "#333f63";
    pen.fillRect(at.x - width / 2, top, width, height);
    pen.fillStyle = healthColour(body.hp / FULL_HP);
    pen.fillRect(at.x - width / 2, top, (width * body.hp) / FULL_HP, height);
  }
  pen.restore();
}

function drawArrow({ pen, width, height }: Stage, toward: Point): void {
  const x = toward.x - width / 2;
  const y = toward.y - height / 2;
  const share = Math.min((width / 2 - ARROW_INSET) / Math.abs(x), (height / 2 - ARROW_INSET) / Math.abs(y));
  pen.translate(width / 2 + x * share, height / 2 + y * share);
  pen.rotate(Math.atan2(y, x));
  pen.beginPath();
  pen.moveTo(9, 0);
  pen.lineTo(-7, 7);
  pen.lineTo(-3, 0);
  pen.lineTo(-7, -7);
  pen.fill();
}
