import { expect, test } from "vitest";
import { encode } from "../sdk/value/encode.ts";
import { parse } from "../sdk/value/parse.ts";
import { MESSAGE_DEPTH } from "../sdk/value/value.ts";
import { fromBits, fromHex } from "./testing/bits.ts";
import { readVectors } from "./testing/vectors.ts";

interface Case {
  json?: unknown;
  number?: string;
  bytes?: string;
  map?: [number, number][];
  encoded: string;
}

const LIMIT = 4096;

function dataOf({ json, number, bytes, map }: Case): unknown {
  if (number) return fromBits(number);
  if (bytes) return fromHex(bytes);
  return map ? new Map(map) : json;
}

test("encoding gives the vectors, but for numbers that no command may hold", () => {
  for (const each of readVectors<Case>("value.json")) {
    const data = dataOf(each);
    if (typeof data === "number" && !Number.isFinite(data)) expect(() => encode(data, LIMIT)).toThrow("must be finite");
    else expect(Buffer.from(encode(data, LIMIT)).toString("hex")).toBe(each.encoded);
  }
});

test("parsing gives the vectors' data back", () => {
  for (const each of readVectors<Case>("value.json")) {
    expect(parse(fromHex(each.encoded), MESSAGE_DEPTH), each.encoded).toStrictEqual(dataOf(each));
  }
});

test.each(readVectors<{ encoded: string; problem: string }>("value-refused.json"))("$problem is refused", (each) => {
  expect(() => parse(fromHex(each.encoded), MESSAGE_DEPTH)).toThrow(RangeError);
});
