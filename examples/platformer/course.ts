// A course is a row of sections, shuffled for each race. Each is a world of its own, so a step walks only a few parts.
// There are 100 units to a tile, and y is up.

import type {
  DeterministicMovementWorld,
  DeterministicMovingPlatform,
  DeterministicOneWayPlatform,
  DeterministicSlope,
} from "sametick/movers";

/** Of a section. Its ground reaches a little past both ends, where it is at 0. */
export const WIDTH = 3200;
/** A racer at or below this has fallen in. */
export const LAVA = -250;
/** How far a spring or a boost reaches to each side. */
export const PAD = 70;

export interface Spot {
  x: number;
  y: number;
}

export interface Section {
  world: Required<Omit<DeterministicMovementWorld, "walls" | "steps">>;
  springs: Spot[];
  boosts: Spot[];
  /** Where a bot takes off. */
  leaps: number[];
}

function ground(minX: number, maxX: number, from = 0, to = from): DeterministicSlope {
  return { id: `ground ${minX}`, minX, maxX, baseY: from, risePerUnit: (to - from) / (maxX - minX) };
}

function plank(minX: number, maxX: number, y: number): DeterministicOneWayPlatform {
  return { id: `plank ${minX} ${y}`, minX, maxX, y };
}

function piston(minX: number, y: number, dyPerFrame: number): DeterministicMovingPlatform {
  return { id: `piston ${minX}`, minX, maxX: minX + 450, y, dyPerFrame, travelFrames: 60, waitFrames: 10 };
}

type Parts = Partial<Omit<Section, "world"> & Pick<Section["world"], "slopes" | "oneWayPlatforms" | "movingPlatforms">>;

/** The ground at its two ends runs up to `left`, and on from `right`. */
function section(left: number, right: number, parts: Parts): Section {
  const { slopes = [], oneWayPlatforms = [], movingPlatforms = [], springs = [], boosts = [], leaps = [] } = parts;
  const bounds = { minX: -100, maxX: WIDTH + 100, minY: LAVA - 50, maxY: 2000 };
  const all = [ground(bounds.minX, left), ...slopes, ground(right, bounds.maxX)];
  return { world: { ...bounds, slopes: all, oneWayPlatforms, movingPlatforms }, springs, boosts, leaps };
}

export const SECTIONS = {
  hills: section(500, 2700, {
    slopes: [ground(500, 1100, 0, 300), ground(1100, 1450, 300), ground(1730, 2100, 300), ground(2100, 2700, 300, 0)],
    boosts: [{ x: 2400, y: 150 }],
    leaps: [1380],
  }),
  stones: section(600, 2650, {
    oneWayPlatforms: [plank(820, 1200, 100), plank(1420, 1800, 200), plank(2020, 2400, 100)],
    leaps: [540, 1140, 1740, 2340],
  }),
  // The planks are quicker than a lift that has just left.
  lift: section(1700, 3000, {
    slopes: [ground(1700, 2200, 750), ground(2200, 3000, 750, 0)],
    oneWayPlatforms: [plank(750, 1100, 250), plank(900, 1250, 500), plank(1050, 1400, 750)],
    movingPlatforms: [{ id: "lift", minX: 1420, maxX: 1700, y: 0, dyPerFrame: 10, travelFrames: 75, waitFrames: 25 }],
  }),
  ferry: section(800, 2500, {
    oneWayPlatforms: [plank(980, 1260, 200), plank(1520, 1800, 200), plank(2060, 2340, 200)],
    movingPlatforms: [{ id: "ferry", minX: 800, maxX: 1200, y: 0, dxPerFrame: 13, travelFrames: 100, waitFrames: 30 }],
    leaps: [720, 1190, 1730, 2270],
  }),
  towers: section(900, 2900, {
    slopes: [ground(900, 1300, 550), ground(1300, 2300), ground(2300, 2600, 600), ground(2600, 2900, 300)],
    springs: [
      { x: 830, y: 0 },
      { x: 2230, y: 0 },
    ],
    oneWayPlatforms: [plank(1620, 1950, 620)],
    boosts: [{ x: 1780, y: 620 }],
  }),
  // Whoever drops through the deck finds the boost.
  deck: section(400, 1200, {
    slopes: [ground(400, 1200, 0, 400)],
    oneWayPlatforms: [plank(1200, 2700, 400)],
    boosts: [{ x: 2000, y: 0 }],
  }),
  pistons: section(500, 2730, {
    movingPlatforms: [piston(720, -90, 4), piston(1390, 150, -4), piston(2060, -90, 4)],
    leaps: [440, 1110, 1780, 2450],
  }),
} satisfies Record<string, Section>;

export type SectionName = keyof typeof SECTIONS;

/** What lies before the first section, and after the last. */
const MEADOW = section(1600, 1600, {});

/** The first section begins at 0, and the racers line up before it. */
export const START = -600;
export const LEFT_END = -1200;
export const FINISH = Object.keys(SECTIONS).length * WIDTH + 300;
export const RIGHT_END = FINISH + 900;

/** The section that has an x, and where that begins. */
export function sectionAt(course: readonly SectionName[], x: number): { section: Section; origin: number } {
  const index = Math.floor(x / WIDTH);
  const name = course[index];
  return { section: name ? SECTIONS[name] : MEADOW, origin: index * WIDTH };
}
