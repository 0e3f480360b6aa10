import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { junk, seeded } from "../testing/random.ts";
import { sha256 } from "./sha256.ts";

test("the digest is Node's, at each length around the first blocks, and for a long text", () => {
  const bytes = junk(seeded(1), 70_000);
  for (const length of [...Array(200).keys(), bytes.length]) {
    const part = bytes.subarray(0, length);
    expect(sha256(part), `${length} bytes`).toBe(createHash("sha256").update(part).digest("hex"));
  }
});
