import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { openPage } from "./testing/browser.ts";
import { start } from "./testing/program.ts";
import { COMMAND } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";

const browser = useBrowser();
const LOCAL = ["--addr", "127.0.0.1:0", "--json"];

async function recordBots(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "recordings-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const server = await start<{ url: string }>(COMMAND, ["serve", "arena", "--record", folder, ...LOCAL]);
  const flags = ["--players", "4", "--duration", "5s", "--json"];
  const bots = await start<{ event: string }>(COMMAND, ["load", server.lines[0].url, ...flags]);
  await eventually(() => bots.lines.at(-1)?.event).toBe("report");
  await server.stop();
  const files = await readdir(folder);
  expect(files).toHaveLength(1);
  return join(folder, files[0] ?? "");
}

/** What the page draws, once that has stood still for ten frames. */
function stillPicture(page: Page) {
  return page.evaluate(async () => {
    let picture = "";
    for (let same = 0; same < 10; ) {
      await new Promise(requestAnimationFrame);
      const bodies = globalThis.session?.entities().map(({ id, x, y }) => [id, x, y]);
      const next = JSON.stringify(bodies ?? []);
      same = next === picture && bodies?.length ? same + 1 : 0;
      picture = next;
    }
    return { picture, tick: session.viewTick, players: session.players.length, status: session.status };
  });
}

test("a recorded match plays in the game's page, pauses, and seeks both ways", async () => {
  const replay = await start<{ ok?: boolean; url?: string }>(COMMAND, [
    "replay",
    await recordBots(),
    "--watch",
    ...LOCAL,
  ]);
  expect(replay.lines[0].ok).toBe(true);
  await eventually(() => replay.lines.length).toBe(2);
  const { page, errors } = await openPage(browser(), replay.lines[1]?.url ?? "");
  const slider = page.getByRole("slider", { name: "Position" });
  const seek = async (tick: number) => {
    await Promise.all([page.waitForEvent("load"), slider.fill(String(tick))]);
    await page.waitForFunction((least) => globalThis.session?.viewTick > least, tick - 12);
    const still = await stillPicture(page);
    expect(still.tick).toBeLessThanOrEqual(tick);
    expect(await page.getByRole("timer").innerText()).toContain(`tick ${tick}`);
    return still;
  };

  await page.waitForFunction(() => globalThis.session?.viewTick > 20);
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  const paused = await stillPicture(page);
  // Longer than the silence after which a session starts to reconnect.
  await page.waitForTimeout(1700);
  expect(await stillPicture(page)).toEqual({ ...paused, status: "connected" });

  const late = await seek(130);
  await page.screenshot({ path: process.env.REPLAY_SCREENSHOT });
  const early = await seek(60);
  expect([early.players, late.players]).toEqual([4, 4]);
  expect(early.picture).not.toBe(late.picture);
  expect(await page.locator("tbody tr").count()).toBe(4);

  await page.getByRole("button", { name: "Play", exact: true }).click();
  // A page that loses its connection comes back by itself.
  await Promise.all([
    page.waitForEvent("load"),
    page.evaluate(() => {
      WebSocket.prototype.send = function () {
        this.close();
      };
    }),
  ]);
  await page.waitForFunction(() => globalThis.session?.viewTick > 130);
  await eventually(() => slider.inputValue()).toBe(await slider.getAttribute("max"));
  expect(await page.evaluate(() => session.status)).toBe("connected");
  expect(await page.locator(".gauge").count()).toBe(0);
  // The browser logs the refusal of that resume.
  expect(errors).toEqual([expect.stringContaining("400")]);
});
