import { BOTTOM, gapTo, type Hull, normalOf, type Solid } from "./solid.ts";
import { dot, plus, type Vec3 } from "./vec.ts";

/** The share of the skin by which a hull may be in a face and still count as in front of it. */
export const SLOP_SHARE = 0.0009765625;
/** The share of the skin by which a move may close on a face and count as along it. */
export const PARALLEL_SHARE = 9.5367431640625e-7;

/** The first solid that a hull has met so far. */
export interface Meeting {
  solid: Solid | undefined;
  face: number;
  /** When the hull crosses that face, and the one before it, in moves. Below 0, it began within the skin. */
  enter: number;
  earlier: number;
}

/**
 * Finds where a hull that makes `reach` moves comes within `skin` of a solid, and keeps that if it is the first.
 *
 * A solid counts only if the move would take the hull within half the skin of it. So a hull that slides along a
 * surface, at the skin give or take rounding, never meets the edges of the solids that make it up.
 */
export function meet(
  first: Meeting,
  solid: Solid,
  hull: Hull,
  feet: Vec3,
  move: Vec3,
  reach: number,
  skin: number,
): void {
  let enter = -Infinity;
  let earlier = -Infinity;
  let leave = Infinity;
  let entered = -1;
  // The top comes first: most candidates are floors, and it rules them out.
  for (let face = solid.faces - 1; face >= 0; face--) {
    const gap = gapTo(solid, face, hull, feet);
    const rate = dot(normalOf(solid, face), move);
    if (gap < -skin * SLOP_SHARE) {
      if (rate > 0) leave = Math.min(leave, -gap / rate);
      continue;
    }
    if (rate >= -skin * PARALLEL_SHARE || gap + rate * reach >= skin / 2) return;
    const at = (skin - gap) / rate;
    earlier = Math.max(earlier, Math.min(at, enter));
    if (at > enter) {
      enter = at;
      entered = face;
    }
  }
  if (entered < 0 || enter >= leave) return;
  // A hull that is clear of the top as it reaches a side will come down on the top.
  const top = solid.faces - 1;
  if (entered < BOTTOM && gapTo(solid, top, hull, plus(feet, move, Math.max(0, enter))) > 0) entered = top;
  offer(first, solid, entered, enter, earlier);
}

/** Keeps the first solid. Of two met at once, a face wins over an edge: at a seam, the edge is not really there. */
export function offer(first: Meeting, solid: Solid, face: number, enter: number, earlier: number): void {
  if (!first.solid || (enter - first.enter || earlier - first.earlier || solid.index - first.solid.index) < 0) {
    first.solid = solid;
    first.face = face;
    first.enter = enter;
    first.earlier = earlier;
  }
}
