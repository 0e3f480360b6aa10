import { expect, test } from "vitest";
import { openPage, openTab, seated } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";

const browser = useBrowser();

test("under rollback, a racer jumps on a rival and runs off, and both pages agree", async () => {
  const server = await startDev("platformer", "--bots", "0", "--latency", "30");
  const ada = await openTab(browser(), server.url, { name: "Ada" });
  const bo = await openTab(browser(), server.url, { name: "Bo", room: ada.roomCode });
  await ada.page.waitForFunction(() => session.confirmed.shared.phase === "race" && session.entities().length === 2);

  // The end of the world stops both on one spot.
  for (const { page } of [ada, bo]) await page.keyboard.down("a");
  for (const racer of [ada, bo]) await eventually(async () => (await bodyOf(racer, ada)).x).toBe(-1200);
  const reports = [ada, bo].map(({ page }) =>
    page.locator(".feed > *", { hasText: /Ada\s*stomped on\s*Bo/ }).waitFor(),
  );
  await ada.page.keyboard.down("Space");
  await Promise.all(reports);

  await ada.page.keyboard.up("a");
  await ada.page.keyboard.down("d");
  await eventually(async () => (await bodyOf(ada, bo)).x).toBeGreaterThan(0);
  expect(await bo.page.evaluate(() => session.telemetry.rollbacks)).toBeGreaterThan(0);
  for (const { page, errors } of [ada, bo]) {
    expect([await page.evaluate(() => session.telemetry.mismatches), errors]).toEqual([0, []]);
  }
});

test("the same page plays with no server", async () => {
  const server = await startDev("platformer", "--bots", "0");
  const alone = await seated(await openPage(browser(), `${server.url}/?offline`));
  await server.stop();
  await alone.page.keyboard.down("d");
  await eventually(async () => (await bodyOf(alone, alone)).x).toBeGreaterThan(0);
  expect(await alone.page.getByRole("row", { name: "Player 1" }).count()).toBe(1);
});
