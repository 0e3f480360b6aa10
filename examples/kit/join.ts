import { type ConnectOptions, connect, type GameTypes, type Session, SessionError } from "sametick";
import { element } from "./dom.ts";
import type { Hud } from "./hud.ts";

/**
 * Joins as the address's `?name=`, `?room=`, `?spectate` and `?webtransport` say, and keeps a banner on the HUD
 * whenever the session is not connected. After a refusal, which the banner explains, it returns undefined.
 */
export async function join<Game extends GameTypes>(
  hud: Hud,
  options: ConnectOptions<Game> = {},
): Promise<Session<Game> | undefined> {
  const query = new URLSearchParams(location.search);
  const banner = element("div", "");
  banner.role = "status";
  hud.root.append(banner);
  const show = (kind: string, heading: string, ...rest: HTMLElement[]): void => {
    banner.className = `banner panel ${kind}`;
    banner.hidden = kind === "connected";
    banner.replaceChildren(element("h2", "", heading), ...rest);
  };

  show("connecting", "Connecting…");
  let session: Session<Game>;
  try {
    session = await connect<Game>({
      ...options,
      name: query.get("name") || undefined,
      room: query.get("room") || undefined,
      spectate: query.has("spectate"),
      transport: query.has("webtransport") ? "webtransport" : options.transport,
    });
  } catch (error) {
    show("closed", "Could not join", ...farewell(error, query));
    return undefined;
  }
  const showStatus = (): void => {
    if (session.status === "closed") show("closed", "Disconnected", ...farewell(session.error, query));
    else show(session.status, "Reconnecting…", element("p", "", "Your seat is being held."));
  };
  showStatus();
  session.on("$status", showStatus);
  hud.showRoom(session.room.code);
  if (session.spectator) {
    hud.gauges.remove();
    hud.showHelp({ Watching: "As a spectator" });
  }
  return session;
}

function farewell(error: unknown, query: URLSearchParams): HTMLElement[] {
  const parts = [element("p", "", error instanceof Error ? error.message : ""), button("Play again", query)];
  if (query.has("room")) {
    // The room that the address names may be full, or gone for good.
    const anywhere = new URLSearchParams(query);
    anywhere.delete("room");
    parts.push(button("Join any room", anywhere));
  }
  if (query.has("name") && error instanceof SessionError && error.code === "bad_request") {
    const nameless = new URLSearchParams(query);
    nameless.delete("name");
    parts.push(button("Join without that name", nameless));
  }
  return parts;
}

function button(label: string, query: URLSearchParams): HTMLElement {
  const made = element("button", "", label);
  made.addEventListener("click", () => location.replace(`?${query}`));
  return made;
}
