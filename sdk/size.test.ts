import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { bundleInParts } from "./testing/bundle.ts";

const weigh = (files: string[]) => files.reduce((sum, code) => sum + gzipSync(code).length, 0);

test("the SDK is at most 25 kB, minified and gzipped, and fetches colliding presets and WebTransport only on demand", () => {
  const { first, later } = bundleInParts('export * from "sametick";');
  console.info(`${weigh(first)} bytes gzipped at first, and ${later.map((code) => weigh([code]))} on demand`);
  expect(first.join()).toContain("sametick:session");
  for (const part of ["jumpImpulse", "serverCertificateHashes"]) {
    expect(first.join()).not.toContain(part);
    expect(later.filter((code) => code.includes(part))).toHaveLength(1);
  }
  expect(weigh(first)).toBeLessThanOrEqual(25_000);
});
