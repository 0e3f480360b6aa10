// The HUD: the points, who is how far along, and the calls.

import type { Session } from "sametick";
import { element, setText } from "../../kit/dom.ts";
import type { Hud } from "../../kit/hud.ts";
import { type Look, lookOf } from "../../kit/looks.ts";
import { Scoreboard } from "../../kit/scoreboard.ts";
import { FINISH } from "../course.ts";
import { CUP_POINTS, type Platformer, TICK_HZ } from "../rules.ts";

const PLACES = ["first", "second", "third", "fourth"];
/** The race's clock shows only near its end. */
const CLOCK_SECONDS = 10;

const STYLE = `
.track { top: 28px; left: 32%; width: 36%; height: 6px; border-radius: 3px; background: #0a0f1ea0; }
.track i { position: absolute; top: -4px; width: 14px; height: 14px; margin-left: -7px; border-radius: 5px; }
.call { top: 28%; width: 100%; font-size: 46px; font-weight: 800; text-align: center; text-shadow: 0 3px 0 #0008; }
`;

export class Panels {
  readonly #session: Session<Platformer>;
  readonly #scoreboard: Scoreboard;
  readonly #dots = PLACES.map(() => element("i", ""));
  readonly #call = element("div", "call");

  constructor(hud: Hud, session: Session<Platformer>) {
    this.#session = session;
    this.#scoreboard = new Scoreboard(hud, [`Points of ${CUP_POINTS}`]);
    hud.gauges.remove();
    document.head.append(element("style", "", STYLE));
    hud.root.append(element("div", "track", ...this.#dots), this.#call);
    // Words wait until they are certain. Sparks need not.
    const certain = { at: "confirmed" } as const;
    const named = (id: string): Look => lookOf(session, id);
    session.on("stomped", ({ by, target }) => hud.report(named(by), "stomped on", named(target)), certain);
    session.on("finished", ({ by, place }) => hud.report(named(by), `came ${PLACES[place - 1] ?? "last"}`), certain);
  }

  show(): void {
    const session = this.#session;
    const racers = session.entities();
    const scores = racers.map(({ id, points }) => ({ ...lookOf(session, id), figures: [points] }));
    for (const [i, dot] of this.#dots.entries()) {
      dot.style.background = scores[i]?.colour ?? "none";
      dot.style.left = `${100 * Math.max(0, Math.min(1, (racers[i]?.x ?? 0) / FINISH))}%`;
    }
    this.#scoreboard.show(scores.sort((a, b) => (b.figures[0] ?? 0) - (a.figures[0] ?? 0)));
    setText(this.#call, this.#words());
  }

  #words(): string {
    const session = this.#session;
    const { phase, until, champion } = session.shared;
    const seconds = Math.max(1, Math.ceil((until - session.tick) / TICK_HZ));
    const place = PLACES[(session.me()?.place ?? 0) - 1];
    if (champion) return `${lookOf(session, champion).name} takes the cup`;
    if (place) return `You came ${place}`;
    if (phase === "result") return "The race is over";
    return phase === "ready" || seconds <= CLOCK_SECONDS ? String(seconds) : "";
  }
}
