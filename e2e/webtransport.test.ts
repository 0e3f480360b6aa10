import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openPage, openTab } from "./testing/browser.ts";
import { start } from "./testing/program.ts";
import { COMMAND, startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { startFirewall } from "./testing/udp.ts";
import { bodyOf, eventually } from "./testing/view.ts";
import { startWitness } from "./testing/witness.ts";

declare global {
  var echoes: string[];
}

const browser = useBrowser();

const ECHO = {
  "sametick.json": '{ "module": "room.ts", "page": "index.html" }',
  "index.html": '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>',
  "room.ts": `export default {
    contract: 1,
    onCommand(ctx, id, name, text) {
      ctx.emit("echo", text);
      if (name === "kick") ctx.kick(id);
    },
  };`,
  "main.ts": `import { connect } from "sametick";
    globalThis.echoes = [];
    const session = await connect({ transport: location.search === "?ws" ? "ws" : "webtransport" });
    session.on("echo", (text) => echoes.push(text), { at: "confirmed" });
    setInterval(() => session.frame(), 30);`,
};

/** Runs `serve` on a game that says each command back. */
async function serveEcho(...flags: string[]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "sametick-echo-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(ECHO)) writeFileSync(join(folder, name), text);
  const args = ["serve", folder, "--addr", "127.0.0.1:0", "--json", ...flags];
  return (await start<{ url: string }>(COMMAND, args)).lines[0].url;
}

// These run in a page.
const standing = () => globalThis.session && `${session.status} on ${session.telemetry.transport}`;
const say = (text: string) => session.send("say", text);
const heard = () => echoes;
const seat = () => [session.id, session.players.length];

/** It fills whole packets, in both directions. */
const LONG = "long".repeat(1000);

test("a page plays the arena over WebTransport, beside a Go client", async () => {
  const server = await startDev("arena", "--bots", "0");
  const ada = await openTab(browser(), server.url.replace("127.0.0.1", "localhost"), { webtransport: "" });
  const witness = await startWitness(server.url, ada.roomCode, "Gopher");
  await eventually(() => bodyOf(ada, witness)).toBeDefined();
  const { x } = await bodyOf(ada, witness);
  await ada.page.keyboard.down(x > 0 ? "a" : "d");
  await eventually(async () => Math.abs((await bodyOf(ada, witness)).x - x)).toBeGreaterThan(3);
  await eventually(() => bodyOf(witness, ada)).toBeDefined();
  expect(await ada.page.evaluate(standing)).toBe("connected on webtransport");
  await ada.page.evaluate(() => session.leave());
  await eventually(async () => (await witness.view()).players).toHaveLength(1);
  expect(ada.errors).toEqual([]);
});

test.each(["authority", "rollback"])(
  "under %s, a seat moves to WebSocket and back, and loses nothing",
  async (sync) => {
    const url = await serveEcho("--sync", sync);
    const { page } = await openPage(browser(), "about:blank");
    const firewall = await startFirewall(page);
    await page.goto(url);
    await eventually(() => page.evaluate(standing)).toBe("connected on webtransport");
    const first = await page.evaluate(seat);
    await page.evaluate(say, LONG);
    await eventually(() => page.evaluate(heard)).toEqual([LONG]);
    expect(await page.evaluate(standing)).toBe("connected on webtransport");

    firewall.blocking = true;
    await page.evaluate(say, "into the dark");
    await eventually(() => page.evaluate(heard)).toEqual([LONG, "into the dark"]);
    expect([await page.evaluate(standing), await page.evaluate(seat)]).toEqual(["connected on ws", first]);

    firewall.blocking = false;
    await page.reload();
    await eventually(() => page.evaluate(standing)).toBe("connected on webtransport");
    expect(await page.evaluate(seat)).toEqual(first);
    await page.evaluate(() => session.send("kick", "last words"));
    await eventually(() => page.evaluate(() => [echoes.at(-1), session.error?.code])).toEqual([
      "last words",
      "revoked",
    ]);
  },
);

test("with UDP blocked from the start, a page plays over WebSocket in one seat, and sees no error", async () => {
  const url = await serveEcho();
  const { page, errors } = await openPage(browser(), "about:blank");
  const firewall = await startFirewall(page);
  firewall.blocking = true;
  await page.goto(url);
  await eventually(() => page.evaluate(standing)).toBe("connected on ws");
  await page.evaluate(say, "hello");
  await eventually(() => page.evaluate(heard)).toEqual(["hello"]);
  expect(firewall.dropped).toBeGreaterThan(0);
  expect([await page.evaluate(() => session.players.length), errors]).toEqual([1, []]);
});

test("WebSocket serves a page that does not ask, a server that does not offer, and a script that does not load", async () => {
  const [url, plain] = await Promise.all([serveEcho(), serveEcho("--webtransport-addr", "off")]);
  const { page, errors } = await openPage(browser(), `${url}/?ws`);
  const fetched = () => performance.getEntriesByType("resource").filter(({ name }) => name.includes("webtransport"));
  await eventually(() => page.evaluate(standing)).toBe("connected on ws");
  expect(await page.evaluate(fetched)).toHaveLength(0);

  await page.goto(plain);
  await eventually(() => page.evaluate(standing)).toBe("connected on ws");
  expect([(await page.evaluate(fetched)).length, errors]).toEqual([1, []]);

  await page.route("**/*webtransport*.js", (route) => route.abort());
  await page.goto(url);
  await eventually(() => page.evaluate(standing)).toBe("connected on ws");
});
