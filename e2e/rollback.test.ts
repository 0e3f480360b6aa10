import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { launchBrowser, openPage, openTab, seated, WINDOW } from "./testing/browser.ts";
import { build, start } from "./testing/program.ts";
import { COMMAND, startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually } from "./testing/view.ts";
import { startHost } from "./testing/webhost.ts";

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

test("a page from build plays against serve where there is no crypto.subtle, and says so if its policy forbids the game", async () => {
  const out = await mkdtemp(join(tmpdir(), "sametick-rollback-"));
  onTestFinished(() => rm(out, { recursive: true }));
  const flags = ["--sync", "rollback", "--addr", "127.0.0.1:0", "--json"];
  const { url } = (await start<{ url: string }>(COMMAND, ["serve", "bolts", ...flags])).lines[0];
  await promisify(execFile)(await build(COMMAND), ["build", "bolts", "--out", out, "--server", url]);
  const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'self'">`;
  const site = await startHost(async (path) =>
    path === "/strict.html" ? policy + (await readFile(join(out, "index.html"), "utf8")) : readFile(join(out, path)),
  );
  // Any name but localhost makes the context insecure. This one is the host above.
  const named = await launchBrowser("--host-resolver-rules=MAP game.test 127.0.0.1", "--no-proxy-server");
  onTestFinished(() => named.close());
  const insecure = site.replace("127.0.0.1", "game.test");

  const ada = await seated(await openPage(named, `${insecure}/index.html`));
  expect(await ada.page.evaluate(() => [isSecureContext, typeof crypto.subtle])).toEqual([false, "undefined"]);
  const served = await openTab(named, url, { room: ada.roomCode });
  const { x } = await bodyOf(ada, ada);
  await ada.page.keyboard.down(x > 0 ? "a" : "d");
  await eventually(async () => Math.abs((await bodyOf(ada, served)).x - x)).toBeGreaterThan(2);
  expect([...ada.errors, ...served.errors]).toEqual([]);

  const { page } = await openPage(named, `${insecure}/strict.html`);
  await page.getByText("Content-Security-Policy must allow 'unsafe-eval'").waitFor();
});
