import type { Relay, Telemetry } from "sametick/relay";
import { element } from "../../kit/dom.ts";
import type { Hud } from "../../kit/hud.ts";
import { DANGER, FONT, NIGHT, OWN_COLOUR, WHITE } from "../../kit/theme.ts";
import { button, spaced } from "./lobbies.ts";

const STYLE = `
.hud button { padding: 3px 10px; border: 0; border-radius: 5px; background: ${OWN_COLOUR}; color: ${NIGHT}; font: 700 12px/20px ${FONT}; cursor: pointer; }
.lobbies { top: 12px; left: 50%; translate: -50%; width: min(430px, 90vw); padding: 14px 16px; pointer-events: auto; z-index: 1; }
.lobbies :is(header, nav, form) { display: flex; align-items: center; gap: 8px; margin: 6px 0; }
.lobbies :is(h2, p) { flex: 1; margin: 0; overflow-wrap: anywhere; }
.lobbies table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
.lobbies td { padding: 4px 8px 4px 0; border-top: 1px solid #ffffff1c; }
.lobbies td:last-child { padding-right: 0; text-align: right; }
.lobbies .map { max-width: 90px; color: #93a0c0; font-weight: 400; }
.lobbies input:not([type]) { flex: 1; min-width: 0; padding: 3px 8px; border: 1px solid #ffffff30; border-radius: 5px; background: none; color: ${WHITE}; font: inherit; }
.lobbies .problem { color: ${DANGER}; }
.title button { margin-left: 10px; }
.figures { display: grid; grid-template-columns: auto auto; gap: 0 14px; margin: 6px 0 0; font-size: 11px; font-variant-numeric: tabular-nums; }
.figures dd { margin: 0; color: ${WHITE}; text-align: right; }
.toast { text-shadow: 0 2px 6px ${NIGHT}; }
`;

function figuresOf(telemetry: Telemetry): Record<string, string | number> {
  return {
    Players: telemetry.players,
    "Up / down": `${telemetry.upKBps.toFixed(1)} / ${telemetry.downKBps.toFixed(1)} kB/s`,
    "Ping / queue": `${Math.round(telemetry.roundTripMs)} / ${Math.round(telemetry.queueTimeMs)} ms`,
    Loss: `${(100 * telemetry.loss).toFixed(1)}%`,
    "Drops / stale": `${telemetry.drops} / ${telemetry.stale}`,
    "Missing baselines": telemetry.missingBaselines,
    "Send errors": telemetry.sendErrors,
  };
}

/** Under the title: the lobby's code, and the connection's statistics, renewed each second. */
export class LobbyPanel {
  readonly #root = element("div", "", "Skating alone");
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(hud: Hud) {
    document.head.append(element("style", "", STYLE));
    hud.root.querySelector(".title")?.append(this.#root);
  }

  show(relay: Relay | undefined): void {
    clearInterval(this.#timer);
    this.#root.replaceChildren("Skating alone");
    if (!relay) return;
    const { code } = relay.lobby;
    const link = Object.assign(element("a", "", spaced(code)), {
      href: `?${new URLSearchParams({ code })}`,
      target: "_blank",
    });
    link.title = "Send this link to a friend, or open it for a second player";
    const list = element("dl", "figures");
    const renew = (): void => {
      const figures = Object.entries({ Status: relay.status, ...figuresOf(relay.telemetry) });
      list.replaceChildren(
        ...figures.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", `${value}`)]),
      );
    };
    renew();
    this.#timer = setInterval(renew, 1000);
    this.#root.replaceChildren(
      "Lobby ",
      link,
      button("Leave", () => void relay.leave()),
      list,
    );
  }
}
