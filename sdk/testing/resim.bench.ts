// What a rollback costs in Chromium: npx vitest bench --run --project sdk resim

import { bench } from "vitest";
import { launchBrowser } from "../../e2e/testing/browser.ts";
import { bundle } from "./bundle.ts";
import { tracesOf } from "./traces.ts";

async function print(): Promise<void> {
  const { code } = tracesOf("sdk/testing/swarm.ts", 0, 0);
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.evaluate(
      bundle('import { measure } from "./sdk/testing/resim.ts"; globalThis.measure = measure;', "iife"),
    );
    for (const [drones, ticks] of [
      [100, 8],
      [300, 6],
    ]) {
      const { rollback, confirm } = await page.evaluate(`measure(${JSON.stringify(code)}, ${drones}, ${ticks})`);
      console.info(
        `${drones} drones: copy and ${ticks} ticks ${rollback.toFixed(2)} ms; a tick and its hash ${confirm.toFixed(2)} ms`,
      );
    }
  } finally {
    await browser.close();
  }
}

bench("a rollback in Chromium", print, { iterations: 1, time: 0, warmupIterations: 0, warmupTime: 0, throws: true });
