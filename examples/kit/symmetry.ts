/** Rows of boxes or ramps, each with its twin half a turn about the origin: a map that is fair to both teams. */
export function withOpposites(rows: number[][]): number[][] {
  return rows.flatMap((row) => {
    const [minX = 0, minY = 0, minZ = 0, maxX = 0, maxY = 0, maxZ = 0, axis, lo = 0, hi = 0] = row;
    const box = [-maxX, -maxY, minZ, -minX, -minY, maxZ];
    return [row, axis === undefined ? box : [...box, axis, hi, lo]];
  });
}
