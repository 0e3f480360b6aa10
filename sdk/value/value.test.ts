import { expect, test } from "vitest";
import { mutate, seeded } from "../testing/random.ts";
import { encode } from "./encode.ts";
import { parse } from "./parse.ts";

const LIMIT = 4096;
const DEPTH = 32;

const VECTORS: [unknown, string][] = [
  [null, "00"],
  [[false, true], "08020102"],
  [300, "03ac02"],
  [-1, "0400"],
  [-0, "0500000080"],
  [0.5, "050000003f"],
  [0.1, "069a9999999999b93f"],
  ["é", "0702c3a9"],
  [[{ a: 1 }, { a: 2 }], "0802" + "0901" + "0261" + "0301" + "0901" + "01" + "0302"],
  [new Map([[1, "a"]]), "0a010301070161"],
  [Uint8Array.of(7), "0b0107"],
];

function nested(depth: number): unknown {
  return depth === 0 ? 0 : [nested(depth - 1)];
}

test.each(VECTORS)("%j is the bytes %s, and back", (value, hex) => {
  expect(Buffer.from(encode(value, LIMIT)).toString("hex")).toBe(hex);
  expect(parse(Buffer.from(hex, "hex"), DEPTH)).toEqual(value);
});

test("sets and typed arrays travel as arrays, and undefined as in JSON", () => {
  const data = { set: new Set([1]), floats: Float32Array.of(0.5), holes: [undefined], gone: undefined };
  expect(parse(encode(data, LIMIT), DEPTH)).toStrictEqual({ set: [1], floats: [0.5], holes: [null] });
});

test("what is not plain data is refused, and its field named", () => {
  const cycle: Record<string, unknown> = {};
  cycle.next = cycle;
  expect(() => encode({ list: [0, { call() {} }] }, LIMIT)).toThrow("field list[1].call is a function");
  expect(() => encode({ when: new Date(0) }, LIMIT)).toThrow("field when is a Date");
  expect(() => encode(1n, LIMIT)).toThrow("the value is a bigint");
  expect(() => encode(cycle, LIMIT)).toThrow(/^field (next\.){7}next… is nested too deep/);
  expect(() => encode(new Array(2 ** 31), LIMIT)).toThrow("past its limit");
});

test("an integer past 64 bits is refused", () => {
  const varint = (last: number) => [...Array(9).fill(0xff), last];
  expect(parse(Uint8Array.of(3, ...varint(1)), DEPTH)).toBe(2 ** 64);
  expect(() => parse(Uint8Array.of(3, ...varint(2)), DEPTH)).toThrow("a bad number");
  expect(() => parse(Uint8Array.of(4, ...varint(1)), DEPTH)).toThrow("a bad number");
});

test("values nest 32 deep and no deeper", () => {
  const deepest = encode(nested(DEPTH), LIMIT);
  expect(parse(deepest, DEPTH)).toEqual(nested(DEPTH));
  expect(() => encode(nested(DEPTH + 1), LIMIT)).toThrow("nested too deep");
  expect(() => parse(Uint8Array.of(8, 1, ...deepest), DEPTH)).toThrow("nested too deep");
});

test("numbered keys stand for at most 64 bytes for each byte of the value", () => {
  // With n objects the value has 4n + 1,003 bytes, and its numbered keys stand for 1,000 (n - 1).
  const objects = (n: number) => Array(n).fill({ ["é".repeat(500)]: null });
  const most = encode(objects(87), LIMIT);
  expect(most).toHaveLength(4 * 87 + 1003);
  expect(parse(most, DEPTH)).toEqual(objects(87));
  expect(() => encode(objects(88), LIMIT)).toThrow("repeats keys that are too long");
  expect(() => parse(Uint8Array.of(8, 88, ...most.subarray(2), 9, 1, 1, 0), DEPTH)).toThrow("repeats keys");
});

test("mangled bytes are refused in words, or are a value that encodes again", () => {
  const random = seeded(3);
  const sample = encode(
    VECTORS.map(([value]) => value),
    LIMIT,
  );
  let accepted = 0;
  for (let round = 0; round < 5000; round++) {
    try {
      const value = parse(mutate(random, sample), DEPTH);
      expect(parse(encode(value, LIMIT), DEPTH)).toEqual(value);
      accepted++;
    } catch (error) {
      if (!/^RangeError: (the value (has|is|uses) |.* must be finite)/.test(String(error))) throw error;
    }
  }
  expect(accepted).toBeGreaterThan(200);
});
