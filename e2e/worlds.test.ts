import { expect, test } from "vitest";
import { openTab, type Tab } from "./testing/browser.ts";
import { start } from "./testing/program.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";

const browser = useBrowser();

const prediction = ({ page }: Tab) => page.evaluate(() => session.prediction);

/** Runs along x to a wall, and expects to stand there at a height, on its own screen and on another's. */
async function runTo(runner: Tab, other: Tab, x: number, z: number): Promise<void> {
  await runner.page.evaluate((moveX) => Object.assign(session.input, { moveX }), Math.sign(x));
  for (const viewer of [runner, other]) {
    await eventually(() => bodyOf(runner, viewer)).toMatchObject({ x: expect.closeTo(x, 0), z: expect.closeTo(z, 0) });
  }
  await runner.page.evaluate(() => Object.assign(session.input, { moveX: 0 }));
}

test("pages run up stairs and a ramp in the server's world or their own, and across a change of map", async () => {
  const command = "dev --addr 127.0.0.1:0 --bots 0 --latency 75 --loss 5 --json";
  const server = await start<{ url: string }>("./e2e/testing/stairs", command.split(" "));
  const { url } = server.lines[0];
  const ada = await openTab(browser(), url);
  const world = await ada.page.evaluate(() => JSON.stringify(session.world, ["boxes", "ramps"]));
  const bob = await openTab(browser(), url, { world });
  for (const tab of [ada, bob]) expect(await prediction(tab)).toMatchObject({ active: true });
  await Promise.all([runTo(ada, bob, 240, 64), runTo(bob, ada, -240, 96)]);
  for (const { page } of [ada, bob]) expect(await page.evaluate(() => session.telemetry.corrections)).toBe(0);

  // Ada is sent the new map. Bob keeps the old one, so the server alone moves him.
  await ada.page.evaluate(() => session.send("restart", { rise: 10 }));
  await eventually(() => prediction(bob)).toMatchObject({ active: false, reason: "world_mismatch" });
  await eventually(() => prediction(ada)).toMatchObject({ active: true, world: (await prediction(bob)).roomWorld });
  await Promise.all([runTo(ada, bob, 240, 40), runTo(bob, ada, 240, 40)]);
  expect([...ada.errors, ...bob.errors]).toEqual([]);
});
