import { createHash } from "node:crypto";

/** A seeded source of numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  let block = createHash("sha512").update(String(seed)).digest();
  let at = 0;
  return () => {
    if (at === block.length) [block, at] = [createHash("sha512").update(block).digest(), 0];
    at += 4;
    return block.readUInt32LE(at - 4) / 2 ** 32;
  };
}

export function below(random: () => number, limit: number): number {
  return Math.floor(random() * limit);
}

export function junk(random: () => number, length: number): Uint8Array {
  return Uint8Array.from({ length }, () => below(random, 256));
}

/** Returns a sample with a few bits flipped, cut off, or ended with junk; or junk alone. */
export function mutate(random: () => number, sample: Uint8Array): Uint8Array {
  const head = sample.slice(0, below(random, sample.length));
  switch (below(random, 5)) {
    case 0:
      return head;
    case 1:
      return Uint8Array.of(...head, ...junk(random, below(random, 40)));
    case 2:
      return junk(random, below(random, 60));
  }
  const flipped = Uint8Array.from(sample);
  for (let n = 1 + below(random, 3); n > 0; n--) flipped[below(random, flipped.length)] ^= 1 << below(random, 8);
  return flipped;
}
