import { expect } from "vitest";
import type { Entity, Player } from "../../sdk/index.ts";

/** What one client sees of its room. */
export interface View {
  id: string;
  players: Pick<Player, "id" | "name" | "away">[];
  entities: Entity[];
}

/** A page or a Go client. */
export interface Viewer {
  id: string;
  view(): Promise<View>;
}

/** Only a failing test waits this long, so it can allow for a very busy machine. */
export const PATIENCE_MS = 45_000;

/** `expect`, tried again until it holds. */
export function eventually<T>(read: () => T | Promise<T>): ReturnType<typeof expect.poll<T>> {
  return expect.poll(read, { timeout: PATIENCE_MS, interval: 50 });
}

/** One player's body as another draws it. */
export async function bodyOf(owner: { id: string }, seenBy: Viewer): Promise<Entity> {
  const body = (await seenBy.view()).entities.find((entity) => entity.owner === owner.id);
  if (!body) throw new Error(`${seenBy.id} sees no body of ${owner.id}`);
  return body;
}
