import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openPage } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";

const browser = useBrowser();

const MARKUP = '<img src=x onerror="alert(1)">';

/** A tenth of a second of a square wave, at 8 bits and 8 kHz. */
function wav(): Buffer {
  const head = "524946464403000057415645666d74201000000001000100401f0000401f0000010008006461746120030000";
  return Buffer.concat([
    Buffer.from(head, "hex"),
    Buffer.from(Array.from({ length: 800 }, (_, i) => (i & 8 ? 200 : 56))),
  ]);
}

const FILES = {
  "sametick.json": '{ "module": "room.ts", "page": "index.html", "public": ["hum.wav"] }',
  "index.html": '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>',
  "hum.wav": wav(),
  "room.ts": `import { defineScene } from "sametick/behavior";
    const desk = {
      init(ctx) { ctx.hud.timer(75); ctx.hud.objective("goal"); ctx.ui.push("desk") },
      update(ctx) { ctx.hud.score(ctx.time.frame) },
      onEvent(ctx, { name, data }) {
        if (name === "player-joined") ctx.ui.set("desk:name", "text", data.name);
        if (name !== "command") return;
        if (data.name === "on") {
          ctx.state.hum = ctx.audio.play("hum", { loop: true });
          ctx.state.fire = ctx.particles.play("fire", { color: "#ff0000" });
          ctx.save.set("best", new Map([["laps", 3]]));
          ctx.ui.set("desk:fuel", "value", 0.25);
        }
        if (data.name === "off") { ctx.audio.stop(ctx.state.hum); ctx.particles.stop(ctx.state.fire) }
        if (data.name === "pause") ctx.ui.push("pause");
        if (data.name === "again") ctx.session.restart();
      },
    };
    const button = (text) => ({ type: "button", text, command: text });
    export default defineScene({
      behaviors: { desk },
      entities: [{ id: "desk", position: [30, 20, 0], behaviors: [{ use: "desk" }] }],
      meta: { strings: { goal: "Win", on: "On", off: "Off", pause: "Pause", again: "Again" } },
      screens: [
        { format: 1, screen: "desk", clickThrough: true, root: { type: "panel", children: [
          { type: "text", id: "name", data: { literal: true } }, { type: "bar", id: "fuel" }, ...["on", "off", "pause"].map(button)] } },
        { format: 1, screen: "pause", root: button("again") },
      ],
    });`,
  "main.ts": `import { connect } from "sametick";
    import { ScenePlayer } from "sametick/player";
    // What reaches the speakers goes to a meter too.
    const { connect: wire } = AudioNode.prototype;
    let meter;
    AudioNode.prototype.connect = function (to) {
      if (to instanceof AudioDestinationNode) wire.call(this, (meter = new AnalyserNode(this.context)));
      return wire.call(this, to);
    };
    globalThis.sounding = () => {
      const levels = new Float32Array(2048);
      meter?.getFloatTimeDomainData(levels);
      return levels.some((level) => level > 0.01);
    };
    const session = await connect({ name: ${JSON.stringify(MARKUP)} });
    const project = ([x, y]) => ({ x: 10 * x, y: 10 * y, scale: 10 });
    const player = new ScenePlayer(session, { sounds: { hum: "hum.wav" }, project, particles: { fire: { size: 2 } }, save: "desk" });
    Object.assign(globalThis, { player, ScenePlayer });
    requestAnimationFrame(function frame(now) { session.frame(now); player.frame(); requestAnimationFrame(frame); });`,
};

test("the player shows a scene's HUD and screens, plays and stops its loops, and keeps its save", async () => {
  const folder = await mkdtemp(join(tmpdir(), "sametick-player-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(FILES)) await writeFile(join(folder, name), content);
  const { page, errors } = await openPage(browser(), (await startDev(folder)).url);
  const click = (name: string) => page.getByRole("button", { name, exact: true }).click({ delay: 100 });
  const playing = () =>
    page.evaluate(() => {
      const { data } = document.querySelector(".sametick canvas").getContext("2d").getImageData(280, 180, 40, 40);
      return { sound: sounding(), particles: data.some((red, i) => i % 4 === 0 && red === 255) };
    });
  const [all, nothing] = [true, false].map((on) => ({ sound: on, particles: on }));

  await eventually(() => page.locator(".sametick-hud").innerText()).toMatch(/^1:15\n\d+\nWin$/);
  await eventually(() => page.locator("[data-id=name]").textContent()).toBe(MARKUP);
  expect(await page.locator(".sametick img").count()).toBe(0);
  expect(await playing()).toEqual(nothing);

  // The score changes the shared data on every tick, also between a button's press and its release.
  await click("On");
  await eventually(playing).toEqual(all);
  await eventually(() => page.locator("progress").getAttribute("value")).toBe("0.25");
  await page.evaluate("player.volume = 0");
  await eventually(playing).toEqual({ sound: false, particles: true });
  await page.evaluate("player.volume = 1");
  await eventually(playing).toEqual(all);
  await click("Off");
  await eventually(playing).toEqual(nothing);

  await click("On");
  await eventually(playing).toEqual(all);
  await click("Pause");
  await page.locator("[data-screen=desk][inert]").waitFor();
  await click("Again");
  await eventually(playing).toEqual(nothing);
  await eventually(() => page.locator("[data-screen=pause], [inert]").count()).toBe(0);

  await page.reload();
  await page.waitForFunction("globalThis.player");
  expect(await page.evaluate('player.saved("best").get("laps")')).toBe(3);
  for (const [options, problem] of [
    ["{ sound: {} }", 'unknown option "sound"; did you mean "sounds"?'],
    ["{ sounds: { zap: { hz: 440 } } }", '"sounds.zap" must be an address, a buffer, or tones with hz and seconds'],
    ['{ particles: { zap: { shape: "cube" } } }', '"particles.zap.shape" must be one of sparks, ring, beam'],
  ]) {
    await expect(page.evaluate(`new ScenePlayer(session, ${options})`)).rejects.toThrow(problem);
  }
  await page.evaluate("player.close()");
  expect(await page.locator(".sametick").count()).toBe(0);
  expect(errors).toEqual([]);
});
