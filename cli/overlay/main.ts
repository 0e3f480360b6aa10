// The network overlay that `sametick dev` adds to a game's page. It loads before the page's own
// script, and so hears of the session that the page connects.
import type { Session } from "sametick";
import { Meters } from "./meters.ts";
import { createPanel } from "./panel.ts";
import { createSliders } from "./sliders.ts";

const REFRESH_MS = 500;

const meters = new Meters();
createPanel(meters.headline, meters.table, createSliders());
addEventListener("sametick:session", (event) => meters.watch((event as CustomEvent<Session>).detail));
setInterval(() => meters.refresh(performance.now()), REFRESH_MS);
