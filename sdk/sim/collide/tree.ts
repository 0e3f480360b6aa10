import type { Bounds, Solid } from "./solid.ts";
import { length, type Vec3, vec } from "./vec.ts";

/** A bounding-volume tree. */
export type Tree = Solid | (Bounds & { left: Tree; right: Tree });

/** This share of a coordinate is far more than arithmetic on it is off by. */
export const ROUNDING_SHARE = 1e-9;

/**
 * Halves the range of whichever of the solids' six coordinates varies most. Unlike a split by centres, that soon parts
 * a floor from the crates on it, and so keeps the crates' nodes small.
 */
export function buildTree(solids: Solid[]): Tree | undefined {
  if (solids.length < 2) return solids[0];
  const corners: number[] = [];
  let widest = 0;
  let spread = 0;
  let middle = -Infinity;
  for (let k = 0; k < 6; k++) {
    let least = Infinity;
    let most = -Infinity;
    for (const { row } of solids) {
      least = Math.min(least, row[k] as number);
      most = Math.max(most, row[k] as number);
    }
    corners.push(k < 3 ? least : most);
    if (most - least > spread) [widest, spread, middle] = [k, most - least, (least + most) / 2];
  }
  const sides: [Solid[], Solid[]] = [[], []];
  solids.forEach((solid, i) => {
    sides[(spread ? (solid.row[widest] as number) < middle : i & 1) ? 0 : 1].push(solid);
  });
  const [minX = 0, minY = 0, minZ = 0, maxX = 0, maxY = 0, maxZ = 0] = corners;
  const [left, right] = sides.map(buildTree) as [Tree, Tree];
  return { min: vec(minX, minY, minZ), max: vec(maxX, maxY, maxZ), left, right };
}

/** Visits the solids whose bounds, and whose ancestors' bounds, pass a test. */
export function search(tree: Tree | undefined, test: (bounds: Bounds) => boolean, visit: (solid: Solid) => void): void {
  if (!tree || !test(tree)) return;
  if ("left" in tree) {
    search(tree.left, test, visit);
    search(tree.right, test, visit);
  } else visit(tree);
}

/** Says whether bounds come within `margin`, on each axis, of a path. */
export function nearPath({ min, max }: Bounds, origin: Vec3, dir: Vec3, reach: number, margin: number): boolean {
  const room = margin + (margin + length(origin)) * ROUNDING_SHARE;
  let enter = 0;
  let leave = reach;
  const narrow = (low: number, high: number, rate: number): void => {
    if (rate) {
      enter = Math.max(enter, (rate < 0 ? high + room : low - room) / rate);
      leave = Math.min(leave, (rate < 0 ? low - room : high + room) / rate);
    } else if (low > room || high < -room) leave = -1;
  };
  narrow(min.x - origin.x, max.x - origin.x, dir.x);
  narrow(min.y - origin.y, max.y - origin.y, dir.y);
  narrow(min.z - origin.z, max.z - origin.z, dir.z);
  return enter <= leave * (1 + ROUNDING_SHARE);
}
