import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { openPage, openTab, seated } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";

const browser = useBrowser();

/** Has the page's porter hop on the nearest crate, and drive it to the bay. */
async function steerHome(page: Page): Promise<void> {
  await page.setViewportSize({ width: 240, height: 150 });
  // It has been drawn by now. Drawing on in software would leave a busy machine no time to keep up with the server.
  await page.evaluate(() => void Object.assign(WebGL2RenderingContext.prototype, { drawElements() {}, clear() {} }));

  // The keys are worked in each frame, since a busy machine would be too late from outside the page.
  await page.evaluate(() => {
    const key = (code: string, down: boolean) =>
      dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code, repeat: true }));
    requestAnimationFrame(function steer() {
      requestAnimationFrame(steer);
      const me = session.me() as ReturnType<typeof session.me> & { riding: number };
      if (!me) return;
      const apart = (to: typeof bay) => Math.hypot(to.x - me.x, to.y - me.y, to.z - me.z);
      const bay = { x: me.flags === 1 ? -15.5 : 15.5, y: 0, z: 0 };
      const crates = session.entities().filter(({ kind }) => kind === "crate");
      const target = me.riding ? bay : crates.sort((a, b) => apart(a) - apart(b))[0];
      key("KeyD", target.x > me.x + 0.3);
      key("KeyA", target.x < me.x - 0.3);
      key("KeyW", target.y > me.y + 0.3);
      key("KeyS", target.y < me.y - 0.3);
      key("Space", true);
    });
  });
}

test("a porter hops on a crate and rides it home, under rollback and in step with the server", async () => {
  const server = await startDev("crates", "--bots", "1", "--latency", "30");
  const ada = await openTab(browser(), server.url, { name: "Ada" });
  const { page } = ada;
  await steerHome(page);
  await page
    .locator(".feed > *", { hasText: /Ada\s*rode one in/ })
    .first()
    .waitFor({ state: "attached" });
  await eventually(() => page.locator(".scores .own td").last().textContent()).toMatch(/^([2-9]|\d\d)$/);

  const { rollbacks, mismatches } = await page.evaluate(() => session.telemetry);
  expect({ rolledBack: rollbacks > 0, mismatches, errors: ada.errors }).toEqual({
    rolledBack: true,
    mismatches: 0,
    errors: [],
  });
});

test("the same page plays with no server", async () => {
  const server = await startDev("crates", "--bots", "0");
  const { page, errors } = await seated(await openPage(browser(), `${server.url}/?offline`));
  expect(errors).toEqual([]);
  await server.stop();
  await steerHome(page);
  await eventually(() => page.evaluate(() => session.shared.score)).not.toEqual([0, 0]);
});
