import type { Session } from "sametick";
import { DANGER, OWN_COLOUR, seatColour, WHITE } from "../../kit/theme.ts";
import { FULL_HP } from "./rules.ts";

export interface Look {
  name: string;
  colour: string;
  own: boolean;
  away: boolean;
}

/** How a player is shown. A bolt or an event can outlast the player whom it names. */
export function lookOf(session: Session, id: string): Look {
  const player = session.players.find((candidate) => candidate.id === id);
  if (!player) return { name: "Someone", colour: WHITE, own: false, away: false };
  const own = id === session.id;
  const name = player.name.trim() || `Player ${player.seat}`;
  return { name, colour: own ? OWN_COLOUR : seatColour(player.seat), own, away: player.away };
}

export function healthColour(hp: number): string {
  if (hp > FULL_HP * 0.6) return "#5ee68a";
  return hp > FULL_HP * 0.3 ? "#ffc145" : DANGER;
}
