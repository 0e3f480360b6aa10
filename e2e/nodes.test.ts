import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openPage } from "./testing/browser.ts";
import { start } from "./testing/program.ts";
import { COMMAND } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";

const browser = useBrowser();

const GAME = {
  "sametick.json": '{ "module": "room.ts", "page": "index.html" }',
  "index.html": '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>',
  "room.ts": 'export default { contract: 1, config: { sync: "rollback" } };',
  "main.ts": `import { connect, listRooms } from "sametick";
    const { rooms } = await listRooms();
    const session = await connect({ room: rooms[0]?.code, transport: "webtransport" });
    setInterval(() => session.frame(), 30);`,
};

/** Returns its address, which is a socket in the folder. */
async function startRedis(folder: string): Promise<string> {
  const socket = join(folder, "redis.sock");
  const redis = spawn("redis-server", ["--port", "0", "--unixsocket", socket, "--save", ""], { cwd: folder });
  onTestFinished(() => void redis.kill());
  for (let log = ""; !/ready to accept/i.test(log); ) log += await once(redis.stdout, "data");
  return `unix://${socket}`;
}

const standing = () =>
  globalThis.session && (session.error?.code ?? `${session.players.length} on ${session.telemetry.transport}`);

// Only Linux has a second loopback address by default.
test.skipIf(process.platform !== "linux" || spawnSync("redis-server", ["--version"]).error)(
  "a page from one node lists and plays in a room of another, resumes there, and is told when that node dies",
  async () => {
    const folder = mkdtempSync(join(tmpdir(), "sametick-nodes-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [name, text] of Object.entries(GAME)) writeFileSync(join(folder, name), text);
    const flags = ["--json", "--max-load", "1", "--redis", await startRedis(folder)];
    const node = (host: string) => start<{ url: string }>(COMMAND, ["serve", folder, "--addr", `${host}:0`, ...flags]);

    const home = await node("127.0.0.2");
    const first = await openPage(browser(), home.lines[0].url);
    await eventually(() => first.page.evaluate(standing)).toBe("1 on webtransport");
    const { page, errors } = await openPage(browser(), (await node("127.0.0.1")).lines[0].url);
    await eventually(() => page.evaluate(standing)).toBe("2 on webtransport");
    const id = await page.evaluate(() => session.id);
    await page.reload();
    await eventually(() => page.evaluate(standing)).toBe("2 on webtransport");
    expect([await page.evaluate(() => session.id), errors]).toEqual([id, []]);

    await home.stop("SIGKILL");
    await eventually(() => page.evaluate(standing)).toBe("node_lost");
  },
);
