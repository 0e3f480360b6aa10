import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { onTestFinished } from "vitest";
import type { Session } from "../../sdk/index.ts";
import { PATIENCE_MS, type Viewer } from "./view.ts";

declare global {
  /** In a page that `openPage` made: the session that the page connected. */
  var session: Session;
}

/** Small, since it is drawn in software. */
export const WINDOW = { width: 800, height: 500 };

/** Looks on PATH for a program, or for the one that a variable of the environment names in its place. */
export function findProgram(usual: string, variable: string): string {
  const name = process.env[variable] || usual;
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, name));
  const path = candidates.find(existsSync);
  if (!path) throw new Error(`${name} was not found; put ${usual} on PATH, or name it in ${variable}`);
  return path;
}

/** Runs in a page, before its own scripts. */
export function keepSession(): void {
  addEventListener("sametick:session", (event) => {
    globalThis.session = (event as CustomEvent<Session>).detail;
  });
}

export function launchBrowser(...flags: string[]): Promise<Browser> {
  const executablePath = findProgram("chromium", "CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}

export interface Visit {
  page: Page;
  /** Uncaught errors, and all that the console has shown as an error. */
  errors: string[];
}

/** Opens an address in a browser profile of its own, until the end of the test. */
export async function openPage(browser: Browser, url: string, deviceScaleFactor = 1): Promise<Visit> {
  const context = await browser.newContext({ viewport: WINDOW, deviceScaleFactor });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(keepSession);
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}

export interface Tab extends Visit, Viewer {
  roomCode: string;
}

/** Waits until a page has a seat and draws its own body. */
export async function seated({ page, errors }: Visit): Promise<Tab> {
  await page.waitForFunction(() => globalThis.session?.me());
  const ids = await page.evaluate(() => ({ id: session.id, roomCode: session.room.code }));
  const view = () =>
    page.evaluate(() => ({ id: session.id, players: [...session.players], entities: [...session.entities()] }));
  return { page, errors, view, ...ids };
}

/** Opens a game's page with a query such as `{ name, room }`, and waits for its seat. */
export async function openTab(browser: Browser, url: string, query: Record<string, string> = {}): Promise<Tab> {
  return seated(await openPage(browser, `${url}/?${new URLSearchParams(query)}`));
}
