import type { Session } from "sametick";
import { element } from "../../kit/dom.ts";
import { Gauge } from "../../kit/gauge.ts";
import type { Hud } from "../../kit/hud.ts";
import { Scoreboard } from "../../kit/scoreboard.ts";
import { memberOf, Tally, teamOf } from "../../kit/teams.ts";
import { DANGER } from "../../kit/theme.ts";
import { FULL_HP, KILLS_TO_WIN, type Shooter } from "../rules.ts";

/** The scoreboard has the best of a big room, and the player. */
const ROWS = 8;

const STYLE = `
.sight, .marker { top: 50%; left: 50%; translate: -50% -50%; }
.sight { width: 4px; height: 4px; border: 1px solid #000a; border-radius: 50%; background: #fff; }
.marker { color: ${DANGER}; font: 34px/1 sans-serif; opacity: 0; }
.wound { inset: 0; background: radial-gradient(transparent 45%, ${DANGER}b0); opacity: 0; }
`;

/** Adds the sight, the scores, the kills and the gauges to the HUD. Call what it returns in each frame. */
export function createPanels(hud: Hud, session: Session<Shooter>): (grenadeCharge: number, aiming: boolean) => void {
  const tally = new Tally(hud);
  const scoreboard = new Scoreboard(hud, ["Kills", "Deaths"]);
  const health = new Gauge(hud.gauges);
  const grenade = new Gauge(hud.gauges);
  const marker = element("div", "marker", "✕");
  const wound = element("div", "wound");
  document.head.append(element("style", "", STYLE));
  hud.root.prepend(wound, element("div", "sight"), marker);

  const flash = ({ by, hurt }: Shooter["events"]["shot" | "blast"]): void => {
    if (hurt.includes(session.id)) wound.animate({ opacity: [1, 0] }, 500);
    else if (by === session.id && hurt.length > 0) marker.animate({ opacity: [1, 0] }, 300);
  };
  session.on("shot", flash);
  session.on("blast", flash);
  session.on("kill", ({ by, target }) => {
    const [killer, victim] = [memberOf(session, by), memberOf(session, target)];
    if (by === target) hud.report(victim, "stood too near a grenade");
    else hud.report(killer, "took out", victim);
    if (victim.own) hud.announce("Taken out by", killer);
    else if (killer.own) hud.announce("You took out", victim);
  });

  return (grenadeCharge: number, aiming: boolean): void => {
    const { score, winner } = session.shared;
    tally.show(score, `to ${KILLS_TO_WIN}`, winner ? `${teamOf(winner).name} wins` : aiming ? "" : "Click to play");
    const hp = session.me()?.hp ?? 0;
    health.show(hp > 0 ? `Health ${hp}` : "Respawning", hp / FULL_HP, hp > 40 ? "#7ee05a" : DANGER);
    grenade.showCharge("Grenade", grenadeCharge);

    const bodies = session.entities().filter(({ owner }) => owner);
    bodies.sort((a, b) => b.kills - a.kills || a.deaths - b.deaths);
    const shown = bodies.filter(({ owner }, rank) => rank < ROWS || owner === session.id);
    scoreboard.show(shown.map((body) => ({ ...memberOf(session, body.owner), figures: [body.kills, body.deaths] })));
  };
}
