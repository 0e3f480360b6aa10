import { expect, test } from "vitest";
import type { Drones } from "../examples/drones/rules.ts";
import { STRINGS } from "../examples/drones/screens.ts";
import type { ConnectOptions, Telemetry } from "../sdk/index.ts";
import { bundle } from "../sdk/testing/bundle.ts";
import type { Heard, Spy } from "../sdk/testing/witness.ts";
import { openPage } from "./testing/browser.ts";
import { launchFirefox, openFirefoxPage } from "./testing/firefox.ts";
import { startDev } from "./testing/server.ts";
import { useBrowser } from "./testing/suite.ts";
import { eventually } from "./testing/view.ts";
import { startHost } from "./testing/webhost.ts";

const browser = useBrowser();

const SCRIPT = bundle('import { play } from "./e2e/testing/witnesspage.ts"; globalThis.play = play;', "iife");
const PAGE = '<link rel="icon" href="data:,"><script src="page.js"></script>';
const ROUND_TRIPS = [100, 250];
/** Five pages and a server that hashes every tick are much for a busy machine. */
const SLOW = { timeout: 300_000 };

/** A page of either browser. */
interface Visit {
  page: { evaluate(script: string): Promise<unknown> };
  errors: string[];
}

interface Report {
  steps: Spy["steps"];
  heard: Heard;
  telemetry: Telemetry;
}

/** Four players and a spectator go through a round of drones and into the next. */
async function expectAgreement(roundTrip: number, open: (url: string) => Promise<Visit>): Promise<void> {
  const network = ["--latency", `${roundTrip / 2}`, "--jitter", "20", "--loss", "1"];
  const server = await startDev("drones", "--bots", "0", "--hash-every", "1", ...network);
  const site = await startHost(async (path) => (path === "/page.js" ? SCRIPT : PAGE));
  const all: Visit[] = [];
  while (all.length < 5) all.push(await open(site));
  const [ann, bob, cy, late, spectator] = all;
  const join = (visit: Visit, options: ConnectOptions) => {
    const call = `play(${JSON.stringify({ urls: [server.url], ...options })}, ${roundTrip + all.indexOf(visit)})`;
    return visit.page.evaluate(call) as Promise<{ shared: Drones["shared"]; room: string }>;
  };
  const phaseOf = (visit: Visit) => eventually(() => visit.page.evaluate("session.confirmed.shared.data.phase"));
  const namesOn = (visit: Visit) => eventually(() => visit.page.evaluate("session.players.map((p) => p.name).join()"));

  const { room } = await join(ann, { name: "Ann", options: { drones: 20, seconds: 5 } });
  await join(bob, { name: "Bob", room });
  await join(cy, { name: "Cy", room });
  await phaseOf(ann).not.toBe("countdown");

  // Both are told a HUD that was written before they came.
  const newcomers = await Promise.all([join(late, { name: "Di", room }), join(spectator, { room, spectate: true })]);
  for (const { shared } of newcomers) {
    const { phase } = shared.data;
    expect(shared.hud.objective).toBe(STRINGS[phase]);
    expect(shared.hud.timer).toBeGreaterThan(0);
    expect(shared.stack).toEqual(["hud", phase === "results" ? "results" : "scores"]);
    expect(JSON.stringify(shared.screens.scores)).toMatch(/"Ann".*"Bob".*"Cy"/);
  }
  await namesOn(bob).toBe("Ann,Bob,Cy,Di");
  await bob.page.evaluate("session.leave()");
  await namesOn(spectator).toBe("Ann,Cy,Di");

  await phaseOf(ann).toBe("results");
  await ann.page.evaluate('session.send("rematch")');
  const reportOf = (visit: Visit) => visit.page.evaluate("report()") as Promise<Report>;
  for (const visit of [ann, cy, late, spectator]) {
    const sinceRestart =
      'session.confirmed.tick - report().heard.confirmed.find((e) => e.type === "$restart")?.tick || 0';
    await eventually(() => visit.page.evaluate(sinceRestart)).toBeGreaterThan(30);
  }
  await Promise.all(all.map(({ page }) => page.evaluate("session.leave().then(() => void session.frame())")));
  await server.stop();

  const lines = server.log().split("\n");
  const logged = lines.filter((line) => line.includes('"state hash"')).map((line) => JSON.parse(line));
  const hashes = new Map(logged.map(({ tick, hash }) => [tick, hash]));
  for (const visit of all) {
    const { steps, heard, telemetry } = await reportOf(visit);
    expect(steps).toEqual(steps.map(([tick]) => [tick, hashes.get(tick)]));
    expect(steps.length).toBeGreaterThan(visit === ann ? 400 : 30);
    // Only a snapshot, which a stall of the machine can call for, passes over ticks.
    const gaps = steps.filter(([tick], i) => i > 0 && tick !== steps[i - 1][0] + 1);
    expect(gaps.length).toBeLessThan(telemetry.snapshots);
    // A stall also starts a resume, and a browser logs the socket of one that is given up.
    const errors = visit.errors.filter((error) => !error.includes("/connect?ticket="));
    expect({ ...telemetry, errors }).toMatchObject({ mismatches: 0, badPackets: 0, errors: [] });
    expect(telemetry.rollbacks).toBeGreaterThan(0);
    expect(new Set(heard.played).size).toBe(heard.played.length);
    expect([...heard.undone, ...heard.confirmed.map(({ id }) => id)].sort()).toEqual([...heard.played].sort());
  }
}

test.each(ROUND_TRIPS)(
  "Chromium pages at %i ms agree with the server on every confirmed tick",
  SLOW,
  async (roundTrip) => {
    await expectAgreement(roundTrip, (url) => openPage(browser(), url));
  },
);

test.each(ROUND_TRIPS)(
  "Firefox pages at %i ms agree with the server on every confirmed tick",
  SLOW,
  async (roundTrip) => {
    const firefox = await launchFirefox();
    await expectAgreement(roundTrip, (url) => openFirefoxPage(firefox, url));
  },
);
