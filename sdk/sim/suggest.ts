/** Ends an error about an unknown name: with the nearest known one if it could be a slip, and otherwise with them all. */
export function hint(name: string, known: readonly string[]): string {
  let best = "";
  let least = (name.length >> 1) + 1;
  for (const candidate of known) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best ? `did you mean "${best}"?` : `choose from ${known.join(", ")}`;
}

/** Counts the single-character edits that turn a into b. */
function distance(a: string, b: string): number {
  let row = Array.from(b, (_, j) => j + 1);
  for (let i = 0; i < a.length; i++) {
    let diagonal = i;
    let left = i + 1;
    row = row.map((above, j) => {
      left = Math.min(diagonal + (a[i] === b[j] ? 0 : 1), above + 1, left + 1);
      diagonal = above;
      return left;
    });
  }
  return row.at(-1) ?? a.length;
}
