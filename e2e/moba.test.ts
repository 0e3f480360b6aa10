import { expect, test } from "vitest";
import { cameraFor, VIEW_AREA } from "../examples/moba/page/camera.ts";
import { BLUE, type Board, distance, isFoe, SHOOT_RANGE, type Unit } from "../examples/moba/page/rules.ts";
import { openPage, openTab, type Tab, WINDOW } from "./testing/browser.ts";
import { startEndpoint } from "./testing/endpoint.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";

const browser = useBrowser();

/** Pixels in a world unit. */
const SCALE = Math.sqrt((WINDOW.width * WINDOW.height) / VIEW_AREA);
/** Beyond the ponds, and out of the minions' reach. */
const FLANK = 11.5;

const board = (tab: Tab) => tab.page.evaluate(() => session.shared as Board);

/** One glance of a player who dashes along the field's edge to the far tower, and shoots at it. */
async function raid(tab: Tab) {
  const { keyboard, mouse } = tab.page;
  const units = (await tab.view()).entities as Unit[];
  const me = units.find(({ id }) => id === tab.id);
  const tower = units.find((unit) => unit.kind === "tower" && isFoe(me, unit));
  if (!tower) return;
  const near = Math.abs(tower.x - me.x) < 4;
  const keys = {
    d: !near && tower.x > me.x,
    a: !near && tower.x < me.x,
    w: !near && me.y < FLANK,
    s: near && distance(me, tower) > SHOOT_RANGE,
    Space: !near,
  };
  for (const [key, down] of Object.entries(keys)) await keyboard[down ? "down" : "up"](key);
  const camera = cameraFor(me, WINDOW.width / SCALE);
  if (near) {
    await mouse.move(WINDOW.width / 2 + (tower.x - camera.x) * SCALE, WINDOW.height / 2 - (tower.y - camera.y) * SCALE);
  }
}

test("a page plays against bots to the end, the result reaches the backend once, and a rematch starts", async () => {
  const endpoint = await startEndpoint<{ winner: number; players: { name: string; team: number }[] }>(2);
  const server = await startDev(
    ...["moba", "--bots", "3", "--latency", "30", "--options", JSON.stringify({ towerHp: 12, countdown: 3 })],
    ...["--report-url", endpoint.url, "--report-secret", endpoint.secret],
  );
  const ada = await openTab(browser(), server.url, { name: "Ada" });
  const { page } = ada;
  const team = (await bodyOf(ada, ada)).flags;
  const own = await page.evaluateHandle(() => {
    const seen = { shots: 0, dashed: false };
    session.on<{ attackerId: string }>("Shot", ({ attackerId }) => attackerId === session.id && seen.shots++);
    requestAnimationFrame(function look() {
      seen.dashed ||= (session.me() as Unit).dashWait > 0;
      requestAnimationFrame(look);
    });
    return seen;
  });
  await eventually(() => board(ada)).toMatchObject({ phase: "playing" });
  expect(await page.evaluate(() => session.prediction.active)).toBe(true);

  // A potion takes 40 of her gold, which wages alone would only add to.
  await page.getByRole("button", { name: "Potion" }).click();
  await page.getByText(/^[1-4]\d gold$/).waitFor();

  await page.mouse.move(WINDOW.width / 2, WINDOW.height / 2);
  await page.mouse.down();
  await page.keyboard.press("e");
  await eventually(async () => {
    await raid(ada);
    return board(ada);
  }).toMatchObject({ phase: "over", ending: "tower" });
  await page.mouse.up();
  const { shots, dashed } = await own.jsonValue();
  const bolts = await page.evaluate(() => session.telemetry.projectilesPredicted);
  expect({ shot: shots > 0, dashed, bolts }).toEqual({ shot: true, dashed: true, bolts: 1 });

  // The bots may have been quicker than she was. The loser is whoever has no tower left.
  const towers = async () => (await ada.view()).entities.filter(({ kind }) => kind === "tower");
  await eventually(async () => (await towers()).filter(({ hp }) => hp > 0)).toHaveLength(1);
  const winner = (await towers()).find(({ hp }) => hp > 0).flags;
  await page.getByRole("heading", { name: winner === BLUE ? "Blue wins" : "Red wins" }).waitFor();
  await page.getByText(winner === team ? "Victory!" : "Defeat.").waitFor();

  await eventually(() => endpoint.deliveries.length).toBe(3);
  const [{ report }] = endpoint.deliveries;
  const room = await page.evaluate(() => session.room.id);
  expect(report).toMatchObject({ game: "moba", room, name: "result", data: { winner, ending: "tower" } });
  expect(report.data.players.map(({ name }) => name).sort()).toEqual(["Ada", "Bot 1", "Bot 2", "Bot 3"]);
  expect(report.data.players).toContainEqual(expect.objectContaining({ name: "Ada", team }));

  // A spectator comes late, and stays through the restart.
  const watcher = await openPage(browser(), `${server.url}/?spectate&room=${ada.roomCode}`);
  await watcher.page.getByRole("heading", { name: winner === BLUE ? "Blue wins" : "Red wins" }).waitFor();
  const watched = () => watcher.page.evaluate(() => [session.private, ...session.entities().map(({ kind }) => kind)]);

  await page.getByRole("button", { name: "Rematch" }).click();
  await page.getByText(`You are ${team === BLUE ? "Blue" : "Red"}.`).waitFor();
  await page.getByText("50 gold").waitFor();
  await eventually(async () => (await towers()).map(({ hp }) => hp)).toEqual([12, 12]);
  // The enemy's heroes are back in the fog, so the page has only their tower.
  const foes = async () => (await ada.view()).entities.filter(({ flags }) => flags !== team).map(({ kind }) => kind);
  await Promise.all([eventually(foes).toEqual(["tower"]), eventually(watched).toEqual([{}, "tower", "tower"])]);
  expect(await board(ada)).toMatchObject({ winner: 0, score: { blue: 0, red: 0 } });
  expect([...ada.errors, ...watcher.errors]).toEqual([]);
  await watcher.page.close();

  // A server that stops delivers what it still holds, so a fourth try would show. The rematch has a result of its own.
  await eventually(() => board(ada)).toMatchObject({ phase: "playing" });
  await server.stop();
  expect(endpoint.deliveries).toEqual([
    ...[503, 503, 204].map((status) => ({ id: report.id, signed: true, status, report })),
    expect.objectContaining({ signed: true, status: 204 }),
  ]);
  const last = endpoint.deliveries[3];
  expect(last.id).not.toBe(report.id);
  expect(last.report.data).toMatchObject({ ending: "abandoned" });
});
