// What a rollback costs in Chromium: npx vitest bench --run --project sdk resim

import { bench } from "vitest";
import { launchBrowser } from "../../e2e/testing/browser.ts";
import { bundle } from "./bundle.ts";
import { tracesOf } from "./traces.ts";

const GAMES = { module: "sdk/testing/swarm.ts", scene: "script/testdata/swarm.ts" };
const MEASURE = bundle('import { measure } from "./sdk/testing/resim.ts"; globalThis.measure = measure;', "iife");

async function print(): Promise<void> {
  const browser = await launchBrowser();
  try {
    for (const [name, file] of Object.entries(GAMES)) {
      const { code } = tracesOf(file, 0, 0);
      for (const [drones, ticks] of [
        [100, 8],
        [300, 6],
      ]) {
        const page = await browser.newPage();
        await page.evaluate(MEASURE);
        const sized = JSON.stringify(code.replace("COUNT = 100", `COUNT = ${drones}`));
        const { rollback, confirm, entities } = await page.evaluate(`measure(${sized}, ${ticks})`);
        const figures = `a copy and ${ticks} ticks ${rollback.toFixed(2)} ms; a tick and its hash ${confirm.toFixed(2)} ms`;
        console.info(`a ${name} of ${entities} entities: ${figures}`);
      }
    }
  } finally {
    await browser.close();
  }
}

bench("a rollback in Chromium", print, { iterations: 1, time: 0, warmupIterations: 0, warmupTime: 0, throws: true });
