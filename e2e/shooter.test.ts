import { expect, test } from "vitest";
import type { Shooter } from "../examples/shooter/rules.ts";
import { openTab, type Tab } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";

declare global {
  var shots: Shooter["events"]["shot"][];
}

const browser = useBrowser();

/** Nothing stands between the two bases along this y, nor within 48 of it. */
const LANE = 400;

async function enter(url: string, query: Record<string, string>): Promise<Tab> {
  const tab = await openTab(browser(), url, query);
  await tab.page.mouse.click(400, 100);
  await tab.page.waitForFunction(() => document.pointerLockElement);
  await tab.page.setViewportSize({ width: 200, height: 120 }); // it is drawn in software
  return tab;
}

/** From now on, the player walks to and fro between two values of y, by the keys. */
function pace({ page }: Tab, low: number, high: number): Promise<void> {
  return page.evaluate(
    ([low, high]) => {
      let north = true;
      requestAnimationFrame(function step() {
        const { x, y } = session.me() ?? { x: 0, y: 0 };
        north = y < low || (north && y < high);
        const [left, right] = x < 0 ? ["KeyA", "KeyD"] : ["KeyD", "KeyA"];
        dispatchEvent(new KeyboardEvent(north ? "keydown" : "keyup", { code: left }));
        dispatchEvent(new KeyboardEvent(!north && low < high ? "keydown" : "keyup", { code: right }));
        requestAnimationFrame(step);
      });
    },
    [low, high],
  );
}

test("a rifle hits a running enemy at a round trip of 150 ms, and not through a wall", async () => {
  const server = await startDev("shooter", "--bots", "0", "--latency", "75");
  const ada = await enter(server.url, { name: "Ada" });
  const bob = await enter(server.url, { name: "Bob", room: ada.roomCode });
  await eventually(() => bodyOf(bob, ada)).toBeDefined();
  const { page } = ada;
  const yaw = () => page.evaluate(() => session.input.yaw);
  const before = await yaw();
  await page.mouse.move(60, 2, { steps: 4 });
  await eventually(yaw).not.toBe(before);

  // Ada keeps her sight on Bob's chest, wherever she draws him. She aims at once, since the next frame may fire.
  await page.evaluate((id) => {
    globalThis.shots = [];
    session.on<Shooter["events"]["shot"]>("shot", (shot) => shots.push(shot));
    function aim() {
      const [me, him] = [session.me(), session.entities().find((entity) => entity.id === id)];
      if (me && him) session.input.yaw = Math.atan2(him.y - me.y, him.x - me.x);
      session.input.pitch = -0.01;
      requestAnimationFrame(aim);
    }
    aim();
  }, bob.id);
  const heard = () => page.evaluate(() => shots);

  // Both start behind their shields, and the back of hers is at x = -992.
  await page.mouse.down();
  await eventually(async () => (await heard()).length).toBeGreaterThanOrEqual(3);
  await page.mouse.up();
  for (const shot of await heard()) expect(shot).toMatchObject({ x: -992, hurt: [] });
  expect((await bodyOf(bob, bob)).hp).toBe(100);

  await Promise.all([pace(ada, LANE - 40, LANE - 40), pace(bob, LANE - 150, LANE + 150)]);
  await eventually(async () => Math.min((await bodyOf(ada, ada)).y, (await bodyOf(bob, ada)).y)).toBeGreaterThan(
    LANE - 40,
  );

  // She fires only in mid-run. By the time that a shot arrives, he is more than his own width further on.
  await page.evaluate(
    ([id, lane]) => {
      requestAnimationFrame(function fire() {
        const him = session.entities().find((entity) => entity.id === id);
        const running = him && Math.abs(him.vy) > 240 && Math.abs(him.y - Number(lane)) < 70;
        document.querySelector("canvas")?.dispatchEvent(new MouseEvent(running ? "mousedown" : "mouseup"));
        requestAnimationFrame(fire);
      });
    },
    [bob.id, LANE],
  );
  await eventually(async () => (await heard()).find(({ hurt }) => hurt.length > 0)).toMatchObject({
    by: ada.id,
    hurt: [bob.id],
  });
  await eventually(async () => (await bodyOf(bob, bob)).hp).toBeLessThan(100);
  expect(await page.evaluate(() => session.telemetry.roundTripMs)).toBeGreaterThanOrEqual(150);
  expect([...ada.errors, ...bob.errors]).toEqual([]);
});
