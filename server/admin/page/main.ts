// The inspector. It asks the server once a second, and only while it can be seen.

import { brief, Chart, Growth, Plot } from "./plot.ts";
import { type Cell, Table } from "./table.ts";

const PERIOD_MS = 1000;
const PATIENCE_MS = 10_000;
/** An entity's fields are left out while they are zero, empty or one of these. */
const USUAL: Record<string, unknown> = { cap: 1, visibleTo: "everyone" };

type Traffic = Record<"bytesIn" | "bytesOut", number>;
type Activity = Traffic &
  Record<"id" | "code" | "game" | "sync" | "name", string> &
  Record<"players" | "maxPlayers" | "tickMeanMs" | "tickWorstMs" | "tickBudgetMs", number>;
type Overview = Traffic & { state: string; listed: Activity[]; more: boolean } & Record<
    "rooms" | "lobbies" | "players" | "tickLateP99Ms" | "faults" | "badPackets" | "ticks" | "tickMs" | "lateMs",
    number
  >;
type Member = Record<"id" | "uid" | "name", string> &
  Record<"away" | "spectator" | "hosts", boolean> &
  Record<"pingMs" | "loss" | "dropped", number>;
type Entity = Record<"id" | "kind" | "owner", string> & Record<"x" | "y" | "z", number>;
type Detail = Activity & { members: Member[]; entities: Entity[] | null; entityCount: number };

