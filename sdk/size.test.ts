import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { bundleInParts } from "./testing/bundle.ts";

const weigh = (files: string[]) => files.reduce((sum, code) => sum + gzipSync(code).length, 0);

test("the SDK is at most 25 kB, minified and gzipped, and fetches colliding presets, WebTransport, rollback and listing only on demand", () => {
  const { first, added } = bundleInParts('export * from "sametick";');
  console.info(`${weigh(first)} bytes gzipped at first`);
  expect(first.join()).toContain("sametick:session");
  const marks = {
    preset: "jumpImpulse",
    webtransport: "serverCertificateHashes",
    rollback: "$mismatch",
    listing: "findRoom: ",
  };
  for (const [part, mark] of Object.entries(marks)) {
    console.info(`${weigh(added(part))} more for ${part}`);
    expect(first.join()).not.toContain(mark);
    expect(added(part).filter((code) => code.includes(mark))).toHaveLength(1);
  }
  expect(weigh(first)).toBeLessThanOrEqual(25_000);
});
