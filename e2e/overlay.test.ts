import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { openPage, openTab } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";

const browser = useBrowser();

async function reading(page: Page, label: string) {
  return Number.parseFloat(await page.locator(`dt:text-is("${label}") + dd`).innerText());
}

test("the latency slider changes the round trip, and leaves the keys to the game", async () => {
  const server = await startDev("arena", "--bots", "1", "--latency", "10", "--jitter", "3");
  const { page, errors } = await openTab(browser(), server.url);
  const slider = page.getByRole("slider", { name: "Latency" });
  await eventually(() => slider.inputValue()).toBe("10");
  await eventually(() => reading(page, "Round trip")).toBeLessThan(300);
  await eventually(() => reading(page, "Down / up")).toBeGreaterThan(0);

  await slider.hover();
  await page.mouse.down();
  await page.mouse.move(page.viewportSize()?.width ?? 0, 0, { steps: 3 });
  await page.mouse.up();
  await eventually(() => server.network()).toMatchObject({ latency: 300, jitter: 3 });
  await eventually(() => reading(page, "Round trip")).toBeGreaterThan(550);

  expect(await page.evaluate(() => document.activeElement?.tagName)).toBe("BODY");
  await page.keyboard.down("ArrowLeft");
  await eventually(() => page.evaluate(() => session.input.moveX)).toBe(-1);
  expect(await slider.inputValue()).toBe("300");
  expect(await page.evaluate(() => session.telemetry.projectilesPredicted)).toBe(0);
  expect(errors).toEqual([]);
});

test("the overlay covers none of the HUD, and folds away", async () => {
  const { page } = await openTab(browser(), (await startDev("arena", "--bots", "4")).url);
  await eventually(() => page.locator("tbody tr").count()).toBe(5);
  const covered = () =>
    page.evaluate(() => {
      const overlay = document.querySelector("sametick-overlay")?.getBoundingClientRect();
      if (!overlay?.width) throw new Error("the page has no overlay");
      return [...document.querySelectorAll(".hud .panel")].flatMap((panel) => {
        const { left, right, top, bottom } = panel.getBoundingClientRect();
        const apart = right <= overlay.left || left >= overlay.right || bottom <= overlay.top || top >= overlay.bottom;
        return apart ? [] : [panel.className];
      });
    });
  expect(await covered()).toEqual([]);
  await page.setViewportSize({ width: 420, height: 760 });
  expect(await covered()).toEqual([]);

  await page.getByText("Network").click();
  await page.getByRole("slider", { name: "Latency" }).waitFor({ state: "hidden" });
  await eventually(() => page.locator("summary").innerText()).toMatch(/\d+ ms/);
});

test("the overlay shows in a browser that forbids storage", async () => {
  const { page, errors } = await openTab(browser(), (await startDev("arena", "--bots", "0")).url);
  await page.addInitScript(() => {
    Object.defineProperty(globalThis, "sessionStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await page.reload();
  await eventually(() => reading(page, "Down / up")).toBeGreaterThan(0);
  expect(errors).toEqual([]);
});

test("a page of another origin cannot drive the simulated network", async () => {
  const server = await startDev("arena", "--bots", "0");
  const elsewhere = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  onTestFinished(() => void elsewhere.close());
  await once(elsewhere, "listening");

  // As plain text and without CORS, the browser sends it with no preflight.
  const route = `${server.url}/dev/network`;
  const postFrom = async (origin: string) => {
    const { page } = await openPage(browser(), origin);
    const answer = page.waitForResponse(
      (response) => response.url() === route && response.request().method() === "POST",
    );
    await page.evaluate((url) => void fetch(url, { method: "POST", mode: "no-cors", body: '{"latency":123}' }), route);
    return (await answer).status();
  };
  expect(await postFrom(`http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`)).toBe(403);
  expect(await server.network()).toMatchObject({ latency: 0 });
  expect(await postFrom(server.url)).toBe(200);
  expect(await server.network()).toMatchObject({ latency: 123 });
});
