import { integer, MAX_SAMPLES, MAX_SIZE, MIN_SIZE, members, number, refuse } from "./check.ts";
import { HEIGHTFIELD, type Solid } from "./shape.ts";
import type { Heightfield } from "./types.ts";
import { type Bounds, dot, Indices, Interval, V, Z, ZERO } from "./vec.ts";

/** How far a heightfield is solid below its lowest sample. */
const BEDROCK = 1;

/**
 * A heightfield. It never changes, so copies of a world share it. Each cell is two triangles, which meet on the
 * diagonal from (x+1, z) to (x, z+1). In a 2D world a cell is one segment, held as a triangle with two equal corners.
 */
export interface Field {
  readonly columns: number;
  readonly rows: number;
  readonly cell: number;
  /** Little-endian float32s, as they are encoded. */
  readonly heights: DataView;
  readonly lowest: number;
  readonly highest: number;
}

export function makeField(planar: boolean, s: Heightfield): Field {
  members("shape", s, ["type", "heights", "columns", "rows", "cellSize"]);
  const columns = integer("shape.columns", s.columns, 2, MAX_SAMPLES);
  const rows = integer("shape.rows", s.rows, planar ? 1 : 2, planar ? 1 : MAX_SAMPLES);
  const cell = number("shape.cellSize", s.cellSize, MIN_SIZE, MAX_SIZE);
  const count = s.heights?.length ?? 0;
  if (count !== columns * rows) {
    refuse(`shape.heights must hold columns × rows = ${columns * rows} numbers, got ${count}`);
  }
  const heights = new DataView(new ArrayBuffer(4 * count));
  let [lowest, highest] = [Infinity, -Infinity];
  for (let i = 0; i < count; i++) {
    const given = s.heights[i];
    const fits = typeof given === "number" && Math.abs(given) <= MAX_SIZE;
    const rounded = Math.fround(fits ? given : number(`shape.heights[${i}]`, given, -MAX_SIZE, MAX_SIZE));
    heights.setFloat32(4 * i, rounded, true);
    lowest = Math.min(lowest, rounded);
    highest = Math.max(highest, rounded);
  }
  return { columns, rows, cell, heights, lowest, highest };
}

const lo = /* @__PURE__ */ new V();
const hi = /* @__PURE__ */ new V();
const at = /* @__PURE__ */ new V();
const step = /* @__PURE__ */ new V();
const probe = /* @__PURE__ */ new V();
const part = /* @__PURE__ */ new Interval();
const gathered = /* @__PURE__ */ new Indices();

function height(f: Field, column: number, row: number): number {
  return f.heights.getFloat32(4 * (row * f.columns + column), true);
}

function corner(f: Field, origin: V, column: number, row: number, out: V): void {
  out.x = origin.x + column * f.cell;
  out.y = origin.y + height(f, column, row);
  out.z = origin.z + row * f.cell;
}

export function fieldBounds(f: Field, origin: V, out: Bounds): void {
  out.lo.copy(origin).y += f.lowest - BEDROCK;
  out.hi.add(origin, at.set((f.columns - 1) * f.cell, f.highest, (f.rows - 1) * f.cell));
}

/** Puts a triangle in s. Its index is twice its cell's first sample's, plus 1 for the cell's far half. */
export function triangle(f: Field, s: Solid, origin: V, index: number): void {
  const column = (index >> 1) % f.columns;
  const row = ((index >> 1) / f.columns) | 0;
  const far = index & 1;
  s.kind = HEIGHTFIELD;
  corner(f, origin, column + far, row + far, s.p);
  corner(f, origin, column + 1, row, s.q);
  s.u.sub(s.q, s.p).unit(s.u);
  if (f.rows === 1) {
    s.r.copy(s.q);
    s.v.copy(Z);
    s.w.copy(Z);
    s.normal.across(s.u);
    return;
  }
  corner(f, origin, column, row + 1, s.r);
  s.v.sub(s.r, s.q).unit(s.v);
  s.w.sub(s.p, s.r).unit(s.w);
  s.normal.cross(s.u, s.w).unit(s.normal);
  if (far === 1) s.normal.neg(s.normal);
}

