// The overlay that `sametick dev` adds to a game's page. It loads before the page's own
// script, and so hears of the session that the page connects.
import type { Session } from "sametick";
import type { Relay } from "sametick/relay";
import { Meters } from "./meters.ts";
import { createPanel } from "./panel.ts";
import { followSaves } from "./saves.ts";
import { createSliders } from "./sliders.ts";

const REFRESH_MS = 500;

const meters = new Meters();
createPanel(meters.headline, meters.table, createSliders());
let session: Session | undefined;
addEventListener("sametick:session", (event) => {
  session = (event as CustomEvent<Session>).detail;
  meters.watch(session);
});
addEventListener("sametick:relay", (event) => meters.watch((event as CustomEvent<Relay>).detail));
void followSaves(() => session);
setInterval(() => meters.refresh(performance.now()), REFRESH_MS);
