import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { openPage, openTab, type Tab } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";

const browser = useBrowser();

const NAME = "<b>Ada</b>";
const ROUND = { drones: "12", seconds: "3" };

/** In a small window, since it is drawn in software. */
async function openSmall(url: string, query: Record<string, string>): Promise<Tab> {
  const tab = await openTab(browser(), url, query);
  await tab.page.setViewportSize({ width: 560, height: 300 });
  return tab;
}

const rows = (page: Page, screen: string) =>
  page.locator(`[data-screen=${screen}] .seat:visible > *`).allTextContents();

/** Plays from wherever the room is to the results of a whole round, and returns the rows that they show. */
async function playRound({ page }: Tab): Promise<string[]> {
  await page.evaluate(() => {
    globalThis.seen = new Set();
    session.on("scene:particles", ({ name }) => seen.add(name));
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function () {
      seen.add("a sound");
      start.call(this);
    };
  });
  await page.keyboard.down("Space");
  await page.getByRole("button", { name: "Play again" }).click();
  await page.locator("[data-screen=scores]").waitFor();
  await page.locator("[data-screen=results]").waitFor();
  await page.keyboard.up("Space");
  expect(await page.evaluate(() => [...seen])).toEqual(expect.arrayContaining(["beam", "burst", "pulse", "a sound"]));
  return rows(page, "results");
}

test.each(["rollback", "authority"])(
  "two play a round under %s, and a spectator sees the same results",
  async (sync) => {
    const server = await startDev("drones", "--sync", sync, "--bots", "0", "--latency", "40");
    const ada = await openSmall(server.url, { name: NAME, ...ROUND });
    const bob = await openSmall(server.url, { name: "Bob", room: ada.roomCode });
    await bob.page.keyboard.down("d");
    await eventually(async () => (await bodyOf(bob, ada)).x).toBeGreaterThan(4);
    await bob.page.keyboard.up("d");

    const results = await playRound(ada);
    expect(results).toEqual([NAME, expect.stringMatching(/^[1-9]/), "Bob", expect.stringMatching(/^[1-9]/)]);
    await eventually(() => rows(bob.page, "results")).toEqual(results);
    await bob.page.evaluate(() => session.leave());
    await eventually(async () => (await ada.view()).entities.find(({ id }) => id === "player#2")?.y).toBe(-14);
    await bob.page.close();

    const watcher = await openPage(browser(), `${server.url}/?room=${ada.roomCode}&spectate`);
    // On a slow machine these are the next round's.
    await eventually(async () => {
      const [seen, shown] = await Promise.all([rows(watcher.page, "results"), rows(ada.page, "results")]);
      return seen[0] === NAME && `${seen}` === `${shown}`;
    }).toBe(true);
    await watcher.page.getByRole("button", { name: "Play again", disabled: true }).waitFor();
    expect(await ada.page.evaluate(() => session.telemetry.rollbacks > 0)).toBe(sync === "rollback");
    expect([...ada.errors, ...bob.errors, ...watcher.errors]).toEqual([]);
    expect(server.log()).not.toMatch(/mismatch|fault/);
  },
);

test("the same page plays a round with the server gone, and offers its score to beat", async () => {
  const server = await startDev("drones", "--bots", "0");
  const refused = await openPage(browser(), `${server.url}/?offline&drones=many`);
  await refused.page.getByText('"drones" must be a whole number').waitFor();
  await refused.page.close();

  const ada = await openSmall(server.url, { offline: "", name: NAME, ...ROUND });
  expect(ada.errors).toEqual([]);
  await server.stop();
  const [name, score] = await playRound(ada);
  expect([name, await ada.page.locator(".winner").textContent()]).toEqual([NAME, `You scored ${score}`]);
  expect(Number(score)).toBeGreaterThan(0);
  const offered = ada.page.getByText(`Beat your last score of ${score}`).waitFor();
  await ada.page.getByRole("button", { name: "Play again" }).click();
  await offered;
});
