import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { bundle } from "./testing/bundle.ts";

test("the SDK is at most 25 kB, minified and gzipped", () => {
  const code = bundle('export * from "sametick";', "esm");
  const size = gzipSync(code).length;
  console.info(`${code.length} bytes minified, ${size} gzipped`);
  expect(code).toContain("sametick:session");
  expect(size).toBeLessThanOrEqual(25_000);
});
