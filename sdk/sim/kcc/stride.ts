import { host } from "../host.ts";

/** The shortest move that is noted. A step asks this first, to spare QuickJS a call. */
export const LEAST_STRIDE = 100;

/** Tells `sametick validate` of a move that is too long for its world, by the rule of Go's internal/stride. */
export function checkStride(field: string, move: number, span: number, impulse: number): void {
  const size = Math.abs(move);
  if (size >= LEAST_STRIDE && (size * 100 > span || size > 20 * impulse)) host?.stride?.(field, move, new Error());
}
