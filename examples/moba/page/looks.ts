import { WHITE } from "../../kit/theme.ts";
import { BLUE, RED, type Seat } from "./rules.ts";

export const GOLD = "#ffd35c";
export const STUN = "#c9a2ff";
export const HEALTH = "#5ee68a";

export interface Look {
  name: string;
  colour: string;
}

const TEAMS: Record<number, Look> = {
  [BLUE]: { name: "Blue", colour: "#4da6ff" },
  [RED]: { name: "Red", colour: "#ff6070" },
};

export function teamLook(team: number): Look {
  return TEAMS[team] ?? { name: "Nobody", colour: WHITE };
}

/** How a unit is named. A hero's id is its player's, and an attacker in the fog has none. */
export function lookOf(session: Seat, id: string): Look {
  const player = session.players.find((candidate) => candidate.id === id);
  if (player) return { name: player.name.trim() || `Player ${player.seat}`, colour: teamLook(player.team).colour };
  const unit = session.entities().find((candidate) => candidate.id === id);
  return unit ? { name: `A ${unit.kind}`, colour: teamLook(unit.flags).colour } : { name: "Someone", colour: WHITE };
}
