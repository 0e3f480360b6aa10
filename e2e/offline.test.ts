import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Stream } from "../sdk/room/random.ts";
import { openPage } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";

const browser = useBrowser();

const FILES = {
  "sametick.json": '{ "module": "room.ts", "page": "index.html" }',
  "index.html": '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>',
  "room.ts": `export default {
    contract: 1,
    config: { tickHz: 20, preset: { name: "topdown" } },
    init(ctx) { ctx.shared.drawn = Math.random(); },
    onJoin(ctx, { id }) { ctx.entities.spawn({ id, owner: id }); },
    step(ctx) { ctx.shared.tickMs = Date.now() / ctx.tick; },
  };`,
  "main.ts": `import { playOffline } from "sametick/rollback";
    import game from "./room.ts";
    const session = playOffline(game, { seed: 5 });
    session.input.moveX = 1;
    requestAnimationFrame(function frame(now) { session.frame(now); requestAnimationFrame(frame); });`,
};

test("a page that imports its game plays it with no server, on the room's random numbers and clock", async () => {
  const folder = await mkdtemp(join(tmpdir(), "sametick-offline-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, text] of Object.entries(FILES)) await writeFile(join(folder, name), text);
  const server = await startDev(folder);
  const { page, errors } = await openPage(browser(), server.url);
  await page.waitForFunction(() => globalThis.session);
  expect(errors).toEqual([]);
  await server.stop();
  const stoppedAt = await page.evaluate(() => session.tick);
  await page.waitForFunction((tick) => session.tick > tick + 5 && (session.me()?.x ?? 0) > 1, stoppedAt);
  expect(await page.evaluate(() => session.shared)).toEqual({ drawn: new Stream(5n).next(), tickMs: 50 });
});
