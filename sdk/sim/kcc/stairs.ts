// A low step passes under the capsule, which then meets the next one's edge as it would a wall.

import type { Hit } from "../physics/types.ts";
import { type Character, holds, length, rayDown, rise, TINY } from "./capsule.ts";

/** The step below a stair's edge. Such an edge has walkable ground on top, and more within a ledge's height below. */
export function tread(c: Character, edge: Hit): number | undefined {
  const { normal: n, point: p } = edge;
  const { radius, ledge, level } = c.capsule;
  const sideways = length(n.x, n.z);
  if (!holds(c, edge.type) || n.y <= TINY || sideways < TINY) return undefined;
  // A narrower tread is only a lip on a wall.
  const depth = radius / 4;
  const outX = (n.x / sideways) * depth;
  const outZ = (n.z / sideways) * depth;
  const top = rayDown(c, { x: p.x - outX / 32, y: p.y + depth, z: p.z - outZ / 32 }, 2 * depth);
  if (top?.body !== edge.body || top.normal.y < level) return undefined;
  const below = rayDown(c, { x: p.x + outX, y: p.y, z: p.z + outZ }, ledge);
  return below && below.body !== edge.body && below.normal.y >= level ? below.point.y : undefined;
}

/** Lifts a body that walks into a stair's edge onto the tread below it, from which the edge can be walked up. */
export function climbStair(c: Character, edge: Hit): boolean {
  if (!c.grounded || c.vy > 0) return false;
  const y = tread(c, edge);
  return y !== undefined && y > c.y && rise(c, y - c.y, 0);
}
