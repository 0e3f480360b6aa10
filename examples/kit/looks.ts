import type { Session } from "sametick";
import { DANGER, OWN_COLOUR, seatColour, WHITE } from "./theme.ts";

export interface Look {
  name: string;
  colour: string;
  own: boolean;
  away: boolean;
}

/** How a player is shown, in the colour of their seat. A shot or an event can outlast the player whom it names. */
export function lookOf(session: Pick<Session, "id" | "players">, id: string): Look {
  const player = session.players.find((candidate) => candidate.id === id);
  if (!player) return { name: "Someone", colour: WHITE, own: false, away: false };
  const own = id === session.id;
  const name = player.name.trim() || `Player ${player.seat}`;
  return { name, colour: own ? OWN_COLOUR : seatColour(player.seat), own, away: player.away };
}

/** `health` is from 0 to 1. */
export function healthColour(health: number): string {
  if (health > 0.6) return "#5ee68a";
  return health > 0.3 ? "#ffc145" : DANGER;
}
