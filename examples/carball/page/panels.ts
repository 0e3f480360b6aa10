import type { Session } from "sametick";
import { Gauge } from "../../kit/gauge.ts";
import type { Hud } from "../../kit/hud.ts";
import { Scoreboard } from "../../kit/scoreboard.ts";
import { memberOf, Tally, teamOf } from "../../kit/teams.ts";
import type { Carball } from "../rules.ts";

/** Adds the score, the clock, the scorers and the boost to the HUD. Call what it returns in each frame. */
export function createPanels(hud: Hud, session: Session<Carball>): () => void {
  const tally = new Tally(hud);
  const scoreboard = new Scoreboard(hud, ["Goals"]);
  const boost = new Gauge(hud.gauges);
  session.on("goal", ({ team, by }) => {
    hud.report(by ? memberOf(session, by) : teamOf(team), "scored");
  });

  return (): void => {
    const { phase, until, score, seconds } = session.shared;
    const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const calls = {
      kickoff: String(Math.max(1, Math.ceil((until - session.tick) / session.tickHz))),
      play: "",
      goal: "Goal!",
      over: `${teamOf(score[0] > score[1] ? 1 : 2).name} wins`,
    };
    tally.show(score, seconds === 0 && score[0] === score[1] ? "Golden goal" : clock, calls[phase]);

    const fuel = session.me()?.fuel ?? 0;
    boost.show(`Boost ${Math.round(fuel * 100)}`, fuel, "#ffd24a");
    const cars = session.entities().filter(({ kind }) => kind === "car");
    cars.sort((a, b) => a.flags - b.flags || b.goals - a.goals);
    scoreboard.show(cars.map((car) => ({ ...memberOf(session, car.owner), figures: [car.goals] })));
  };
}
