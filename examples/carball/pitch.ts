// A closed hall, with a goal in each end and a bank along each wall that rolls the ball back into play.

import type { WorldSpec } from "sametick/sim";
import { withOpposites } from "../kit/symmetry.ts";

/** From the centre spot to a goal line, and to a side wall. */
export const LENGTH = 3000;
export const WIDTH = 2000;
export const HEIGHT = 1400;
/** Its width is from the middle to a post. */
export const GOAL = { width: 550, height: 520, depth: 500 };

const WALL = 100;
const BANK = 300;
const RISE = 180;
const BACK = LENGTH + GOAL.depth;

/** One half, from which the other is turned about the centre spot. */
const BOXES = [
  [-LENGTH, WIDTH, 0, LENGTH, WIDTH + WALL, HEIGHT],
  [LENGTH, GOAL.width, 0, BACK, WIDTH + WALL, HEIGHT],
  [LENGTH, -WIDTH - WALL, 0, BACK, -GOAL.width, HEIGHT],
  [LENGTH, -GOAL.width, GOAL.height, BACK, GOAL.width, HEIGHT],
  [BACK, -GOAL.width, 0, BACK + WALL, GOAL.width, GOAL.height],
];
const RAMPS = [
  [-LENGTH, WIDTH - BANK, 0, LENGTH, WIDTH, RISE, 1, 0, RISE],
  [LENGTH - BANK, GOAL.width + BANK, 0, LENGTH, WIDTH, RISE, 0, 0, RISE],
  [LENGTH - BANK, -WIDTH, 0, LENGTH, -GOAL.width - BANK, RISE, 0, 0, RISE],
];

export const WORLD: WorldSpec = {
  boxes: [
    [-BACK, -WIDTH, -WALL, BACK, WIDTH, 0],
    [-BACK, -WIDTH, HEIGHT, BACK, WIDTH, HEIGHT + WALL],
    ...withOpposites(BOXES),
  ],
  ramps: withOpposites(RAMPS),
};

/** Where team 2's cars start. Team 1's are opposite. */
export const SLOTS = [
  { x: 1800, y: 0 },
  { x: 1700, y: 1100 },
  { x: 1700, y: -1100 },
  { x: 2700, y: 0 },
];

export const PADS = [
  { x: 0, y: 1400 },
  { x: 2300, y: 1400 },
  { x: 2300, y: -1400 },
  { x: 1100, y: 600 },
  { x: 1100, y: -600 },
].flatMap(({ x, y }) => [
  { x, y },
  { x: -x, y: -y },
]);
