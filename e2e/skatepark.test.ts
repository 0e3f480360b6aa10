import { expect, onTestFinished, test } from "vitest";
import figure from "../examples/skatepark/figure.json";
import park from "../examples/skatepark/park.json";
import { connectRelay, listLobbies, newState, type Relay, type State } from "../sdk/relay/index.ts";
import { openPage } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";

const browser = useBrowser();
const GAME = { game: "skatepark", map: park.map, physics: figure.physics, layout: { bodies: 12, anchors: 1 } };
const MARKUP = "<img src=x onerror=alert(1)>";

declare global {
  var relay: Relay;
}

test("a page lists the lobbies, joins one by its code, sees a Go peer move, and is seen to move itself", async () => {
  const { url } = await startDev("skatepark", "--bots", "1");
  const game = { ...GAME, urls: [url] };
  await eventually(async () => (await listLobbies(game)).lobbies.length).toBe(1);
  const stranger = await connectRelay({ ...game, map: "roof", create: { name: MARKUP } });
  onTestFinished(() => stranger.leave());
  const { page, errors } = await openPage(browser(), `${url}/?name=Ada`, 0.25); // it is drawn in software
  await page.evaluate(() =>
    addEventListener("sametick:relay", (event) => Object.assign(globalThis, { relay: (event as CustomEvent).detail })),
  );

  const rows = page.locator(".lobbies tr");
  const cells = (row: number) => rows.nth(row).getByRole("cell").allTextContents();
  await eventually(() => cells(1)).toEqual([MARKUP, "roof", expect.any(String), "1/10", "Another map"]);
  const [name, map, code, players] = await cells(0);
  expect([name, map, players]).toEqual(["Bots", park.map, "1/10"]);
  await page.getByLabel("Lobby code").fill(stranger.lobby.code);
  await page.keyboard.press("Enter");
  await eventually(() => page.getByRole("alert").textContent()).toContain("roof");
  await page.getByLabel("Lobby code").fill(code);
  await page.keyboard.press("Enter");

  await page.locator(".scores tr:not(.away)", { hasText: "Bot 1" }).waitFor();
  const board = (state: State) => (relay.sample(relay.players[0].id, state) ? state.bodies[0].position : undefined);
  const bot = () => page.evaluate(board, newState(GAME.layout));
  const travelled = async (where: () => Promise<{ x: number; z: number } | undefined>) => {
    let first: { x: number; z: number } | undefined;
    await eventually(async () => {
      const now = await where();
      first ??= now;
      return now && first ? Math.hypot(now.x - first.x, now.z - first.z) : 0;
    }).toBeGreaterThan(3);
  };
  await travelled(bot);
  await eventually(() => page.locator(".figures").textContent()).toMatch(/Players2Up \/ down.* \/ [1-9].*baselines0/);

  const watcher = await connectRelay({ ...game, code, name: MARKUP, outfit: "../x" });
  onTestFinished(() => watcher.leave());
  await page.locator(".scores").getByText(MARKUP).waitFor();
  const [id, seen] = [await page.evaluate(() => relay.id), newState(GAME.layout)];
  await page.keyboard.down("w");
  await travelled(async () => (watcher.sample(id, seen) ? { ...seen.root.position } : undefined));
  expect(await page.locator("img").count()).toBe(0);

  await page.getByRole("button", { name: "Leave" }).click();
  await eventually(() => watcher.players.map((player) => player.name)).toEqual(["Bot 1", MARKUP]);
  await rows.first().getByRole("button", { name: "Join" }).click();
  await eventually(() => page.getByText(/^[\d.]+ \/ [\d.]+ kB\/s$/).count()).toBe(2); // its own, and the overlay's

  // A page that goes away says goodbye, and its address brings it back.
  const story: string[] = [];
  await eventually(() => watcher.players.length).toBe(3);
  watcher.on("$left", ({ player, reason }) => story.push(`${player.name} ${reason}`));
  watcher.on("$joined", ({ player }) => story.push(player.name));
  await page.reload();
  await eventually(() => story.sort()).toEqual(["Ada", "Ada left"]);
  // The browser logs the refusal of the other map.
  expect(errors).toEqual([expect.stringContaining("409")]);
});
