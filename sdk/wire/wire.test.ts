import { expect, test } from "vitest";
import { below, junk, seeded } from "../testing/random.ts";
import { expand, Reader } from "./reader.ts";
import { Writer } from "./writer.ts";

/** The bits of a writer, in the order in which they were written. */
function bitsOf(write: (w: Writer) => void): string {
  const w = new Writer();
  write(w);
  w.bool(true);
  const bits = [...w.bytes()].map((byte) => [...byte.toString(2).padStart(8, "0")].reverse().join(""));
  return bits.join("").replace(/10*$/, "");
}

test("numbers have the bits that the protocol gives them", () => {
  expect([0, 1, 2, 5].map((n) => bitsOf((w) => w.uint(n)))).toEqual(["1", "010", "011", "00101"]);
  expect(bitsOf((w) => w.long(5))).toBe("01000001");
  expect([0, -1, 1, 2].map((n) => bitsOf((w) => w.delta(n, 0)))).toEqual(["000", "010", "001", "1000100000"]);
  expect(bitsOf((w) => w.delta(0x8000_0000, 0))).toBe("1".repeat(36));
  expect(bitsOf((w) => w.text("A"))).toBe("01010000010");
});

test("numbers of every size up to 2^51 come back exactly", () => {
  const random = seeded(1);
  for (let size = 0; size < 51; size++) {
    for (const n of [2 ** size - 1, 2 ** size, 2 ** size + below(random, 2 ** size)]) {
      const [word, base] = [n % 2 ** 32, below(random, 2 ** 32)];
      const w = new Writer();
      w.uint(n);
      w.long(n);
      w.low(n, 16);
      w.delta(word, base);
      const r = new Reader(w.bytes());
      expect([r.uint(), r.long(), expand(r.low(16), 16, n + 30_000), (base + r.delta()) >>> 0]).toEqual([
        n,
        n,
        n,
        word,
      ]);
      expect(r.done()).toBe(true);
    }
  }
});

test("junk reads as whole numbers until it fails, and as nothing from then on", () => {
  const random = seeded(2);
  for (let round = 0; round < 2000; round++) {
    const r = new Reader(junk(random, below(random, 30)).map((byte) => (round % 2 ? byte : byte & (byte >> 4) & 1)));
    const reads = [() => r.uint(), () => r.long(), () => r.delta(), () => r.text(8).length];
    while (r.ok) if (!Number.isSafeInteger(reads[below(random, reads.length)]())) expect.fail(`round ${round}`);
    expect([...reads.map((read) => read()), r.done()]).toEqual([0, 0, 0, 0, false]);
  }
});
