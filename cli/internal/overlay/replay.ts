// The controls that `sametick replay --watch` adds to a game's page. They load before its own script.
import type { Session } from "sametick";
import { holdPageClock } from "./pageclock.ts";
import { element } from "./panel.ts";

interface Position {
  tick: number;
  ticks: number;
  tickHz: number;
  paused: boolean;
  halted: boolean;
}

const ROUTE = "/replay/position";

const STYLE = `
:host { all: initial; position: fixed; left: 0; right: 0; bottom: 0; z-index: 2147483647; }
div {
  display: flex; align-items: center; gap: 12px; padding: 6px 12px; border-top: 1px solid #ffffff1c;
  background: #0a0f1ef0; color: #f2f6ff; font: 12px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums;
}
button { width: 64px; padding: 3px 0; border: 0; border-radius: 6px; background: #4de1ff; color: #0a0f1e; font: inherit; font-weight: 600; cursor: pointer; }
input { flex: 1; min-width: 0; accent-color: #4de1ff; color-scheme: dark; cursor: pointer; }
span { min-width: 150px; text-align: right; white-space: nowrap; }
`;

const halt = holdPageClock();
const button = element("button", "Pause");
const slider = Object.assign(element("input"), { type: "range", min: "0", ariaLabel: "Position" });
const label = Object.assign(element("span"), { role: "timer" });
let position: Position = { tick: 0, ticks: 0, tickHz: 1, paused: false, halted: false };
let dragging = false;

function clock(tick: number): string {
  const seconds = Math.floor(tick / position.tickHz);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function show(): void {
  slider.max = String(position.ticks);
  if (!dragging) slider.valueAsNumber = position.tick;
  button.textContent = position.paused ? "Play" : "Pause";
  label.textContent = `${clock(slider.valueAsNumber)} / ${clock(position.ticks)} · tick ${slider.value}`;
}

function showLost(): void {
  label.textContent = "The replay has stopped";
}

/** A session's ticks never go back, so after a seek the page starts again. */
function change(to: { paused?: boolean; tick?: number }): void {
  fetch(ROUTE, { method: "POST", body: JSON.stringify(to) }).then(() => {
    if (to.tick !== undefined) location.reload();
  }, showLost);
}

// A replay has no seat to resume, so a page that lost its connection, as in a stall, starts again where it was.
addEventListener("sametick:session", (event) => {
  const session = (event as CustomEvent<Session>).detail;
  session.on("$status", () => {
    if (session.error?.code === "unknown_seat") location.reload();
  });
});

const positions = new EventSource(ROUTE);
positions.addEventListener("error", showLost);
positions.addEventListener("message", ({ data }: MessageEvent<string>) => {
  position = JSON.parse(data);
  halt(position.halted);
  show();
});
button.addEventListener("click", () =>
  change(position.tick < position.ticks ? { paused: !position.paused } : { paused: false, tick: 0 }),
);
slider.addEventListener("input", () => {
  dragging = true;
  show();
});
slider.addEventListener("change", () => change({ tick: slider.valueAsNumber }));

const bar = element("div", button, slider, label);
// What is done to the bar is not done to the game.
for (const type of ["pointerdown", "mousedown", "keydown"]) bar.addEventListener(type, (e) => e.stopPropagation());
const host = document.createElement("sametick-replay");
host.attachShadow({ mode: "open" }).append(element("style", STYLE), bar);
document.documentElement.append(host);
