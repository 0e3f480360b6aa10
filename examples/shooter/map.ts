// A walled yard with a base at each end, a keep in the middle and a gallery along each side.
// The page draws these same solids, so change a number here and both follow.

import type { Vec3, WorldSpec } from "sametick/sim";
import { withOpposites } from "../kit/symmetry.ts";

/** A box on the ground, by its corner and its size. */
function block(x: number, y: number, width: number, depth: number, height: number): number[] {
  return [x, y, 0, x + width, y + depth, height];
}

/** Steps of 16 that go down toward +x. */
function stairs(x: number, y: number, depth: number, height: number): number[][] {
  return Array.from({ length: height / 16 - 1 }, (_, i) => block(x + 32 * i, y, 32, depth, height - 16 * (i + 1)));
}

export const WORLD: WorldSpec = {
  boxes: [
    [-1280, -832, -64, 1280, 832, 0],
    block(-160, -160, 320, 320, 96), // the keep
    block(-40, -40, 80, 80, 288),
    ...withOpposites([
      block(-1312, 832, 2624, 32, 288), // the walls
      block(1280, -832, 32, 1664, 288),
      block(960, -256, 32, 512, 160), // a base's shield
      ...stairs(160, -64, 128, 96),
      [96, 96, 96, 160, 160, 140],
      [96, -160, 96, 160, -96, 140],
      block(-256, 640, 640, 192, 128), // a gallery
      [-128, 640, 128, 256, 656, 168],
      ...stairs(384, 672, 160, 128),
      block(560, 160, 96, 96, 96), // cover
      block(560, 96, 64, 64, 48),
      block(640, -288, 32, 224, 52),
      block(352, -320, 64, 64, 64),
      block(800, 512, 96, 96, 96),
      block(736, 544, 64, 64, 48),
      block(832, -640, 128, 64, 64),
    ]),
  ],
  ramps: withOpposites([
    [-64, 160, 0, 64, 336, 96, 1, 96, 0],
    [-576, 672, 0, -256, 832, 128, 0, 0, 128],
  ]),
};

/** Where teams 1 and 2 come in. */
export const SPAWNS: Vec3[][] = [-1, 1].map((side) => [-180, -60, 60, 180].map((y) => ({ x: 1150 * side, y, z: 0 })));
