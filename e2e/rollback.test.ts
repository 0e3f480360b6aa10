import { expect, test } from "vitest";
import { openTab, WINDOW } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";

const browser = useBrowser();

test("bolts plays under rollback with its own rules and page", async () => {
  const server = await startDev("bolts", "--sync", "rollback", "--bots", "0", "--latency", "50");
  const ada = await openTab(browser(), server.url, { name: "Ada" });
  const bob = await openTab(browser(), server.url, { name: "Bob", room: ada.roomCode });
  await eventually(async () => (await ada.view()).players.map(({ name }) => name)).toEqual(["Ada", "Bob"]);

  // Ada walks up to Bob, as she sees him.
  const CLOSE = 4;
  const offset = async () => {
    const [from, to] = await Promise.all([bodyOf(ada, ada), bodyOf(bob, ada)]);
    return { x: to.x - from.x, y: to.y - from.y };
  };
  await eventually(async () => {
    const { x, y } = await offset();
    const keys = { d: x > CLOSE, a: x < -CLOSE, w: y > CLOSE, s: y < -CLOSE };
    for (const [key, down] of Object.entries(keys)) await ada.page.keyboard[down ? "down" : "up"](key);
    return Object.values(keys);
  }).not.toContain(true);

  const heard = await bob.page.evaluateHandle(() => {
    const hits: unknown[] = [];
    session.on("hit", (hit) => hits.push(hit), { at: "confirmed" });
    return hits;
  });
  await ada.page.mouse.down();
  await eventually(async () => {
    const REACH = 150;
    const { x, y } = await offset();
    const scale = REACH / Math.hypot(x, y);
    await ada.page.mouse.move(WINDOW.width / 2 + x * scale, WINDOW.height / 2 - y * scale);
    return heard.jsonValue();
  }).toContainEqual(expect.objectContaining({ by: ada.id, target: bob.id }));
  await ada.page.mouse.up();

  for (const { page, errors } of [ada, bob]) {
    const { rollbacks, snapshots, mismatches } = await page.evaluate(() => session.telemetry);
    expect({ rolledBack: rollbacks > 0, mismatches, errors }).toEqual({ rolledBack: true, mismatches: 0, errors: [] });
    expect(snapshots).toBeGreaterThan(0);
  }
});
