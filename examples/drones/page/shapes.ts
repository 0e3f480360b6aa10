// The floor, the drones and the figures, in metres.

import type { Entity } from "sametick";
import { circle, type Pen, TURN } from "../../kit/shapes.ts";
import { DANGER, NIGHT, WHITE } from "../../kit/theme.ts";
import {
  ARRIVING,
  BENCHED,
  BLASTER_RANGE,
  type Drones,
  HEARTS,
  KNOCKED_OUT,
  MUZZLE,
  PULSE_RADIUS,
  SHIELDED,
  WRECKED,
} from "../rules.ts";

const TILE = 4;
const BODY = 0.5;
const HEAVY_COLOUR = "#ff9248";

export function drawFloor(pen: Pen, edge: number): void {
  const wall = edge + BODY;
  pen.fillStyle = "#0d1428";
  pen.fillRect(-wall, -wall, 2 * wall, 2 * wall);
  pen.fillRect(-4.5, -edge - 3, 9, 2); // the bench
  pen.fillStyle = "#18223f";
  for (let at = -TILE * Math.floor(edge / TILE); at <= edge; at += TILE) {
    pen.fillRect(at - 0.03, -wall, 0.06, 2 * wall);
    pen.fillRect(-wall, at - 0.03, 2 * wall, 0.06);
  }
  pen.strokeStyle = "#3a4c80";
  pen.lineWidth = 0.16;
  pen.strokeRect(-wall, -wall, 2 * wall, 2 * wall);
}

/** `hit` lights it up. */
export function drawDrone(pen: Pen, drone: Entity, seconds: number, hit: boolean): void {
  if (drone.flags === WRECKED) return;
  const heavy = drone.kind === "heavy";
  const [corners, radius, spin] = heavy ? [6, 0.7, 1] : [3, 0.42, 4];
  pen.beginPath();
  for (let n = 0; n < corners; n++) {
    const yaw = spin * seconds + drone.x + (n * TURN) / corners;
    pen.lineTo(drone.x + radius * Math.cos(yaw), drone.y + radius * Math.sin(yaw));
  }
  pen.closePath();
  pen.fillStyle = pen.strokeStyle = hit ? WHITE : heavy ? HEAVY_COLOUR : DANGER;
  if (drone.flags === ARRIVING) {
    pen.globalAlpha = 0.45;
    pen.lineWidth = 0.05;
    pen.stroke();
    pen.globalAlpha = 1;
    return;
  }
  pen.fill();
  pen.fillStyle = NIGHT;
  circle(pen, drone.x, drone.y, radius * (heavy ? 0.45 : 0.22)).fill();
}

/** How far the own blaster reaches, and the pulse once it is ready. */
export function drawReach(pen: Pen, { x, y, charge }: Entity<Drones>, colour: string): void {
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = 0.05;
  pen.globalAlpha = 0.14;
  circle(pen, x, y, BLASTER_RANGE).stroke();
  pen.globalAlpha = 0.06;
  if (charge >= 1) circle(pen, x, y, PULSE_RADIUS).fill();
  pen.globalAlpha = 1;
}

export function drawFigure(pen: Pen, { x, y, yaw, hp, flags }: Entity, colour: string): void {
  const out = flags & (BENCHED | KNOCKED_OUT);
  pen.save();
  pen.translate(x, y);
  pen.globalAlpha = out ? 0.3 : 1;
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = 0.1;
  for (let heart = 0; !out && heart < hp; heart++) {
    pen.beginPath();
    pen.arc(0, 0, BODY + 0.32, ((heart + 0.1) * TURN) / HEARTS, ((heart + 0.9) * TURN) / HEARTS);
    pen.stroke();
  }
  pen.rotate(yaw);
  circle(pen, 0, 0, BODY).fill();
  pen.fillStyle = WHITE;
  pen.fillRect(0, -0.11, MUZZLE, 0.22);
  pen.fillStyle = NIGHT;
  circle(pen, 0, 0, 0.24).fill();
  if (flags & SHIELDED) {
    pen.fillStyle = "#ffffff38";
    circle(pen, 0, 0, BODY + 0.55).fill();
  }
  pen.restore();
}
