import type { Entity, GameTypes, Session } from "sametick";
import type { Hud } from "./hud.ts";

/** What it returns gives the body for a camera to follow: the own one or, for a spectator, a player's. */
export function follower<Game extends GameTypes>(
  session: Session<Game>,
  canvas: EventTarget,
  hud: Hud,
): () => Entity | undefined {
  if (!session.spectator) return () => session.me();
  hud.showHelp({ Click: "Watch the next player" });
  let followed = "";
  const indexOfFollowed = (): number => session.players.findIndex(({ id }) => id === followed);
  const next = (): void => {
    followed = session.players[(indexOfFollowed() + 1) % session.players.length]?.id ?? "";
  };
  canvas.addEventListener("click", next);
  return () => {
    if (indexOfFollowed() < 0) next();
    return followed ? session.entities().find(({ owner }) => owner === followed) : undefined;
  };
}
