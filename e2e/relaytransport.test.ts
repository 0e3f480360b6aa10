import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectRelay, newState } from "../sdk/relay/index.ts";
import { openPage } from "./testing/browser.ts";
import { start } from "./testing/program.ts";
import { COMMAND } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { startFirewall } from "./testing/udp.ts";
import { eventually } from "./testing/view.ts";

const browser = useBrowser();
const GAME = { game: "trial", layout: { bodies: 40, anchors: 0 } };

/** Its actor's flags are the length of the last message that it heard. */
const PROJECT = {
  "sametick.json": '{ "page": "index.html" }',
  "index.html": '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>',
  "main.ts": `import { connectRelay, newState } from "sametick/relay";
    const game = ${JSON.stringify(GAME)};
    const own = newState(game.layout);
    globalThis.relay = await connectRelay({ ...game, create: {}, transport: "webtransport" });
    relay.on("$message", ({ data }) => (own.flags = data.length));
    setInterval(() => relay.publish(own), 30);`,
};

const standing = () => globalThis.relay && `${relay.id} ${relay.status} on ${relay.telemetry.transport}`;

test("a page relays over WebTransport, and keeps its seat over WebSocket whenever UDP is blocked", async () => {
  const folder = mkdtempSync(join(tmpdir(), "sametick-relay-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(PROJECT)) writeFileSync(join(folder, name), text);
  const args = ["serve", folder, "--addr", "127.0.0.1:0", "--json", "--max-load", "1"];
  const { url } = (await start<{ url: string }>(COMMAND, args)).lines[0];
  const { page, errors } = await openPage(browser(), "about:blank");
  const firewall = await startFirewall(page);
  await page.goto(url);
  await eventually(() => page.evaluate(standing)).toBe("1 connected on webtransport");

  const friend = await connectRelay({ ...GAME, urls: [url], code: await page.evaluate(() => relay.lobby.code) });
  onTestFinished(() => friend.leave());
  const seen = newState(GAME.layout);
  const echo = (length: number) =>
    eventually(() => friend.send(new Uint8Array(length)) && friend.sample(1, seen) && seen.flags).toBe(length);
  await echo(4096);
  expect(await page.evaluate(standing)).toBe("1 connected on webtransport");

  firewall.blocking = true;
  await eventually(() => page.evaluate(standing)).toBe("1 connected on ws");
  await echo(7);
  await page.reload();
  await eventually(() => page.evaluate(standing)).toBe("1 connected on ws");
  expect(errors).toEqual([]);
});
