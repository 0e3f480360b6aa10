import type { Entity } from "sametick";
import { WHITE } from "./theme.ts";

export type Pen = CanvasRenderingContext2D;

export const TURN = 2 * Math.PI;

/** Starts a path, for the caller to fill or stroke. */
export function circle(pen: Pen, x: number, y: number, radius: number): Pen {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  return pen;
}

/** In world units. */
export function drawBolt(pen: Pen, bolt: Entity, colour: string, size = 1): void {
  pen.save();
  pen.translate(bolt.x, bolt.y);
  pen.scale(size, size);
  pen.rotate(Math.atan2(bolt.vy, bolt.vx));
  pen.fillStyle = colour;
  for (const [radius, tail, alpha] of [
    [0.3, 1.7, 0.25],
    [0.18, 1, 1],
  ] as const) {
    pen.globalAlpha = alpha;
    pen.beginPath();
    pen.arc(0, 0, radius, -TURN / 4, TURN / 4);
    pen.lineTo(-tail, 0);
    pen.fill();
  }
  pen.fillStyle = WHITE;
  circle(pen, 0, 0, 0.1).fill();
  pen.restore();
}
