import { expect, test } from "vitest";
import type { Beam, Hit } from "../examples/arena/page/rules.ts";
import { openTab, type Tab, WINDOW } from "./testing/browser.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { bodyOf, eventually, type Viewer } from "./testing/view.ts";
import { startWitness } from "./testing/witness.ts";

const browser = useBrowser();

async function offset(tab: Tab, target: Viewer) {
  const [from, to] = await Promise.all([bodyOf(tab, tab), bodyOf(target, tab)]);
  return { x: to.x - from.x, y: to.y - from.y };
}

/** Walks with the keys until the target is well within a bolt's reach. */
async function approach(tab: Tab, target: Viewer) {
  const CLOSE = 8;
  await eventually(async () => {
    const { x, y } = await offset(tab, target);
    const keys = { d: x > CLOSE, a: x < -CLOSE, w: y > CLOSE, s: y < -CLOSE };
    for (const [key, down] of Object.entries(keys)) await tab.page.keyboard[down ? "down" : "up"](key);
    return Object.values(keys);
  }).not.toContain(true);
}

/** The camera rests on the own body, so the mouse aims from the window's centre. */
async function aim(tab: Tab, target: Viewer) {
  const REACH = 150;
  const { x, y } = await offset(tab, target);
  const scale = REACH / Math.hypot(x, y);
  await tab.page.mouse.move(WINDOW.width / 2 + x * scale, WINDOW.height / 2 - y * scale);
}

/** Resolves in the first frame that draws the own body somewhere else. */
function watchFirstStep(tab: Tab) {
  return tab.page.evaluateHandle(() => {
    const start = session.me()?.x;
    let idleInputs = session.telemetry.inputsSent;
    const step = new Promise<{ idleInputs: number; inputsApplied: number }>((resolve) => {
      requestAnimationFrame(function look() {
        if (session.me()?.x !== start) return resolve({ idleInputs, inputsApplied: session.telemetry.inputsApplied });
        if (session.input.moveX === 0) idleInputs = session.telemetry.inputsSent;
        requestAnimationFrame(look);
      });
    });
    return { step };
  });
}

test("two pages and a Go client on UDP move, shoot and respawn in one room", async () => {
  const server = await startDev("arena", "--bots", "0", "--latency", "400");
  const ada = await openTab(browser(), server.url, { name: "Ada" });
  const [bob, witness] = await Promise.all([
    openTab(browser(), server.url, { name: "<i>Bob</i>", room: ada.roomCode }),
    startWitness(server.url, ada.roomCode, "Gopher", ["hit"]),
  ]);
  const everyone = [ada, bob, witness];
  for (const viewer of everyone) {
    await eventually(async () => (await viewer.view()).entities.map((body) => body.owner).sort()).toEqual(
      everyone.map(({ id }) => id).sort(),
    );
  }
  await eventually(() => ada.page.evaluate(() => session.telemetry.inputsApplied)).toBeGreaterThan(0);

  // Ada's body moves while the server has answered only inputs from before the key.
  const start = await bodyOf(ada, ada);
  const [key, direction] = start.x > 0 ? (["a", -1] as const) : (["d", 1] as const);
  const walked = async (viewer: Viewer) => ((await bodyOf(ada, viewer)).x - start.x) * direction;
  const watch = await watchFirstStep(ada);
  await ada.page.keyboard.down(key);
  const firstStep = await watch.evaluate(({ step }) => step);
  expect(firstStep.inputsApplied).toBeLessThanOrEqual(firstStep.idleInputs);
  await eventually(() => walked(ada)).toBeGreaterThan(3);
  await ada.page.keyboard.up(key);

  // The others see her come to rest where she does.
  for (const viewer of [bob, witness]) {
    await eventually(() => walked(viewer)).toBeGreaterThan(3);
    await eventually(async () => (await walked(viewer)) - (await walked(ada))).toBeCloseTo(0, 1);
  }

  // A bolt hits, and Bob's health falls on every screen.
  await server.network({ latency: 30 });
  await approach(ada, bob);
  const hitsOnBob = () => witness.heard<Hit>("hit").filter((hit) => hit.target === bob.id);
  await eventually(async () => {
    await aim(ada, bob);
    await ada.page.mouse.down();
    await ada.page.mouse.up();
    return hitsOnBob()[0];
  }).toEqual({ by: ada.id, target: bob.id, hp: 90 });
  for (const viewer of everyone) await eventually(async () => (await bodyOf(bob, viewer)).hp).toBeLessThan(100);
  await bob.page.getByText(/^Health [1-9]0$/).waitFor();

  // The tenth is his last, and he starts a second life elsewhere.
  const grave = await bodyOf(bob, witness);
  const reported = bob.page.locator(".feed > *", { hasText: /Ada\s*took out\s*<i>Bob<\/i>/ }).waitFor();
  await ada.page.mouse.down();
  await eventually(async () => {
    await aim(ada, bob);
    return hitsOnBob().length;
  }).toBeGreaterThanOrEqual(10);
  await ada.page.mouse.up();
  await reported;
  expect(
    hitsOnBob()
      .slice(0, 10)
      .map((hit) => hit.hp),
  ).toEqual([90, 80, 70, 60, 50, 40, 30, 20, 10, 0]);
  for (const viewer of everyone) {
    await eventually(() => bodyOf(bob, viewer)).toMatchObject({ epoch: 2 });
    const reborn = await bodyOf(bob, viewer);
    expect([reborn.x, reborn.y]).not.toEqual([grave.x, grave.y]);
    // A bolt that was still flying may have found him again.
    expect(reborn.hp).toBeGreaterThan(50);
  }
  const kills = witness.heard<Hit>("hit").filter((hit) => hit.hp === 0).length;
  const row = (name: string) => bob.page.getByRole("row", { name }).getByRole("cell").allTextContents();
  await eventually(() => row("Ada")).toEqual(["Ada", String(kills), "0"]);
  await eventually(() => row("Bob")).toEqual(["<i>Bob</i>", "0", "1"]);

  // The page predicted the bolts that the server launched. Only a stall of the machine times one out.
  const { projectilesConfirmed, projectilesRejected } = await ada.page.evaluate(() => session.telemetry);
  expect(projectilesRejected).toBeLessThan(projectilesConfirmed / 2);
  expect([...ada.errors, ...bob.errors]).toEqual([]);
});

test("the right button and Space both fire the rifle, which takes 25", async () => {
  const server = await startDev("arena", "--bots", "0", "--latency", "30");
  const ada = await openTab(browser(), server.url);
  const witness = await startWitness(server.url, ada.roomCode, "Gopher", ["hit", "beam"]);
  await eventually(() => bodyOf(witness, ada)).toBeDefined();
  await approach(ada, witness);

  const { mouse, keyboard } = ada.page;
  await eventually(async () => {
    await aim(ada, witness);
    await mouse.down({ button: "right" });
    await mouse.up({ button: "right" });
    return witness.heard<Hit>("hit")[0];
  }).toEqual({ by: ada.id, target: witness.id, hp: 75 });

  // Aimed straight up, its beams cannot be mistaken for the mouse's.
  await mouse.move(WINDOW.width / 2, 0);
  await keyboard.down("Space");
  const upward = () => witness.heard<Beam>("beam").filter((beam) => Math.abs(beam.yaw - Math.PI / 2) < 0.05);
  await eventually(() => upward().length).toBeGreaterThanOrEqual(2);
  expect(ada.errors).toEqual([]);
});
