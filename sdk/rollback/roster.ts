import type { News } from "../client/events.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Room } from "../room/room.ts";
import { readMessage } from "../value/revive.ts";
import { NO_BYTES } from "../wire/bytes.ts";

/** A room's players and data as one player's session shows them. Each is a new object only after a change. */
export class Roster {
  players: readonly Player[] = [];
  readonly documents = { shared: {} as unknown, private: {} as unknown };
  readonly #encoded = { shared: NO_BYTES, private: NO_BYTES };

  /** Brings it up to date, and returns an event for each change. One who has left keeps their last list of players. */
  capture(room: Room, player: string, watching: boolean = false): News[] {
    const news: News[] = [];
    const own = room.players.find(({ id }) => id === player);
    const encoded = { shared: room.shared, private: own?.private ?? this.#encoded.private };
    for (const name of ["shared", "private"] as const) {
      const [was, now] = [this.#encoded[name], encoded[name]];
      this.#encoded[name] = now;
      // A tick that runs again encodes the same data anew.
      if (now === was || (now.length === was.length && now.every((byte, i) => byte === was[i]))) continue;
      this.documents[name] = readMessage(encoded[name]) ?? {};
      news.push({ type: `$${name}`, data: this.documents[name], tick: 0 });
    }
    const players = room.players.map(({ id, seat, name, guest, away, team }) => ({
      id,
      seat,
      name,
      guest,
      away,
      team,
    }));
    if ((own || watching) && JSON.stringify(players) !== JSON.stringify(this.players)) {
      this.players = players;
      news.push({ type: "$players", data: players, tick: 0 });
    }
    return news;
  }
}
