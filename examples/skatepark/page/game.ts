// What every player must agree on. Body 0 is the board, and the limbs follow. The one anchor is the cap's propeller.

import type { BodySpec } from "sametick/movers";
import type { RelayGame } from "sametick/relay";
import figure from "../figure.json";
import park from "../park.json";

const { board, limbs, outfits, physics } = figure;

export const PARTS: BodySpec[] = [
  {
    shape: { type: "box", halfExtents: { x: board.halfX, y: board.halfY, z: board.halfZ } },
    mass: board.mass,
    friction: 0.25,
    restitution: 0.4,
    angularDamping: 0.5,
  },
  ...limbs.map(({ reach, radius, mass }): BodySpec => {
    return { shape: { type: "capsule", radius, halfHeight: Math.abs(reach) / 2 }, mass, angularDamping: 3 };
  }),
];

export const GAME: RelayGame = {
  game: "skatepark",
  map: park.map,
  physics,
  layout: { bodies: PARTS.length, anchors: 1 },
  outfits,
  radii: [0.5, ...limbs.map(({ reach, radius }) => Math.abs(reach) / 2 + radius)],
};

/** A state's flags are the score, above the two bits of what its skater is doing. */
export const RIDING = 0;
export const FALLEN = 1;
export const WALKING = 2;
export type Mode = typeof RIDING | typeof FALLEN | typeof WALKING;

export const flagsOf = (mode: Mode, score: number): number => Math.min(score, 2 ** 29) * 4 + mode;
export const modeOf = (flags: number): number => flags & 3;
export const scoreOf = (flags: number): number => flags >>> 2;