function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Resolves to undefined for what is not there. The address leaves out any password in the page's own. */
async function ask(path: string, init: RequestInit = {}): Promise<Response | undefined> {
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Kilobytes a second, out and then in. */
function rates(growth: Growth, { bytesOut, bytesIn }: Traffic): [number, number] | undefined {
  const [ms = 0, sent = 0, received = 0] = growth.add([performance.now(), bytesOut, bytesIn]);
  return ms > 0 ? [sent / ms, received / ms] : undefined;
}

const plots = {
  traffic: new Plot(element("traffic"), "Traffic, kB/s", ["out", "in"]),
  ticks: new Plot(element("ticks"), "Mean tick, ms", ["took", "began late"]),
  crowd: new Plot(element("crowd"), "Load", ["players", "rooms", "lobbies"]),
};
const rooms = new Table(element("rooms"), ["Code", "Game", "Sync", "Players", "Tick, ms", "Out, kB/s"]);
const members = new Table(element("members"), ["Id", "Name", "Account", "State", "Ping, ms", "Loss", "Dropped", ""]);
const entities = new Table(element("entities"), ["Id", "Kind", "Owner", "Position", "Other fields"]);
const find = element<HTMLInputElement>("find");
const [serverTraffic, serverTicks] = [new Growth(), new Growth()];
let roomTraffic = new Map<string, Growth>();
let chosen: { id: string; growth: Growth; traffic: Plot; ticks: Plot; chart: Chart } | undefined;

function showOverview(o: Overview): void {
  element("state").textContent = element("state").className = o.state;
  element("figures").textContent =
    `Ticks late, p99: ${brief(o.tickLateP99Ms)} ms · Faults: ${o.faults} · Bad packets: ${o.badPackets}`;
  const traffic = rates(serverTraffic, o);
  if (traffic) plots.traffic.add(...traffic);
  const [ticks = 0, took = 0, late = 0] = serverTicks.add([o.ticks, o.tickMs, o.lateMs]);
  if (traffic) plots.ticks.add(took / (ticks || 1), late / (ticks || 1));
  plots.crowd.add(o.players, o.rooms, o.lobbies);

  roomTraffic = new Map(o.listed.map(({ id }) => [id, roomTraffic.get(id) ?? new Growth()]));
  rooms.show(
    o.listed.map((a) => {
      const out = rates(roomTraffic.get(a.id) ?? new Growth(), a)?.[0];
      const code = { label: a.code, press: () => choose(a.id) };
      const figures = [a.tickMeanMs ? brief(a.tickMeanMs) : "", out === undefined ? "" : brief(out)];
      const cells = [code, a.game, a.sync, `${a.players} of ${a.maxPlayers}`, ...figures];
      return { key: a.id, cells, chosen: a.id === chosen?.id, press: code.press };
    }),
  );
  const none = find.value ? "None matches." : "None is open.";
  element("rooms-note").textContent = o.more ? "There are more; search to see them." : o.listed.length ? "" : none;
}

function choose(id: string): void {
  if (chosen?.id === id) return;
  chosen = {
    id,
    growth: new Growth(),
    traffic: new Plot(element("room-traffic"), "Traffic, kB/s", ["out", "in"]),
    ticks: new Plot(element("room-ticks"), "Tick, ms", ["mean", "worst"]),
    chart: new Chart(element("map")),
  };
  element("notice").textContent = "";
  entities.show([]);
  refreshDetail().catch(showFailure);
}

async function refreshDetail(): Promise<void> {
  const view = chosen;
  if (!view) return;
  const detail: Detail | undefined = await (await ask(`rooms/${view.id}`))?.json();
  if (view !== chosen) return;
  element("detail").hidden = !detail;
  if (!detail) {
    element("notice").textContent = "It has closed.";
    chosen = undefined;
    return;
  }
  const { code, game, sync, tickBudgetMs, name } = detail;
  element("title").textContent = [code, game, sync, `a tick every ${brief(tickBudgetMs)} ms`, name]
    .filter(Boolean)
    .join(" · ");
  const traffic = rates(view.growth, detail);
  if (traffic) view.traffic.add(...traffic);
  if (detail.tickMeanMs) view.ticks.add(detail.tickMeanMs, detail.tickWorstMs);
  members.show(detail.members.map((m) => ({ key: `${view.id} ${m.id}`, cells: memberCells(detail, m) })));
  element("world").hidden = sync === "relay";
  element("entities-title").textContent = entitiesTitle(detail);
  if (detail.entities) {
    view.chart.draw(detail.entities);
    entities.show(detail.entities.map((e) => ({ key: e.id, cells: entityCells(e) })));
  }
}

function memberCells(room: Activity, m: Member): Cell[] {
  const state = m.away ? "away" : m.spectator ? "watching" : m.hosts ? "hosting" : "playing";
  const link = m.pingMs ? [m.pingMs.toFixed(0), `${(100 * m.loss).toFixed(1)}%`] : ["", ""];
  return [m.id, m.name, m.uid, state, ...link, String(m.dropped), { label: "Kick", press: () => offerKick(room, m) }];
}

function entitiesTitle({ sync, entities, entityCount }: Detail): string {
  if (sync === "relay") return "A lobby has no entities: its players simulate their own bodies.";
  if (!entities) return "Entities, as last seen: the room is in a slow step";
  return `Entities: ${entityCount}${entities.length < entityCount ? `, of which the oldest ${entities.length}` : ""}`;
}

function entityCells({ id, kind, owner, x, y, z, ...rest }: Entity): string[] {
  const others = Object.entries<unknown>(rest)
    .filter(([name, value]) => value && value !== USUAL[name])
    .map(([name, value]) => `${name} ${typeof value === "number" ? Number(value.toFixed(2)) : JSON.stringify(value)}`);
  return [id, kind, owner, [x, y, z].map((n) => n.toFixed(1)).join(", "), others.join(", ")];
}

function offerKick(room: Activity, member: Member): void {
  const [dialog, message] = [element<HTMLDialogElement>("kick"), element<HTMLInputElement>("kick-message")];
  element("kick-name").textContent = member.name || member.id;
  message.hidden = room.sync === "relay";
  message.value = dialog.returnValue = "";
  dialog.onclose = async () => {
    if (dialog.returnValue !== "kick") return;
    const body = JSON.stringify({ player: member.id, message: message.value });
    element("notice").textContent = await ask(`rooms/${room.id}/kick`, { method: "POST", body }).then(
      (done) => (done ? `Kicked ${member.id}.` : `${member.id} had already left.`),
      (error: Error) => `${member.id} was not kicked: ${error.message}`,
    );
  };
  dialog.showModal();
}

function showFailure(error: Error): void {
  element("state").textContent = element("state").className = "unreachable";
  element("figures").textContent = error.message;
}

async function refresh(): Promise<void> {
  const response = await ask(`rooms?${new URLSearchParams({ find: find.value })}`);
  if (!response) throw new Error("This address has no inspector.");
  showOverview(await response.json());
  await refreshDetail();
}

for (;;) {
  if (!document.hidden) await refresh().catch(showFailure);
  await new Promise((resolve) => setTimeout(resolve, PERIOD_MS));
}
