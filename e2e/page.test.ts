import { expect, test } from "vitest";
import { openPage, openTab, seated } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually, type Viewer } from "./testing/view.ts";
import { startWitness } from "./testing/witness.ts";

const browser = useBrowser();
const startArena = () => startDev("arena", "--bots", "0");

test("a reload keeps the seat, and the others see the player away and back", async () => {
  const server = await startArena();
  const ada = await openTab(browser(), server.url, { name: "Ada" });
  const bob = await openTab(browser(), server.url, { name: "Bob", room: ada.roomCode });
  const witness = await startWitness(server.url, ada.roomCode, "Gopher");
  const before = await bodyOf(ada, ada);
  const away = async (viewer: Viewer) => (await viewer.view()).players.map((player) => player.away);
  const markedAway = () => bob.page.locator("tr.away .name").allTextContents();

  // The new page gets its scripts only once the others have missed her.
  let release = () => {};
  const missed = new Promise<void>((resolve) => {
    release = resolve;
  });
  await ada.page.route("**/*.js", (route) => missed.then(() => route.continue()));
  await ada.page.reload({ waitUntil: "commit" });
  for (const viewer of [bob, witness]) await eventually(() => away(viewer)).toEqual([true, false, false]);
  await eventually(markedAway).toEqual(["Ada"]);
  release();

  const back = await seated(ada);
  expect(back.id).toBe(ada.id);
  expect(await bodyOf(back, back)).toMatchObject({ x: before.x, y: before.y, epoch: 1 });
  for (const viewer of [bob, witness]) await eventually(() => away(viewer)).toEqual([false, false, false]);
  await eventually(markedAway).toEqual([]);

  await back.page.keyboard.down(before.y > 0 ? "ArrowDown" : "ArrowUp");
  const inward = async () => (before.y - (await bodyOf(back, witness)).y) * Math.sign(before.y);
  await eventually(inward).toBeGreaterThan(1);
  expect([...ada.errors, ...bob.errors]).toEqual([]);
});

test("a name with markup and control characters stays text", async () => {
  const name = '<img src=x onerror="hacked=1">\u001b[2J\nFORGED\u202e&amp;';
  const server = await startArena();
  const eve = await openTab(browser(), server.url, { name });
  const bob = await openTab(browser(), server.url, { name: "Bob", room: eve.roomCode });

  for (const { page, errors } of [eve, bob]) {
    await eventually(() => page.locator("tbody .name").allTextContents()).toEqual([name, "Bob"]);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.evaluate(() => "hacked" in globalThis)).toBe(false);
    const heights = await page.locator("tbody tr").evaluateAll((rows) => rows.map((row) => row.clientHeight));
    expect(Math.max(...heights)).toBeLessThan(1.5 * Math.min(...heights));
    expect(errors).toEqual([]);
  }
  await server.stop();
  for (const raw of ["\u001b", "\nFORGED"]) expect(server.log()).not.toContain(raw);
});

test("a key does not stick when the window loses the focus", async () => {
  const { page } = await openTab(browser(), (await startArena()).url);
  const moveX = () => page.evaluate(() => session.input.moveX);
  await page.keyboard.down("d");
  await eventually(moveX).toBe(1);
  // A headless window always has the focus.
  await page.evaluate(() => dispatchEvent(new FocusEvent("blur")));
  await eventually(moveX).toBe(0);
});

test("the canvas has one pixel for each of the screen's, at any size", async () => {
  const { page } = await seated(await openPage(browser(), (await startArena()).url, 1.5));
  const size = () => page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => [canvas.width, canvas.height]);
  await eventually(size).toEqual([1200, 750]);
  await page.setViewportSize({ width: 400, height: 600 });
  await eventually(size).toEqual([600, 900]);
});

test("a room that does not exist is explained, and another is one click away", async () => {
  const visit = await openPage(browser(), `${(await startArena()).url}/?name=Ada&room=NOSUCH`);
  await eventually(() => visit.page.locator(".banner").innerText()).toMatch(/^Could not join\s+.*room/);
  await visit.page.getByRole("button", { name: "Join any room" }).click();
  const ada = await seated(visit);
  expect((await ada.view()).players).toMatchObject([{ name: "Ada" }]);
  expect(await ada.page.getByRole("link").textContent()).toBe(ada.roomCode);
});

test("the banner tells of a lost connection, of its return, and of the server's end", async () => {
  const server = await startArena();
  const { page } = await openTab(browser(), server.url);
  const banner = page.locator(".banner");
  await banner.waitFor({ state: "hidden" });

  await server.network({ loss: 100 });
  await banner.getByText("Reconnecting").waitFor();
  await server.network({ loss: 0 });
  await banner.waitFor({ state: "hidden" });

  await server.stop();
  await banner.getByRole("button", { name: "Play again" }).waitFor();
  const message = await page.evaluate(() => session.error?.message);
  expect(message).toBeTruthy();
  expect(await banner.textContent()).toContain(message);
});
