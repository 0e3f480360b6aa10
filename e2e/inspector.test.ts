// The inspector in Chromium, on the admin address of the real serve.

import { expect, onTestFinished, test } from "vitest";
import { connect } from "../sdk/index.ts";
import { connectRelay } from "../sdk/relay/index.ts";
import { openPage } from "./testing/browser.ts";
import { start } from "./testing/program.ts";
import { COMMAND } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { PATIENCE_MS } from "./testing/view.ts";

const TOKEN = "a-token-for-the-tests";
const MARKUP = "<img src=x onerror=alert(1)>";
const browser = useBrowser();
const soon = <T>(read: () => T) => expect.poll(read, { timeout: PATIENCE_MS });

test("the inspector shows rooms, lobbies, players, plots and entities, and kicks", async () => {
  const addresses = ["--addr", "127.0.0.1:0", "--admin-addr", "127.0.0.1:0", "--admin-token", TOKEN];
  const server = await start<{ url: string; adminUrl: string }>(COMMAND, [
    ...["serve", "arena", "--lobbies", "skate", "--json"],
    ...addresses,
  ]);
  const { url, adminUrl } = server.lines[0];
  const pest = await connect({ urls: [url], name: MARKUP });
  onTestFinished(() => pest.leave());
  await start(COMMAND, ["load", url, "--players", "5", "--duration", "5m", "--json"]);
  const game = { urls: [url], game: "skate", layout: { bodies: 1, anchors: 0 } };
  const skater = await connectRelay({ ...game, name: "Zoë", create: { name: MARKUP } });
  onTestFinished(() => skater.leave());
  const endings: (string | undefined)[] = [];
  skater.on("$status", ({ code }) => endings.push(code));

  const { page, errors } = await openPage(browser(), adminUrl.replace("//", `//operator:${TOKEN}@`));
  await page.setViewportSize({ width: 1280, height: 860 });
  const rows = (table: string) => page.locator(`#${table} tbody tr`);
  const text = (id: string) => () => page.locator(`#${id}`).innerText();
  const kick = async (name: string, button: string) => {
    await rows("members").filter({ hasText: name }).getByRole("button").click();
    if (name === MARKUP) await page.getByLabel("Message").fill("Choose another name");
    await page.getByRole("dialog").getByRole("button", { name: button }).click();
  };
  await soon(text("rooms")).toMatch(/arena\s+authority\s+6 of[\s\S]*skate\s+relay\s+1 of 10/);
  expect(await text("state")()).toBe("ready");

  await page.getByRole("button", { name: pest.room.code }).click();
  await soon(text("members")).toContain(MARKUP);
  await soon(() => rows("entities").count()).toBeGreaterThanOrEqual(6);
  for (const plot of ["traffic", "ticks", "room-traffic", "room-ticks"]) {
    await soon(text(plot)).toMatch(/(out|took|mean) [0.]*[1-9]/);
  }
  if (process.env.INSPECTOR_SCREENSHOT) {
    await page.waitForTimeout(20_000); // for the plots to fill
    await page.screenshot({ path: process.env.INSPECTOR_SCREENSHOT, fullPage: true });
  }

  await kick("Load 1", "Cancel");
  await kick(MARKUP, "Kick");
  await soon(() => pest.error).toMatchObject({ code: "revoked", message: "Choose another name" });
  await soon(() => rows("members").count()).toBe(5);
  expect(await text("members")()).toContain("Load 1");

  await page.getByLabel("Find").fill("zoë");
  await soon(() => rows("rooms").count()).toBe(1);
  await rows("rooms").click();
  await soon(text("title")).toContain(MARKUP);
  expect([await page.locator("img").count(), errors]).toEqual([0, []]);
  await kick("Zoë", "Kick");
  await soon(() => endings).toContain("revoked");
  await soon(text("notice")).toBe("It has closed.");

  await server.stop();
  await soon(text("state")).toBe("unreachable");
  const log = server.log().trim().split("\n");
  expect(log.map((line) => JSON.parse(line).msg).filter((msg) => msg === "player kicked")).toHaveLength(2);
  expect(server.log()).not.toContain(TOKEN);
});
