import { expect, test } from "vitest";
import { below, junk, mutate, seeded } from "../testing/random.ts";
import { applyPatch } from "./splice.ts";

const OLD = "abcdefghij0klmnopqrst";
const bytes = (text: string) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

// As Go's differ writes them.
const EXAMPLES = [
  ["", ""],
  ["abc", "\x03abc\x00"],
  [OLD, "\x00\x15\x00"],
  ["abcdefghij1klmnopqrst", "\x00\x0a\x00\x011\x0a\x00"],
  ["abcdefghij123klmnopqrst", "\x00\x0a\x00\x03123\x0a\x03"],
  ["cdefghij0klmnopqrst", "\x00\x13\x04"],
  [`${OLD}!`, "\x00\x15\x00\x01!\x00"],
];

test.each(EXAMPLES)("a patch gives %j, right up to its limit", (next, patch) => {
  expect(applyPatch(bytes(OLD), bytes(patch), next.length)).toEqual(bytes(next));
});

test.each([
  ["new bytes cut short", "\x05ab"],
  ["no count of copies", "\x01a"],
  ["no distance", "\x00\x01"],
  ["a copy from before the old", "\x00\x01\x01"],
  ["a copy from past the old", "\x00\x08\x06"],
  ["one byte too many", "\x00\x0a\x00\x00\x0a\x13"],
  ["a count past 64 bits", `${"\xff".repeat(10)}\x01`],
])("a patch with %s is refused", (_, patch) => {
  expect(() => applyPatch(bytes("0123456789"), bytes(patch), 19)).toThrow(RangeError);
});

test("a mangled patch is refused, or gives bytes of its own within the limit", () => {
  const [rounds, limit, random] = [5000, 22, seeded(7)];
  let refused = 0;
  for (let round = 0; round < rounds; round++) {
    const old = junk(random, 18 + below(random, 8));
    const patch = mutate(random, bytes(EXAMPLES[1 + below(random, EXAMPLES.length - 1)][1]));
    let next: Uint8Array;
    try {
      next = applyPatch(old, patch, limit);
    } catch (error) {
      expect(String(error), `round ${round}`).toBe("RangeError: a bad patch");
      refused++;
      continue;
    }
    const known = next.every((byte) => old.includes(byte) || patch.includes(byte));
    const own = next.buffer !== old.buffer && next.buffer !== patch.buffer;
    expect([known, own, next.length <= limit], `round ${round}`).toEqual([true, true, true]);
  }
  expect(refused).toBeGreaterThan(rounds / 2);
  expect(refused).toBeLessThan(rounds * 0.95);
});
