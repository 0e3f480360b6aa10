/** The shortest turn from one yaw to another, in radians. It is above 0 for a turn to the left. */
export function turnBetween(from: number, to: number): number {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}
