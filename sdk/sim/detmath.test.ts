// Go's tests hold the stated bounds against exact arithmetic, and conformance/ holds this port to Go's bits.
// These hold it to what it stands in for: the engine's own Math.

import { expect, test } from "vitest";
import { detmath } from "./index.ts";

const NAMES = Object.keys(detmath);
const SPECIAL = [NaN, Infinity, -Infinity, 0, -0];
const EDGES = [...SPECIAL, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 5e-324, 1e300, -1e300, Number.MAX_VALUE];

/** The loosest bound that detmath states, and two for the engine's own error. */
const TOLERANCE_ULPS = 4n + 2n;

function agrees(got: number, want: number): boolean {
  if (SPECIAL.includes(want) || SPECIAL.includes(got)) return Object.is(got, want);
  const [a, b] = new BigInt64Array(new Float64Array([got, want]).buffer);
  return (a > b ? a - b : b - a) <= TOLERANCE_ULPS;
}

function disagreements(name: string, values: number[]): string[] {
  const calls = Math[name].length === 2 ? values.flatMap((a) => values.map((b) => [a, b])) : values.map((a) => [a]);
  return calls
    .filter((call) => !agrees(detmath[name](...call), Math[name](...call)))
    .map((call) => `${name}(${call}) = ${detmath[name](...call)}, not ${Math[name](...call)}`);
}

test("it has every function of Math that engines may compute differently", () => {
  const alike = "abs ceil clz32 f16round floor fround imul max min random round sign sqrt sumPrecise trunc".split(" ");
  const rest = Object.getOwnPropertyNames(Math).filter(
    (key) => typeof Math[key] === "function" && !alike.includes(key),
  );
  expect(NAMES.toSorted()).toEqual(rest.toSorted());
});

test.each(NAMES)("%s treats NaN, zeros, infinities and extremes as Math does", (name) => {
  expect(disagreements(name, EDGES)).toEqual([]);
});

test.each(NAMES)("%s is within a few ulps of Math", (name) => {
  const sizes = Array.from({ length: 150 }, (_, i) => 1.21 ** (i - 60));
  expect(disagreements(name, [...sizes, ...sizes.map((size) => -size)])).toEqual([]);
});

test("results that users expect to be exact are", () => {
  const { pow, log2, log10, cbrt, hypot } = detmath;
  expect([pow(2, 10), pow(10, 2), pow(10, -5), pow(-3, 5)]).toEqual([1024, 100, 1e-5, -243]);
  expect([log2(8), log10(1000), cbrt(27), cbrt(-64)]).toEqual([3, 3, 3, -4]);
  expect([hypot(3, 4), hypot(2, 3, 6), hypot(-7), hypot()]).toEqual([5, 7, 7, 0]);
});
