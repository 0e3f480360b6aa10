import type { Session } from "sametick";
import { element, setText } from "./dom.ts";
import type { Hud } from "./hud.ts";
import { type Look, lookOf } from "./looks.ts";

const BLUE = { name: "Blue", colour: "#3d9bff" };
const ORANGE = { name: "Orange", colour: "#ff8a2b" };

const STYLE = `
.tally { top: 12px; left: 50%; translate: -50%; display: flex; padding: 0; overflow: hidden; font-size: 15px; line-height: 40px; font-variant-numeric: tabular-nums; }
.tally > * { min-width: 28px; padding: 0 12px; text-align: center; white-space: nowrap; }
.tally b { font-size: 24px; }
.tally b:first-child { background: ${BLUE.colour}; }
.tally b:last-child { background: ${ORANGE.colour}; }
.call { top: 24%; width: 100%; font-size: 52px; font-weight: 800; text-align: center; text-shadow: 0 3px 0 #0008; }
.toast { text-shadow: 0 2px 0 #0008; }
`;

/** Team 1 or 2. */
export function teamOf(team: number): { name: string; colour: string } {
  return team === 1 ? BLUE : ORANGE;
}

/** A player's name in their team's colour, for a line of the HUD or a row of the scoreboard. */
export function memberOf(session: Pick<Session, "id" | "players">, id: string): Look {
  const player = session.players.find((one) => one.id === id);
  return { ...lookOf(session, id), ...(player && { colour: teamOf(player.team).colour }) };
}

/** Two teams' scores at the top of the HUD, and a large call in its middle. It may be shown every frame. */
export class Tally {
  readonly #scores = [element("b", ""), element("b", "")] as const;
  readonly #between = element("span", "");
  readonly #call = element("div", "call");

  constructor(hud: Hud) {
    const [blue, orange] = this.#scores;
    document.head.append(element("style", "", STYLE));
    hud.root.append(element("div", "tally panel", blue, this.#between, orange), this.#call);
  }

  show(score: readonly number[], between: string, call: string): void {
    for (const [i, node] of this.#scores.entries()) setText(node, String(score[i] ?? 0));
    setText(this.#between, between);
    setText(this.#call, call);
  }
}
