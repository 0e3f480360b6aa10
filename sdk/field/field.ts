// The one table of an entity's numeric fields. It drives the delta codec, the blending and the entity's type.

/** Indexes of the fields that the engine itself reads. X and VX each start a run of AXES. */
export const X = 0;
export const VX = 3;
export const AXES = 3;
/** The fields before this one are a preset's Body. */
export const MOVED = 13;
export const EPOCH = 15;

/** Bytes of an id, a kind or an owner. */
export const MAX_NAME = 64;
/** Bytes. */
export const MAX_DATA = 1024;
export const MAX_ENTITIES = 65_536;
export const MAX_MAGNITUDE = 1e9;

/** What a field measures, which settles how it is quantised and blended. Those below EXACT are motion. */
export type Unit = 0 | 1 | 2 | 3 | 4 | 5;
/** Quantised to the room's precision. */
export const LENGTH = 0;
/** Blended the short way round. */
const ANGLE = 1;
const RATIO = 2;
/** A float32 that is never quantised or blended. */
export const EXACT = 3;
/** A uint32. */
export const BITS = 4;
/** An int32, which only a game adds. */
export const INT = 5;

const TURN = 2 * Math.PI;
const ANGLE_STEP = TURN / 4096;
const RATIO_STEP = 1 / 1024;

export interface Field {
  readonly name: string;
  readonly unit: Unit;
  /** Shown as soon as it arrives, not when the drawn bodies reach its tick. */
  readonly onArrival: boolean;
  readonly initial: number;
}

const ROWS = [
  { name: "x", unit: LENGTH },
  { name: "y", unit: LENGTH },
  { name: "z", unit: LENGTH },
  { name: "vx", unit: LENGTH },
  { name: "vy", unit: LENGTH },
  { name: "vz", unit: LENGTH },
  { name: "yaw", unit: ANGLE },
  { name: "pitch", unit: ANGLE },
  { name: "duck", unit: RATIO },
  { name: "cap", unit: EXACT, initial: 1 },
  { name: "spin", unit: RATIO },
  { name: "fuel", unit: RATIO },
  { name: "mstate", unit: BITS },
  { name: "hp", unit: EXACT, onArrival: true },
  { name: "flags", unit: BITS, onArrival: true },
  { name: "epoch", unit: BITS },
] as const;

type FieldName = (typeof ROWS)[number]["name"];

/** The fields, in the order of the wire. */
export const TABLE: readonly Field[] = ROWS.map((row) => ({ onArrival: false, initial: 0, ...row }));

/** An entity's numeric fields by name. */
export type Fields = Record<FieldName, number>;
/** The same in the table's order, and then a game's added ones: each rounded as its unit says. */
export type Values = readonly number[];
/** The same as they travel: each a uint32. */
export type Words = readonly number[];
export type Vector = readonly number[];

export const ORIGIN: Vector = [0, 0, 0];

/** Reads an index that the table guarantees. */
export function at(values: Values, i: number): number {
  return values[i] as number;
}

/** The size of one quantised step in a room of this precision, or 0 where the field travels exactly. */
export function stepOf(unit: Unit, precision: number): number {
  if (precision <= 0 || unit >= EXACT) return 0;
  if (unit === ANGLE) return ANGLE_STEP;
  return unit === RATIO ? RATIO_STEP : precision;
}

/** Returns the value a share of the way from a to b. A rewound shot rebuilds it, so it has fixed bits. */
export function blend(unit: Unit, a: number, b: number, share: number): number {
  if (unit >= EXACT || a === b) return a;
  let gap = b - a;
  if (unit === ANGLE) gap -= TURN * Math.floor(gap / TURN + 0.5);
  return Math.fround(a + gap * share);
}

/** Rounds a number as the server stores it. */
export function round(unit: Unit, value: number): number {
  if (unit === BITS) return value >>> 0;
  return unit === INT ? value | 0 : Math.fround(value);
}

/** Moves a launch's position and velocity on by some seconds, under a pull g along -z, and then by an offset. */
export function fly(launch: Values, g: number, seconds: number, offset: Vector): Values {
  const flown = launch.slice();
  for (let i = 0; i < AXES; i++) {
    const fall = i === AXES - 1 ? g * seconds : 0;
    flown[X + i] = Math.fround(at(launch, X + i) + (at(launch, VX + i) - fall / 2) * seconds + at(offset, i));
    flown[VX + i] = Math.fround(at(launch, VX + i) - fall);
  }
  return flown;
}
