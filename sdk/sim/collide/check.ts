import { hint } from "../suggest.ts";

/** Describes a world. Every number must be one that a float32 holds exactly. */
export interface WorldSpec {
  /** Each is `[minX, minY, minZ, maxX, maxY, maxZ]`. */
  readonly boxes?: readonly (readonly number[])[];
  /**
   * Each is a box, then `axis, lo, hi`. Its top slopes along x (axis 0) or y (axis 1), from the height `lo` at that
   * axis's min end to `hi` at its max end. `maxZ` is the higher of the two, and `minZ` is at or below both.
   */
  readonly ramps?: readonly (readonly number[])[];
}

/** Names the first bad value of a world. */
export class WorldError extends Error {
  override name = "WorldError";
}

export const MAX_BOXES = 65536;
export const MAX_RAMPS = 8192;

const COLUMNS = ["minX", "minY", "minZ", "maxX", "maxY", "maxZ", "axis", "lo", "hi"];
const LISTS = ["boxes", "ramps"];

export function refuse(problem: string): never {
  throw new WorldError(`world: ${problem}`);
}

/** Returns a copy of the boxes and of the ramps, with 0 for -0, which JSON cannot be trusted to keep. */
export function checkWorld(spec: WorldSpec): [number[][], number[][]] {
  if (typeof spec !== "object" || !spec || Array.isArray(spec)) refuse("it must be an object with boxes and ramps");
  for (const name of Object.keys(spec).sort()) {
    if (!LISTS.includes(name)) refuse(`unknown member "${name}"; ${hint(name, LISTS)}`);
  }
  return [checkList("boxes", spec.boxes ?? [], 6, MAX_BOXES), checkList("ramps", spec.ramps ?? [], 9, MAX_RAMPS)];
}

function checkList(name: string, rows: unknown, width: number, most: number): number[][] {
  if (!Array.isArray(rows)) refuse(`${name} must be an array`);
  if (rows.length > most) refuse(`${name} has ${rows.length} rows; it may have ${most}`);
  return Array.from(rows, (row: number[], index) => {
    if (!Array.isArray(row) || row.length !== width) {
      refuse(`${name}[${index}] must be [${COLUMNS.slice(0, width).join(", ")}]`);
    }
    const demand = (column: number, rule: string): void => {
      const value: unknown = row[column];
      const shown = typeof value === "string" ? `"${value}"` : String(value);
      refuse(`${name}[${index}][${column}] (${COLUMNS[column]}) is ${shown}; it must be ${rule}`);
    };
    const copy = Array.from(row, (value, column) => {
      if (typeof value !== "number") demand(column, "a number");
      if (Math.fround(value) - value !== 0)
        demand(column, "a finite float32, such as a whole number, a half or a quarter");
      if (column > 2 && column < 6 && value <= (row[column - 3] as number))
        demand(column, `above ${COLUMNS[column - 3]}`);
      if (column === 6 && value !== 0 && value !== 1) demand(column, "0 or 1");
      if (column > 6 && value < (row[2] as number)) demand(column, "at or above minZ");
      return value + 0;
    });
    if (width > 6 && copy[5] !== Math.max(...copy.slice(7))) demand(5, "the higher of lo and hi");
    return copy;
  });
}
