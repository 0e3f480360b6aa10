// Playwright drives only its own build of Firefox, so the stock one is driven by Puppeteer, over WebDriver BiDi.

import { type Browser, launch, type Page } from "puppeteer-core";
import { onTestFinished } from "vitest";
import { findProgram, keepSession, WINDOW } from "./browser.ts";
import { PATIENCE_MS } from "./view.ts";

/** It lasts until the end of the test. */
export async function launchFirefox(): Promise<Browser> {
  const executablePath = findProgram("firefox-esr", "FIREFOX");
  // Offline, the browser still reaches loopback, and its own services reach nothing.
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: WINDOW, args: ["--offline"] });
  onTestFinished(() => browser.close());
  return browser;
}

/** Opens an address in a window of its own, as `openPage` does in Chromium. */
export async function openFirefoxPage(browser: Browser, url: string): Promise<{ page: Page; errors: string[] }> {
  const page = await (await browser.createBrowserContext()).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.evaluateOnNewDocument(keepSession);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}
