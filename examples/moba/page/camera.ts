import type { Point } from "../../kit/stage.ts";
import { HALF_LENGTH, within } from "./step.ts";

/** Square world units on screen: 44 by 25 in a wide window. */
export const VIEW_AREA = 1100;
/** How far the view reaches past the field's ends. */
const MARGIN = 3;
/** The share of a hero's way across the lane that the camera follows. */
const SWAY = 0.5;

/** Where the camera rests, for a view that is so many world units wide. */
export function cameraFor(hero: Point, viewWidth: number): Point {
  return { x: within(hero.x, Math.max(0, HALF_LENGTH + MARGIN - viewWidth / 2)), y: hero.y * SWAY };
}
