/** Times are milliseconds on a monotonic clock, unless a name or a comment says otherwise. */
export const SECOND = 1000;

/** Moves a value toward a target by at most a step. */
export function slide(value: number, target: number, step: number): number {
  return value + Math.min(Math.max(target - value, -step), step);
}
