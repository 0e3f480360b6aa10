import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { bundleInParts } from "./testing/bundle.ts";

const weigh = (files: string[]) => files.reduce((sum, code) => sum + gzipSync(code).length, 0);

test("the SDK is at most 25 kB, minified and gzipped, and fetches the presets that collide only when it needs them", () => {
  const { first, later } = bundleInParts('export * from "sametick";');
  console.info(`${weigh(first)} bytes gzipped at first, and ${weigh(later)} for firstperson or vehicle`);
  expect(first.join()).toContain("sametick:session");
  expect(later).toEqual([expect.stringContaining("jumpImpulse")]);
  expect(weigh(first)).toBeLessThanOrEqual(25_000);
});
