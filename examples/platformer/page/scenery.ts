// The sky and the course, in world units.

import { movingPlatformAt } from "sametick/movers";
import { circle, type Pen } from "../../kit/shapes.ts";
import type { Stage } from "../../kit/stage.ts";
import { WHITE } from "../../kit/theme.ts";
import { FINISH, LAVA, PAD, type Section, type SectionName, sectionAt, WIDTH } from "../course.ts";
import { CHECKPOINT } from "../racer.ts";

export const SPRING_COLOUR = "#ff7de3";
export const BOOST_COLOUR = "#ffe14d";
export const LAVA_COLOUR = "#ff5a2b";
const DEEP = -3000;
/** Two ranges of hills, the far one first. `drift` is the share of the camera's motion that they show. */
const RANGES = [
  { colour: "#2b2f66", drift: 0.2, height: 520 },
  { colour: "#20244f", drift: 0.45, height: 240 },
];

/** `tick` places the lifts, and may be a fraction. */
export function drawScenery(stage: Stage, course: readonly SectionName[], tick: number): void {
  const { pen } = stage;
  stage.clear("#3b3a7d");
  stage.inWorld();
  const left = stage.toWorld({ x: 0, y: 0 }).x - 100;
  const right = 2 * stage.camera.x - left;
  for (const { colour, drift, height } of RANGES) {
    const shift = stage.camera.x * (1 - drift);
    const base = height + stage.camera.y * (1 - drift) * 0.6;
    band(pen, colour, left, right, (x) => base + 150 * Math.sin((x - shift) / 410) + 70 * Math.sin((x - shift) / 173));
  }
  band(pen, LAVA_COLOUR, left, right, (x) => LAVA + 60 + 12 * Math.sin(x / 70 + tick / 14));
  for (let x = Math.floor(left / WIDTH) * WIDTH; x < right; x += WIDTH) {
    pen.save();
    pen.translate(x, 0);
    drawSection(pen, sectionAt(course, x).section, tick);
    if (course[x / WIDTH]) drawFlag(pen, tick);
    pen.restore();
  }
  for (let square = 0; square < 28; square++) {
    const [column, row] = [square % 2, square >> 1];
    pen.fillStyle = (column + row) % 2 ? WHITE : "#11142b";
    pen.fillRect(FINISH + 45 * column, 45 * row, 45, 45);
  }
}

/** Fills all that is under a curve. */
function band(pen: Pen, colour: string, left: number, right: number, heightAt: (x: number) => number): void {
  const stride = 40;
  pen.fillStyle = colour;
  pen.beginPath();
  pen.moveTo(left, DEEP);
  for (let x = Math.floor(left / stride) * stride; x < right + stride; x += stride) pen.lineTo(x, heightAt(x));
  pen.lineTo(right, DEEP);
  pen.fill();
}

function drawSection(pen: Pen, { world, springs, boosts }: Section, tick: number): void {
  for (const { minX, maxX, baseY, risePerUnit } of world.slopes) {
    const endY = baseY + (maxX - minX) * risePerUnit;
    for (const [colour, depth] of [
      ["#58d68a", 0],
      ["#151a38", 26],
    ] as const) {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.moveTo(minX - 2, baseY - depth);
      pen.lineTo(maxX + 2, endY - depth);
      pen.lineTo(maxX + 2, depth ? DEEP : endY - 28);
      pen.lineTo(minX - 2, depth ? DEEP : baseY - 28);
      pen.fill();
    }
  }
  for (const { minX, maxX, y } of world.oneWayPlatforms) slab(pen, "#d9a866", minX, maxX, y, 22);
  for (const platform of world.movingPlatforms) {
    const { minX, maxX, y } = movingPlatformAt(platform, tick);
    slab(pen, "#8fb4ff", minX, maxX, y, 36);
    pen.fillStyle = "#20244f";
    for (const x of [minX + 30, maxX - 30]) circle(pen, x, y - 18, 8).fill();
  }
  for (const { x, y } of springs) {
    slab(pen, WHITE, x - PAD / 3, x + PAD / 3, y + 20, 20);
    slab(pen, SPRING_COLOUR, x - PAD, x + PAD, y + 38, 22);
  }
  pen.strokeStyle = BOOST_COLOUR;
  pen.lineWidth = 14;
  for (const { x, y } of boosts) {
    pen.beginPath();
    for (const offset of [-45, 0, 45]) {
      const tip = x + offset + 15 + 8 * Math.sin(tick / 6);
      pen.moveTo(tip - 28, y + 35);
      pen.lineTo(tip, y + 65);
      pen.lineTo(tip - 28, y + 95);
    }
    pen.stroke();
  }
}

function slab(pen: Pen, colour: string, minX: number, maxX: number, top: number, thickness: number): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(minX, top - thickness, maxX - minX, thickness, 8);
  pen.fill();
}

function drawFlag(pen: Pen, tick: number): void {
  pen.fillStyle = "#b8c2dc";
  pen.fillRect(CHECKPOINT - 4, 0, 8, 190);
  pen.beginPath();
  pen.moveTo(CHECKPOINT, 190);
  pen.lineTo(CHECKPOINT + 85, 160 + 6 * Math.sin(tick / 9));
  pen.lineTo(CHECKPOINT, 130);
  pen.fill();
}
