import type { Session } from "sametick";
import type { Hud } from "../../kit/hud.ts";
import { Scoreboard } from "../../kit/scoreboard.ts";
import { memberOf, Tally, teamOf } from "../../kit/teams.ts";
import { type Crates, TARGET } from "../rules.ts";

/** Adds the score and the porters' points to the HUD. Call what it returns in each frame. */
export function createPanels(hud: Hud, session: Session<Crates>): () => void {
  const tally = new Tally(hud);
  const scoreboard = new Scoreboard(hud, ["Points"]);
  hud.gauges.append("Push a crate into your team's ring for 1 point, or ride it in for 2");
  session.on("delivered", ({ team, by, points }) => {
    hud.report(by ? memberOf(session, by) : teamOf(team), points > 1 ? "rode one in" : "brought one in");
  });

  return (): void => {
    const { score, endsAt } = session.shared;
    tally.show(score, `First to ${TARGET}`, endsAt > 0 ? `${teamOf(score[0] > score[1] ? 1 : 2).name} wins` : "");
    const porters = session.entities().filter(({ kind }) => kind === "porter");
    porters.sort((a, b) => a.flags - b.flags || b.points - a.points);
    scoreboard.show(porters.map((porter) => ({ ...memberOf(session, porter.owner), figures: [porter.points] })));
  };
}
