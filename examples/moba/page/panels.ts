import { Gauge } from "../../kit/gauge.ts";
import type { Hud } from "../../kit/hud.ts";
import { Scoreboard } from "../../kit/scoreboard.ts";
import { HEALTH, lookOf } from "./looks.ts";
import type { Death, Seat } from "./rules.ts";
import { DASH_COOLDOWN } from "./step.ts";
import type { Weapons } from "./weapons.ts";

/** The heroes' part of the HUD: their records and kills, and the own one's health and cooldowns. */
export class Panels {
  readonly #session: Seat;
  readonly #scoreboard: Scoreboard;
  readonly #health: Gauge;
  readonly #shot: Gauge;
  readonly #bolt: Gauge;
  readonly #dash: Gauge;

  constructor(hud: Hud, session: Seat) {
    this.#session = session;
    this.#scoreboard = new Scoreboard(hud, ["Kills", "Deaths"]);
    this.#health = new Gauge(hud.gauges);
    this.#shot = new Gauge(hud.gauges);
    this.#bolt = new Gauge(hud.gauges);
    this.#dash = new Gauge(hud.gauges);
    session.on<Death>("Death", ({ kind, attackerId, targetId }) => {
      if (kind !== "hero") return;
      const [killer, victim] = [lookOf(session, attackerId), lookOf(session, targetId)];
      hud.report(killer, "took out", victim);
      if (attackerId === session.id) hud.announce("You took out", victim);
      if (targetId === session.id) hud.announce("Taken out by", killer);
    });
  }

  show(weapons: Weapons): void {
    const session = this.#session;
    const me = session.me();
    if (me) {
      this.#health.show(`Health ${me.hp} / ${me.maxHp}`, me.hp / me.maxHp, HEALTH);
      this.#shot.showCharge("Shot", weapons.charge("shoot"));
      this.#bolt.showCharge("Stun", weapons.charge("cast"));
      // The step counts this one down on the body, so it is predicted with it.
      this.#dash.showCharge("Dash", 1 - me.dashWait / DASH_COOLDOWN);
    }
    const players = [...session.players].sort((a, b) => a.team - b.team);
    this.#scoreboard.show(
      players.map(({ id, away }) => {
        const { kills = 0, deaths = 0 } = session.shared.records[id] ?? {};
        return { ...lookOf(session, id), own: id === session.id, away, figures: [kills, deaths] };
      }),
    );
  }
}
