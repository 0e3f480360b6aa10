// The scene: a floor, a bench with four figures, the drones and the match.

import { defineScene, type EntityData, type RigData, type SceneData } from "sametick/behavior";
import { blaster } from "./blaster.ts";
import { drone } from "./drone.ts";
import { match } from "./match.ts";
import { pilot } from "./pilot.ts";
import { BENCHED, HEARTS, MUZZLE, SEATS, TICK_HZ } from "./rules.ts";
import { SCREENS, STRINGS } from "./screens.ts";

/** Square metres of floor for each drone, however many there are. */
const FLOOR_EACH = 16;
/** No drone's home is this near the middle, on both axes. */
const CLEARING = 6;
const FLYING_HEIGHT = 1.25;

const FIGURE: RigData = {
  bones: [
    { name: "chest", position: [0, 0, 1.25] },
    { name: "muzzle", parent: "chest", position: [MUZZLE, 0, 0] },
  ],
  clips: {
    hover: {
      duration: 1,
      loop: true,
      tracks: {
        chest: {
          position: [
            [0, 0, 0, 1.125],
            [0.5, 0, 0, 1.375],
            [1, 0, 0, 1.125],
          ],
        },
      },
    },
  },
};

/** Spreads drones evenly over the floor, by two steps that never repeat a place. Every tenth is a heavy one. */
function swarm(count: number, edge: number): EntityData[] {
  const drones: EntityData[] = [];
  for (let step = 1; drones.length < count; step++) {
    const x = (2 * ((step * 0.7548776662) % 1) - 1) * edge;
    const y = (2 * ((step * 0.569840291) % 1) - 1) * edge;
    if (Math.abs(x) < CLEARING && Math.abs(y) < CLEARING) continue;
    const n = drones.length + 1;
    const heavy = n % 10 === 0;
    const props = { speed: heavy ? 1.5 : 2 + (n % 5) / 4, swerve: ((n % 7) - 3) / 4 };
    drones.push({ id: `drone#${n}`, prefab: heavy ? "heavy" : "drone", position: [x, y, FLYING_HEIGHT], props });
  }
  return drones;
}

function figure(player: number, edge: number): EntityData {
  const start = [player % 2 === 1 ? -2 : 2, player <= 2 ? -2 : 2, 0];
  return {
    id: `player#${player}`,
    kind: "player",
    position: [2 * player - 5, -edge - 2, 0],
    hp: HEARTS,
    flags: BENCHED,
    components: [
      { type: "spawn", for: "player", player },
      { type: "animator", rig: "figure", clip: "hover" },
    ],
    behaviors: [{ use: "pilot", props: { start } }, { use: "blaster" }],
  };
}

function whole(name: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new Error(`the option "${name}" must be a whole number from ${least} to ${most}`);
}

/** A room's options are `drones`, and the `seconds` of a round. */
export function arena({ drones = 100, seconds = 60, ...others }: Readonly<Record<string, unknown>>): SceneData {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new Error(`there is no option "${unknown}"; there are "drones" and "seconds"`);
  const count = whole("drones", drones, 1, 1000);
  const edge = Math.max(2 * CLEARING, Math.round(Math.sqrt(count * FLOOR_EACH) / 2));
  return {
    config: {
      tickHz: TICK_HZ,
      sync: "rollback",
      preset: { name: "topdown", params: { speed: 7, arena: edge, turnStick: 0 } },
      fields: { charge: {} },
    },
    players: { max: SEATS.length },
    behaviors: { blaster, drone, match, pilot },
    rigs: { figure: FIGURE },
    prefabs: {
      drone: { tags: ["drone"], hp: 2, behaviors: [{ use: "drone", props: { points: 1 } }] },
      heavy: { tags: ["drone"], hp: 6, behaviors: [{ use: "drone", props: { points: 5 } }] },
    },
    entities: [
      {
        id: "match",
        kind: "match",
        behaviors: [{ use: "match", props: { edge, seconds: whole("seconds", seconds, 1, 3600) } }],
      },
      ...SEATS.map((player) => figure(player, edge)),
      ...swarm(count, edge),
    ],
    meta: { strings: STRINGS },
    screens: SCREENS,
  };
}

export default defineScene(arena);
