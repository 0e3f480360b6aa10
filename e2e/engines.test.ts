import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectSameBits } from "../conformance/testing/engine.ts";
import { bundle } from "../sdk/testing/bundle.ts";
import { launchBrowser } from "./testing/browser.ts";
import { launchFirefox, openFirefoxPage } from "./testing/firefox.ts";

test("Chromium gives the simulation's vectors", async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await expectSameBits((script) => page.evaluate<string>(`new Promise((print) => { ${script} })`));
});

test.runIf(process.env.SAMETICK_PHYSICS_FULL)(
  "in Chromium, 200 bodies tumble for 10,000 steps as in Go",
  async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const source = `import { checkPhysicsRun } from "./conformance/testing/physics.ts";
      import runs from "./conformance/physics-full.json";
      print(runs.map(checkPhysicsRun).length);`;
    expect(await page.evaluate(`new Promise((print) => { ${bundle(source, "iife")} })`)).toBe(1);
  },
  600_000,
);

test("Firefox gives the simulation's vectors", async () => {
  const { page } = await openFirefoxPage(await launchFirefox(), "about:blank");
  await expectSameBits(async (script) => String(await page.evaluate(`new Promise((print) => { ${script} })`)));
});

test("JavaScriptCore gives the simulation's vectors", async () => {
  const folder = mkdtempSync(join(tmpdir(), "sametick-jsc-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await expectSameBits((script) => {
    // The shell lacks these two. The wire's module makes one of each as it loads, and no vector uses them.
    writeFileSync(join(folder, "check.js"), `class TextEncoder {} class TextDecoder {} ${script}`);
    return execFileSync("jsc", ["check.js"], { cwd: folder, encoding: "utf8" });
  });
});
