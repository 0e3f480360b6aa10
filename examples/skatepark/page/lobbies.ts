// The lobby browser. The park can be skated behind it, and without any server.

import { connectRelay, type Lobby, listLobbies, type Relay, type RelayOptions } from "sametick/relay";
import { element, setText } from "../../kit/dom.ts";
import type { Hud } from "../../kit/hud.ts";
import { GAME } from "./game.ts";

const PAGE = 5;
const REFRESH_MS = 3000;
const TRANSPORT = new URLSearchParams(location.search).has("webtransport") ? "webtransport" : "ws";
const MISMATCHES: Record<string, string> = { map_mismatch: "Another map", host_mismatch: "Hosted by a player" };

export const spaced = (code: string): string => code.replace(/^(\d{3})(\d{3})/, "$1 $2 ");
const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function field(label: string, maxLength: number, value: string = ""): HTMLInputElement {
  return Object.assign(element("input", ""), { placeholder: label, ariaLabel: label, maxLength, value });
}

export function button(label: string, click: () => void): HTMLButtonElement {
  const made = Object.assign(element("button", "", label), { type: "button" });
  made.addEventListener("click", click);
  return made;
}

function form(label: string, submit: () => void, ...fields: Node[]): HTMLElement {
  const made = element("form", "", ...fields, element("button", "", label));
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return made;
}

export class LobbyBrowser {
  readonly #root: HTMLElement;
  readonly #rows = element("tbody", "");
  readonly #note = element("p", "");
  readonly #problem = Object.assign(element("p", "problem"), { role: "alert" });
  readonly #name: HTMLInputElement;
  readonly #back = button("Previous", () => this.#turn(this.#trail.slice(0, -1)));
  readonly #forward = button("Next", () => this.#turn([...this.#trail, this.#next ?? ""]));
  readonly #outfit: string;
  readonly #joined: (relay: Relay, name: string) => void;
  /** What leads to each page after the first. */
  #trail: string[] = [];
  #next: string | undefined;
  #shown = "";

  constructor(hud: Hud, outfit: string, joined: (relay: Relay, name: string) => void) {
    const query = new URLSearchParams(location.search);
    const [code, title] = [field("Lobby code", 16), field("New lobby's name", 16)];
    const secret = Object.assign(element("input", ""), { type: "checkbox" });
    const create = (): void =>
      void this.#join({ create: { name: title.value || "Open park", private: secret.checked } });
    code.required = true;
    this.#outfit = outfit;
    this.#joined = joined;
    this.#name = field("Your name", 16, query.get("name") ?? "");
    this.#root = element(
      "div",
      "lobbies panel",
      element("header", "", element("h2", "", "Lobbies"), this.#name),
      element("table", "", this.#rows),
      element("nav", "", this.#note, this.#back, this.#forward),
      form("Join by code", () => void this.#join({ code: code.value }), code),
      form("Create", create, title, element("label", "", secret, "Private")),
      this.#problem,
    );
    // Typing must not steer.
    this.#root.addEventListener("keydown", (event) => event.stopPropagation());
    hud.root.append(this.#root);
    this.open();
    setInterval(() => void this.#refresh(), REFRESH_MS);
    const invited = query.get("code");
    if (invited) void this.#join({ code: invited });
  }

  open(problem: string = ""): void {
    history.replaceState(null, "", `?${new URLSearchParams({ name: this.#name.value })}`);
    this.#root.hidden = false;
    setText(this.#problem, problem);
    this.#turn([]);
  }

  #turn(trail: string[]): void {
    this.#trail = trail;
    this.#back.hidden = trail.length === 0;
    this.#forward.hidden = true;
    void this.#refresh();
  }

  async #refresh(): Promise<void> {
    if (this.#root.hidden || document.hidden) return;
    const trail = this.#trail;
    const { lobbies, next, note } = await listLobbies({ ...GAME, limit: PAGE, after: trail.at(-1) }).then(
      (page) => ({ ...page, note: page.lobbies.length > 0 ? "" : "None is open. Create one." }),
      (error) => ({ lobbies: [], next: undefined, note: `You are skating alone: ${messageOf(error)}` }),
    );
    if (trail !== this.#trail) return;
    this.#next = next;
    this.#forward.hidden = !next;
    setText(this.#note, note);
    // A row that is replaced under the mouse loses its click.
    const key = JSON.stringify(lobbies);
    if (key !== this.#shown) this.#rows.replaceChildren(...lobbies.map((lobby) => this.#row(lobby)));
    this.#shown = key;
  }

  #row({ code, name, map, players, maxPlayers, mismatch }: Lobby): HTMLElement {
    const barred = mismatch ? (MISMATCHES[mismatch] ?? "Another version") : players >= maxPlayers && "Full";
    const cells = [
      element("bdi", "name", name),
      element("bdi", "name map", map),
      spaced(code),
      `${players}/${maxPlayers}`,
    ];
    const action = barred || button("Join", () => void this.#join({ code }));
    return element("tr", "", ...[...cells, action].map((cell) => element("td", "", cell)));
  }

  async #join(which: Pick<RelayOptions, "code" | "create">): Promise<void> {
    const name = this.#name.value.trim() || "Skater";
    this.#root.inert = true;
    try {
      const relay = await connectRelay({ ...GAME, ...which, name, outfit: this.#outfit, transport: TRANSPORT });
      // A reload then comes back to the same lobby.
      history.replaceState(null, "", `?${new URLSearchParams({ name, code: relay.lobby.code })}`);
      this.#joined(relay, name);
      this.#root.hidden = true;
    } catch (error) {
      setText(this.#problem, messageOf(error));
    }
    this.#root.inert = false;
  }
}
