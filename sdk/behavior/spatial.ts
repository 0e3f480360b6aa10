// Nearest points and rays, many at a time: the port of Go's internal/spatial, which the server calls instead.

import { type Branch, buildTree } from "./tree.ts";

/** A shape is seven numbers: one of these, its centre's offset, and half its size along each axis. */
export const BOX = 0;
/** Upright. A sphere is one that is no taller than it is wide. */
export const CAPSULE = 1;
const ROW = 7;

/** Widens a shape's box by far more than rounding, so that the tree never hides a hit. */
const PAD = 1e-3;

type Triple = [number, number, number];

function tripleAt(numbers: ArrayLike<number>, at: number): Triple {
  return [numbers[at] as number, numbers[at + 1] as number, numbers[at + 2] as number];
}

function gap(at: number, least: number, greatest: number): number {
  return at < least ? least - at : at > greatest ? at - greatest : 0;
}

/** Writes the index of the nearest of `to` within the radius for each of `from`, or -1. A tie goes to the lower index. */
export function nearestMany(from: Float32Array, to: Float32Array, radius: number, out: Int32Array): void {
  const boxes = new Float64Array(2 * to.length);
  for (let i = 0; i < to.length; i++) boxes[2 * i - (i % 3)] = boxes[2 * i - (i % 3) + 3] = to[i] as number;
  const { root, order } = buildTree(boxes, out.length);
  const todo: Branch[] = [];
  for (let k = 0; k < out.length; k++) {
    const x = from[3 * k] as number;
    const y = from[3 * k + 1] as number;
    const z = from[3 * k + 2] as number;
    let least = radius * radius;
    let best = -1;
    for (let branch = Number.isFinite(x + y + z) ? root : undefined; branch; branch = todo.pop()) {
      const { box, low, high } = branch;
      const gx = gap(x, box[0] as number, box[3] as number);
      const gy = gap(y, box[1] as number, box[4] as number);
      const gz = gap(z, box[2] as number, box[5] as number);
      if (gx * gx + gy * gy + gz * gz > least) continue;
      if (low && high) {
        if ((from[3 * k + branch.axis] as number) < branch.middle) todo.push(high, low);
        else todo.push(low, high);
        continue;
      }
      for (let i = branch.first; i < branch.end; i++) {
        const item = order[i] as number;
        const dx = (to[3 * item] as number) - x;
        const dy = (to[3 * item + 1] as number) - y;
        const dz = (to[3 * item + 2] as number) - z;
        const square = dx * dx + dy * dy + dz * dz;
        if (square < least || (square === least && square < Infinity && (best < 0 || item < best))) {
          least = square;
          best = item;
        }
      }
    }
    out[k] = best;
  }
}

/** How far along a ray it enters a box: 0 from inside, and Infinity for never. */
function enterBox(box: readonly number[], origin: Triple, way: Triple): number {
  let enter = 0;
  let leave = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const low = (box[axis] as number) - (origin[axis] as number);
    const high = (box[axis + 3] as number) - (origin[axis] as number);
    const rate = way[axis] as number;
    if (rate === 0) {
      if (low > 0 || high < 0) return Infinity;
      continue;
    }
    const near = (rate > 0 ? low : high) / rate;
    const far = (rate > 0 ? high : low) / rate;
    if (near > enter) enter = near;
    if (far < leave) leave = far;
  }
  return enter <= leave ? enter : Infinity;
}

/** The same for a ball around 0. With `z` and `dz` 0 it is an endless upright cylinder. */
function enterRound(x: number, y: number, z: number, dx: number, dy: number, dz: number, radius: number): number {
  if (x * x + y * y + z * z <= radius * radius) return 0;
  const rate = dx * dx + dy * dy + dz * dz;
  const closest = -(x * dx + y * dy + z * dz) / rate;
  if (!(closest > 0)) return Infinity;
  const cx = x + dx * closest;
  const cy = y + dy * closest;
  const cz = z + dz * closest;
  const inside = radius * radius - (cx * cx + cy * cy + cz * cz);
  if (inside < 0) return Infinity;
  const half = Math.sqrt(inside / rate);
  return closest > half ? closest - half : 0;
}

function enterShape(positions: Float32Array, shapes: Float64Array, item: number, origin: Triple, way: Triple): number {
  const row = ROW * item;
  const x = origin[0] - ((positions[3 * item] as number) + (shapes[row + 1] as number));
  const y = origin[1] - ((positions[3 * item + 1] as number) + (shapes[row + 2] as number));
  const z = origin[2] - ((positions[3 * item + 2] as number) + (shapes[row + 3] as number));
  if (!Number.isFinite(x + y + z)) return Infinity;
  const wide = shapes[row + 4] as number;
  const deep = shapes[row + 5] as number;
  const tall = shapes[row + 6] as number;
  if (shapes[row] === BOX) return enterBox([-wide, -deep, -tall, wide, deep, tall], [x, y, z], way);
  const side = enterRound(x, y, 0, way[0], way[1], 0, wide);
  if (side === Infinity) return side;
  // Where it enters the endless cylinder says which part it can meet first.
  const level = z + way[2] * side;
  const spine = tall - wide;
  if (level >= -spine && level <= spine) return side;
  return enterRound(x, y, level > 0 ? z - spine : z + spine, way[0], way[1], way[2], wide);
}

/**
 * Finds the first shape that each ray meets within a range. A tie goes to the lower index. `hits` comes with the index
 * that each ray passes through, and leaves with the one that it hit, or -1.
 */
export function castRays(
  positions: Float32Array,
  shapes: Float64Array,
  origins: Float32Array,
  directions: Float32Array,
  range: number,
  hits: Int32Array,
  distances: Float64Array,
): void {
  const boxes = new Float64Array(2 * positions.length);
  for (let i = 0; i < positions.length; i++) {
    const axis = i % 3;
    const item = (i - axis) / 3;
    const centre = (positions[i] as number) + (shapes[ROW * item + 1 + axis] as number);
    const half = (shapes[ROW * item + 4 + axis] as number) + PAD;
    boxes[6 * item + axis] = centre - half;
    boxes[6 * item + axis + 3] = centre + half;
  }
  const { root, order } = buildTree(boxes, hits.length);
  const todo: Branch[] = [];
  for (let k = 0; k < hits.length; k++) {
    const origin = tripleAt(origins, 3 * k);
    const [dx, dy, dz] = tripleAt(directions, 3 * k);
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    const way: Triple = [dx / length, dy / length, dz / length];
    const isRay = length > 0 && Number.isFinite(origin[0] + origin[1] + origin[2] + length);
    let least = range;
    let best = -1;
    for (let branch = isRay ? root : undefined; branch; branch = todo.pop()) {
      const { low, high } = branch;
      const enter = enterBox(branch.box, origin, way);
      if (enter > least || enter === Infinity) continue;
      if (low && high) {
        if ((way[branch.axis] as number) > 0) todo.push(high, low);
        else todo.push(low, high);
        continue;
      }
      for (let i = branch.first; i < branch.end; i++) {
        const item = order[i] as number;
        const distance = item === hits[k] ? Infinity : enterShape(positions, shapes, item, origin, way);
        if (distance < least || (distance === least && distance < Infinity && (best < 0 || item < best))) {
          least = distance;
          best = item;
        }
      }
    }
    hits[k] = best;
    distances[k] = best < 0 ? 0 : least;
  }
}
