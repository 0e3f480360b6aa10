import { element, setText } from "../../kit/dom.ts";
import { Gauge } from "../../kit/gauge.ts";
import type { Hud } from "../../kit/hud.ts";
import { WHITE } from "../../kit/theme.ts";
import { type Look, teamLook } from "./looks.ts";
import { BLUE, RED, SECOND, type Seat } from "./rules.ts";

const ENDINGS = { "": "", tower: "A tower has fallen.", time: "Time ran out.", abandoned: "The room is closing." };

/** Where the round stands: towers, score and clock, and a banner whenever the player cannot play. */
export class Round {
  readonly #session: Seat;
  readonly #towers: Map<number, Gauge>;
  readonly #blue = element("b", "");
  readonly #red = element("b", "");
  readonly #clock = element("time", "");
  readonly #heading = element("h2", "");
  readonly #detail = element("p", "");
  readonly #rematch = element("button", "");
  readonly #banner = element("div", "round banner panel", this.#heading, this.#detail, this.#rematch);

  constructor(hud: Hud, session: Seat) {
    this.#session = session;
    const bar = element("div", "standing panel");
    const blueTower = new Gauge(bar);
    bar.append(this.#blue, this.#clock, this.#red);
    this.#towers = new Map([
      [BLUE, blueTower],
      [RED, new Gauge(bar)],
    ]);
    this.#blue.style.color = teamLook(BLUE).colour;
    this.#red.style.color = teamLook(RED).colour;
    this.#rematch.addEventListener("click", () => this.vote());
    hud.root.append(bar, this.#banner);
  }

  vote(): void {
    const session = this.#session;
    if (session.status === "connected" && session.me() && session.shared.phase === "over") session.send("rematch");
  }

  show(): void {
    const { id, status, shared } = this.#session;
    const { phase, clock, score, records } = shared;
    setText(this.#blue, `${score.blue}`);
    setText(this.#red, `${score.red}`);
    setText(this.#clock, `${Math.floor(clock / 60)}:${`${clock % 60}`.padStart(2, "0")}`);
    for (const { kind, flags, hp, maxHp } of this.#session.entities()) {
      if (kind === "tower") this.#towers.get(flags)?.show(`♜ ${hp}`, hp / maxHp, teamLook(flags).colour);
    }

    const news = this.#news();
    // The kit's own banner takes this place while the session is not connected.
    this.#banner.hidden = !news || status !== "connected";
    if (!news) return;
    setText(this.#heading, news.name);
    setText(this.#detail, news.detail);
    this.#heading.style.color = news.colour;
    const votes = Object.values(records).map((record) => record.rematch);
    setText(this.#rematch, `Rematch (R) · ${votes.filter(Boolean).length} of ${votes.length}`);
    this.#rematch.hidden = phase !== "over";
    this.#rematch.disabled = records[id]?.rematch !== false;
  }

  #news(): (Look & { detail: string }) | undefined {
    const { phase, clock, winner, ending } = this.#session.shared;
    const me = this.#session.me();
    const { name, colour } = teamLook(phase === "over" ? winner : (me?.flags ?? 0));
    switch (phase) {
      case "waiting":
        return { name: "Waiting for an opponent", colour: WHITE, detail: "Send a friend the room's link." };
      case "countdown":
        if (!me) return { name: `${clock}`, colour, detail: "The match is about to start." };
        return { name: `${clock}`, colour, detail: `You are ${name}. Follow your minions, and topple the far tower.` };
      case "over": {
        const verdict = !me ? "" : winner === me.flags ? "Victory!" : "Defeat.";
        return { name: `${name} wins`, colour, detail: `${winner ? verdict : "A draw."} ${ENDINGS[ending]}` };
      }
      default:
        if (me?.hp !== 0) return undefined;
        return { name: `${Math.ceil(me.respawn / SECOND)}`, colour, detail: "You will be back at your fountain." };
    }
  }
}
