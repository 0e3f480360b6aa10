// The units. All but the labels are drawn in world units.
import { circle, type Pen, TURN } from "../../kit/shapes.ts";
import type { Stage } from "../../kit/stage.ts";
import { FONT, NIGHT, WHITE } from "../../kit/theme.ts";
import { GOLD, HEALTH, STUN, teamLook } from "./looks.ts";
import { BLUE, RADIUS, radiusOf, SHOOT_RANGE, type Unit } from "./rules.ts";

const STONE = "#69738c";
const WIDEST_NAME = 150;

/** `flash` is 1 at a hit, and at most 0 once that is over. */
export function drawUnit(pen: Pen, unit: Unit, flash: number, now: number): void {
  const { colour } = teamLook(unit.flags);
  pen.save();
  pen.translate(unit.x, unit.y);
  pen.fillStyle = "#0005";
  circle(pen, 0.12, -0.18, radiusOf(unit) * 1.1).fill();
  pen.strokeStyle = NIGHT;
  pen.lineWidth = 0.09;
  pen.lineJoin = "round";
  if (unit.hp === 0) drawRemains(pen, radiusOf(unit), colour);
  else if (unit.kind === "tower") drawTower(pen, colour, now);
  else if (unit.kind === "minion") drawMinion(pen, unit, colour);
  else drawHero(pen, unit, colour, now);
  if (flash > 0) {
    pen.globalAlpha = 0.8 * flash;
    pen.fillStyle = WHITE;
    circle(pen, 0, 0, radiusOf(unit) * 1.1).fill();
  }
  pen.restore();
}

function drawTower(pen: Pen, colour: string, now: number): void {
  paint(polygon(pen, 8, RADIUS.tower * 1.08, TURN / 16), STONE);
  paint(polygon(pen, 8, RADIUS.tower * 0.8, TURN / 16), "#262d42");
  paint(polygon(pen, 4, RADIUS.tower * 0.68, now / 1500), colour);
  paint(polygon(pen, 4, RADIUS.tower * 0.28, now / 1500), WHITE);
}

function drawMinion(pen: Pen, minion: Unit, colour: string): void {
  const facing = minion.flags === BLUE ? 0 : TURN / 2;
  paint(polygon(pen, 5, RADIUS.minion * 1.15, facing), colour);
  pen.fillStyle = NIGHT;
  polygon(pen, 3, RADIUS.minion / 2, facing).fill();
}

function drawHero(pen: Pen, hero: Unit, colour: string, now: number): void {
  pen.fillStyle = `${colour}38`;
  if (hero.dash > 0) {
    for (const seconds of [0.03, 0.06, 0.09]) circle(pen, -hero.vx * seconds, -hero.vy * seconds, RADIUS.hero).fill();
  }
  pen.save();
  pen.rotate(hero.yaw);
  pen.beginPath();
  pen.moveTo(RADIUS.hero + 0.55, 0);
  pen.lineTo(0.4, 0.45);
  pen.lineTo(0.4, -0.45);
  pen.closePath();
  paint(pen, WHITE);
  paint(circle(pen, 0, 0, RADIUS.hero), colour);
  paint(circle(pen, 0.12, 0, RADIUS.hero / 2.2), WHITE);
  pen.restore();
  for (let star = 0; hero.stun > 0 && star < 3; star++) {
    const angle = now / 160 + (star * TURN) / 3;
    paint(circle(pen, Math.cos(angle), Math.sin(angle), 0.22), STUN);
  }
}

function drawRemains(pen: Pen, radius: number, colour: string): void {
  const arm = radius * 0.6;
  pen.strokeStyle = `${colour}a0`;
  pen.lineWidth = radius / 3;
  pen.beginPath();
  for (const side of [-1, 1]) {
    pen.moveTo(-arm, side * arm);
    pen.lineTo(arm, -side * arm);
  }
  pen.stroke();
}

/** Marks the own hero, how far it shoots, and the foe that it would shoot at. */
export function drawSights(pen: Pen, me: Unit, target: Unit | undefined): void {
  pen.lineWidth = 0.06;
  pen.strokeStyle = `${WHITE}30`;
  circle(pen, me.x, me.y, SHOOT_RANGE).stroke();
  pen.lineWidth = 0.12;
  pen.strokeStyle = HEALTH;
  circle(pen, me.x, me.y, RADIUS.hero + 0.25).stroke();
  if (!target) return;
  const radius = radiusOf(target) + 0.4;
  pen.strokeStyle = GOLD;
  pen.setLineDash([(radius * TURN) / 8]);
  circle(pen, target.x, target.y, radius).stroke();
  pen.setLineDash([]);
}

/** In CSS pixels: a unit's health, under its name if it has one. */
export function drawLabel(stage: Stage, unit: Unit, name: string, own: boolean): void {
  const { pen, scale } = stage;
  const at = stage.toPixels(unit);
  const width = scale * radiusOf(unit) * (name ? 3 : 2.2);
  const height = Math.max(3, scale * (unit.kind === "minion" ? 0.12 : 0.2));
  const top = at.y - scale * radiusOf(unit) * (name ? 1.9 : 1.4) - height;
  pen.fillStyle = NIGHT;
  pen.fillRect(at.x - width / 2 - 1, top - 1, width + 2, height + 2);
  pen.fillStyle = own ? HEALTH : teamLook(unit.flags).colour;
  pen.fillRect(at.x - width / 2, top, (width * unit.hp) / unit.maxHp, height);
  pen.font = `600 ${Math.max(11, Math.round(scale * 0.44))}px ${FONT}`;
  pen.textAlign = "center";
  pen.fillStyle = unit.stun > 0 ? STUN : WHITE;
  pen.fillText(unit.stun > 0 ? "Stunned" : name, at.x, top - 4, WIDEST_NAME);
}

function polygon(pen: Pen, corners: number, radius: number, yaw: number): Pen {
  pen.beginPath();
  for (let i = 0; i < corners; i++) {
    const angle = yaw + (i * TURN) / corners;
    pen.lineTo(Math.cos(angle) * radius, Math.sin(angle) * radius);
  }
  pen.closePath();
  return pen;
}

function paint(pen: Pen, colour: string): void {
  pen.fillStyle = colour;
  pen.fill();
  pen.stroke();
}