/** The cell that holds a distance from the first sample, in cells, or the nearest. */
function cellAt(cells: number, samples: number): number {
  return Math.max(0, Math.min(samples - 2, Math.floor(cells))) | 0;
}

/** Returns the triangle at a point's x and z, or -1 outside the field. How far the point is above it goes in `out.y`. */
export function under(f: Field, origin: V, point: V, out: V): number {
  const y = point.y - origin.y;
  let x = (point.x - origin.x) / f.cell;
  let z = (point.z - origin.z) / f.cell;
  out.y = 0;
  if (!(x >= 0 && z >= 0 && x <= f.columns - 1 && z <= f.rows - 1)) return -1;
  const column = cellAt(x, f.columns);
  const row = cellAt(z, f.rows);
  x -= column;
  z -= row;
  const far = x + z > 1 && f.rows > 1 ? 1 : 0;
  const q = height(f, column + 1, row);
  const r = height(f, column, Math.min(row + 1, f.rows - 1));
  const h = height(f, column + far, row + far);
  out.y = y - (far ? h + (r - h) * (1 - x) + (q - h) * (1 - z) : h + (q - h) * x + (r - h) * z);
  return 2 * (row * f.columns + column) + far;
}

/** Lists the triangles that a box may meet as it moves by `travel`. They are good until the next call. */
export function gather(f: Field, origin: V, box: Bounds, travel: V): Indices {
  const { cell, columns, rows } = f;
  gathered.count = 0;
  lo.sub(box.lo, origin);
  hi.sub(box.hi, origin);
  const last = cellAt((hi.x + Math.max(0, travel.x)) / cell, columns);
  for (let column = cellAt((lo.x + Math.min(0, travel.x)) / cell, columns); column <= last; column++) {
    if (!part.reset().within(column * cell - hi.x, (column + 1) * cell - lo.x, travel.x)) continue;
    const { from, to } = part;
    const bottom = lo.y + Math.min(travel.y * from, travel.y * to);
    const lastRow = cellAt((hi.z + Math.max(travel.z * from, travel.z * to)) / cell, rows);
    for (let row = cellAt((lo.z + Math.min(travel.z * from, travel.z * to)) / cell, rows); row <= lastRow; row++) {
      const index = 2 * (row * columns + column);
      const shared = Math.max(height(f, column + 1, row), height(f, column, Math.min(row + 1, rows - 1)));
      if (bottom <= Math.max(shared, height(f, column, row))) gathered.push(index);
      if (rows > 1 && bottom <= Math.max(shared, height(f, column + 1, row + 1))) gathered.push(index + 1);
    }
  }
  return gathered;
}

/**
 * Whether a triangle's edge or corner really faces along n. It does not if the ground beside it rises through the
 * plane that touches it there: that is an inner edge, on which nothing may catch.
 */
export function exposed(f: Field, origin: V, s: Solid, n: V): boolean {
  const lean = dot(n, s.normal);
  if (lean > 1 - 1e-12) return true;
  if (lean < -1e-6 || n.y < -1e-6) return false;
  findTop(f, s, n);
  step.set(0, -1, 0).plus(step, n, n.y);
  if (n.y < 1e-3) step.plus(step, n, 1e-3);
  if (dot(step, step) < 1e-12) return true;
  step.unit(step).scale(step, f.cell * 0.01);
  return !covers(f, origin, probe.add(at, step)) && (n.y < 1e-3 || !covers(f, origin, probe.sub(at, step)));
}

/** Puts in `at` the middle of a triangle's farthest corners along n. */
function findTop(f: Field, s: Solid, n: V): void {
  const p = dot(s.p, n);
  const q = dot(s.q, n);
  const r = dot(s.r, n);
  const top = Math.max(p, q, r) - f.cell * 1e-6;
  at.copy(ZERO);
  if (p >= top) at.add(at, s.p);
  if (q >= top) at.add(at, s.q);
  if (r >= top) at.add(at, s.r);
  at.scale(at, 1 / (+(p >= top) + +(q >= top) + +(r >= top)));
}

/** Whether a point is under the ground, by more than rounding. */
function covers(f: Field, origin: V, point: V): boolean {
  under(f, origin, point, lo);
  return lo.y < f.cell * -1e-5;
}
