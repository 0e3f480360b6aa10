import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Frame, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { listRooms } from "../sdk/index.ts";
import { connectRelay, listLobbies, newState } from "../sdk/relay/index.ts";
import { openPage, openTab } from "./testing/browser.ts";
import { build, start } from "./testing/program.ts";
import { COMMAND, startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";
import { startHost } from "./testing/webhost.ts";

const browser = useBrowser();

const sametick = async (...args: string[]) => promisify(execFile)(await build(COMMAND), args);

/** Makes a project as the tutorial says to. */
async function followTutorial(): Promise<string> {
  const parent = await mkdtemp(join(tmpdir(), "sametick é "));
  onTestFinished(() => rm(parent, { recursive: true }));
  await sametick("new", join(parent, "coins"));
  const tutorial = await readFile(new URL("../docs/tutorial.md", import.meta.url), "utf8");
  for (const [, name, code] of tutorial.matchAll(/^```\w+ file=(\S+)\n(.*?)^```/gms)) {
    await mkdir(dirname(join(parent, name)), { recursive: true });
    await writeFile(join(parent, name), code);
  }
  return join(parent, "coins");
}

async function replace(file: string, old: string, next: string): Promise<void> {
  const text = await readFile(file, "utf8");
  expect(text).toContain(old);
  await writeFile(file, text.replace(old, next));
}

async function expectToMove(page: Page, game: Page | Frame, key: "ArrowLeft" | "ArrowRight"): Promise<void> {
  const x = async () => (await game.evaluate(() => session.me()?.x)) ?? Number.NaN;
  const before = await x();
  await page.keyboard.down(key);
  await eventually(async () => ((await x()) - before) * (key === "ArrowLeft" ? -1 : 1)).toBeGreaterThan(1);
  await page.keyboard.up(key);
}

test("a save reaches the open page, a broken one shows its line while the game plays on, and a mend clears it", async () => {
  const folder = await followTutorial();
  const [room, script] = [join(folder, "room.ts"), join(folder, "page/main.ts")];
  const server = await startDev(folder, "--bots", "1");
  const first = await openTab(browser(), server.url);
  const { page, errors } = first;
  const alert = page.getByRole("alert");
  const roomCode = () => page.evaluate(() => session.room.code);
  await eventually(() => page.locator("body pre").textContent()).toMatch(/^[1-9]\d* Bot 1$/m);

  // The room that the address names will end with the save.
  await page.evaluate((code) => history.replaceState(null, "", `?room=${code}`), first.roomCode);
  await replace(room, "COINS = 8", "COINS = 40");
  await page.waitForFunction(() => globalThis.session?.entities().length > 30);
  const second = await roomCode();
  expect(second).not.toBe(first.roomCode);
  expect(page.url()).not.toContain(first.roomCode);

  await replace(room, "EDGE = 18", 'EDGE = 18 "<b>"');
  await eventually(() => alert.allInnerTexts()).toEqual([expect.stringMatching(/room\.ts:4: .*<b>/)]);
  expect(server.log()).toContain("room.ts:4: ");
  await expectToMove(page, page, "ArrowRight");
  await page.screenshot({ path: ".cache/e2e/broken-save.png" });
  await replace(room, '18 "<b>"', "18");
  await alert.waitFor({ state: "detached" });

  await replace(script, "SCALE = 20", "SCALE = ");
  await alert.getByText("main.ts:4:").waitFor();
  await writeFile(script, (await readFile(script, "utf8")).replace("= ;", "= 20;").replace("Arrows move", "Go!"));
  await page.getByText("Go!").waitFor();
  expect(await alert.count()).toBe(0);
  expect(await roomCode()).toBe(second);
  await expectToMove(page, page, "ArrowLeft");
  expect(errors).toEqual([]);
});

test("a page that is broken from the start shows its error, and plays once it is mended", async () => {
  const script = join(await followTutorial(), "page/main.ts");
  await replace(script, "SCALE = 20", "SCALE = ");
  const { page } = await openPage(browser(), (await startDev(join(script, "../.."), "--bots", "0")).url);
  await page.getByRole("alert").getByText("main.ts:4:").waitFor();
  await replace(script, "SCALE = ", "SCALE = 20");
  await page.waitForFunction(() => globalThis.session?.me());
});

test("a page from build, in an iframe on another origin, plays against serve", async () => {
  const folder = await followTutorial();
  const out = join(folder, "dist");
  const files = await startHost((path) => readFile(join(out, path.split("/games/42/")[1])));
  const portal = await startHost(
    async () => `<link rel="icon" href="data:,"><iframe src="${files}/games/42/index.html" width=700 height=400>`,
  );
  const flags = ["--addr", "127.0.0.1:0", "--origins", files, "--json"];
  const { url } = (await start<{ url: string }>(COMMAND, ["serve", folder, ...flags])).lines[0];
  await sametick("build", folder, "--out", out, "--server", url);

  const { page, errors } = await openPage(browser(), portal);
  const game = page.frames()[1];
  await game.waitForFunction(() => globalThis.session?.me());
  await game.locator("canvas").click();
  await expectToMove(page, game, "ArrowRight");

  const other = await openTab(browser(), url);
  const seenByOther = async () => (await other.view()).entities.filter((entity) => entity.owner && entity.x > 1);
  await eventually(seenByOther).toHaveLength(1);
  expect(errors).toEqual([]);
});

test("the page of a server's second game joins a room of that game", async () => {
  const args = ["serve", "arena", await followTutorial(), "--addr", "127.0.0.1:0", "--json"];
  const { url } = (await start<{ url: string }>(COMMAND, args)).lines[0];
  const { page, errors } = await openPage(browser(), `${url}/games/coins`);
  await page.waitForFunction(() => globalThis.session?.me());

  const seated = async (game: string) => (await listRooms({ urls: [url], game })).rooms.map((room) => room.players);
  expect([await seated("arena"), await seated("coins")]).toEqual([[], [1]]);
  expect(errors).toEqual([]);
});

test("the relay guide's game, built for another origin, finds its server, and a peer's marble knocks its own away", async () => {
  const parent = await mkdtemp(join(tmpdir(), "sametick é "));
  onTestFinished(() => rm(parent, { recursive: true }));
  const [folder, out] = [join(parent, "marbles"), join(parent, "dist")];
  await mkdir(folder);
  const guide = await readFile(new URL("../docs/relay-guide.md", import.meta.url), "utf8");
  for (const [, name, code] of guide.matchAll(/^```\w+ file=(\S+)\n(.*?)^```/gms)) {
    await writeFile(join(parent, name), code, { flag: "a" });
  }
  const { url } = (await start<{ url: string }>(COMMAND, ["serve", folder, "--addr", "127.0.0.1:0", "--json"]))
    .lines[0];
  await sametick("build", folder, "--out", out, "--server", url);
  const files = await startHost((path) => readFile(join(out, path)).catch(() => "none"));
  const { errors } = await openPage(browser(), `${files}/index.html`);

  const game = { urls: [url], game: "marbles", map: "table", physics: "1", layout: { bodies: 1, anchors: 0 } };
  await eventually(async () => (await listLobbies(game)).lobbies.length).toBe(1);
  const peer = await connectRelay({ ...game, code: (await listLobbies(game)).lobbies[0].code });
  onTestFinished(() => peer.leave());
  const [own, seen] = [newState(game.layout), newState(game.layout)];
  const marble = () => (peer.players.some(({ id }) => peer.sample(id, seen)) ? seen.root.position : undefined);
  await eventually(marble).toEqual({ x: -4, y: expect.closeTo(1, 1), z: 0 });
  Object.assign(own.bodies[0], { position: { x: -4.99, y: 1, z: 0 }, velocity: { x: 3, y: 0, z: 0 } });
  await eventually(() => {
    peer.publish(own);
    return marble()?.x;
  }).toBeGreaterThan(-2);
  expect(errors).toEqual([]);
});
