// New bytes in terms of old ones: the reading half of Go's internal/splice, which describes the format.

import { readVarint } from "../wire/bytes.ts";

/** Returns the new bytes. Throws a `RangeError` if the patch does not fit the old, or gives more than `limit`. */
export function applyPatch(old: Uint8Array, patch: Uint8Array, limit: number): Uint8Array {
  const runs: Uint8Array[] = [];
  let size = 0;
  let at = 0;
  const varint = (): number => {
    const [value, next] = readVarint(patch, at) ?? fail();
    at = next;
    return value;
  };
  /** Returns where the run ends in its source. */
  const take = (source: Uint8Array, from: number, length: number): number => {
    size += length;
    if (from < 0 || from + length > source.length || size > limit) fail();
    runs.push(source.subarray(from, from + length));
    return from + length;
  };
  for (let expected = 0; at < patch.length; ) {
    const fresh = varint();
    at = take(patch, at, fresh);
    expected += fresh;
    const length = varint();
    if (length === 0) continue;
    const zigzag = varint();
    expected = take(old, expected + (zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2), length);
  }
  const next = new Uint8Array(size);
  let filled = 0;
  for (const run of runs) {
    next.set(run, filled);
    filled += run.length;
  }
  return next;
}

function fail(): never {
  throw new RangeError("a bad patch");
}
