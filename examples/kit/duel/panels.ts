import type { Session } from "sametick";
import { Gauge } from "../gauge.ts";
import type { Hud } from "../hud.ts";
import { healthColour, lookOf } from "../looks.ts";
import { Scoreboard } from "../scoreboard.ts";
import type { Hit, Rules } from "./rules.ts";

/** A duel's part of the HUD: scores, kills, health and cooldowns. */
export class Panels {
  readonly #hud: Hud;
  readonly #session: Session;
  readonly #rules: Rules;
  readonly #scoreboard: Scoreboard;
  readonly #health: Gauge;
  readonly #bolt: Gauge;
  readonly #rifle: Gauge;
  /** Own kills since the last own death. */
  #streak = 0;

  constructor(hud: Hud, session: Session, rules: Rules) {
    this.#rules = rules;
    this.#hud = hud;
    this.#session = session;
    this.#scoreboard = new Scoreboard(hud, ["Kills", "Deaths"]);
    this.#health = new Gauge(hud.gauges);
    this.#bolt = new Gauge(hud.gauges);
    this.#rifle = new Gauge(hud.gauges);
    session.on<Hit>("hit", (hit) => {
      if (hit.hp === 0) this.#reportKill(hit);
    });
  }

  show(boltCharge: number, rifleCharge: number): void {
    const hp = Math.round(this.#session.me()?.hp ?? 0);
    const health = hp / this.#rules.FULL_HP;
    this.#health.show(`Health ${hp}`, health, healthColour(health));
    this.#bolt.showCharge("Bolt", boltCharge);
    this.#rifle.showCharge("Rifle", rifleCharge);

    // A body's flags count its kills, and its epoch its lives.
    const bodies = this.#session.entities().filter((entity) => entity.kind === "player");
    bodies.sort((a, b) => b.flags - a.flags || a.epoch - b.epoch || a.id.localeCompare(b.id));
    this.#scoreboard.show(
      bodies.map((body) => ({ ...lookOf(this.#session, body.owner), figures: [body.flags, body.epoch - 1] })),
    );
  }

  #reportKill(hit: Hit): void {
    const killer = lookOf(this.#session, hit.by);
    const victim = lookOf(this.#session, hit.target);
    this.#hud.report(killer, "took out", victim);
    if (victim.own) {
      this.#streak = 0;
      this.#hud.announce("Taken out by", killer);
    } else if (killer.own) {
      this.#streak++;
      this.#hud.announce("You took out", victim, this.#streak > 1 ? `· ${this.#streak} in a row` : "");
    }
  }
}
