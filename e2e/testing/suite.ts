import type { Browser } from "playwright-core";
import { beforeAll } from "vitest";
import { launchBrowser } from "./browser.ts";
import { build } from "./program.ts";
import { COMMAND } from "./server.ts";
import { WITNESS } from "./witness.ts";

/** Call it at the top of a test file. It builds the programs, and gives the file's tests one browser. */
export function useBrowser(): () => Browser {
  let browser: Browser;
  beforeAll(async () => {
    await build(COMMAND);
    await build(WITNESS);
    browser = await launchBrowser();
    return () => browser.close();
  });
  return () => browser;
}
