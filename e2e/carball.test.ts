import { expect, test } from "vitest";
import { openTab } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";

const browser = useBrowser();

test("a car waits out the countdown, drives the ball into the goal, and lines up again", async () => {
  const server = await startDev("carball", "--bots", "0", "--latency", "30");
  const ada = await openTab(browser(), server.url, { name: "Ada" });
  const { page } = ada;
  await page.setViewportSize({ width: 400, height: 250 }); // it is drawn in software
  const scores = () => page.locator(".tally b").allTextContents();
  await eventually(scores).toEqual(["0", "0"]);

  // The first slot is in line with the ball and the goal.
  const reported = page.locator(".feed > *", { hasText: /Ada\s*scored/ }).waitFor();
  await page.keyboard.down("w");
  await reported;
  await eventually(scores).toEqual(["1", "0"]);
  await eventually(() => page.getByRole("row", { name: "Ada" }).getByRole("cell").allTextContents()).toEqual([
    "Ada",
    "1",
  ]);

  // The key is still down, a second or more into the next countdown.
  const frozen = await page.waitForFunction(() => {
    const counting = /^[12]$/.test(document.querySelector(".call")?.textContent ?? "");
    return counting && { car: session.me()?.x, ball: session.entities().find(({ kind }) => kind === "ball")?.x };
  });
  expect(await frozen.jsonValue()).toEqual({ car: -1800, ball: 0 });
  await eventually(async () => (await bodyOf(ada, ada)).x).toBeGreaterThan(-1700);
  expect(ada.errors).toEqual([]);
});
