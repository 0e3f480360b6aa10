// Keeps a seat's token in sessionStorage, so that the page gets the seat back after a reload.

import type { Request } from "../seats/protocol.ts";

/** The names of a room. Either gets a friend into it, as the option `room`. */
export interface Room {
  readonly id: string;
  readonly code: string;
}

interface Kept extends Room {
  resume: string | undefined;
  /** It tells this page's record from that of a page that has taken the seat over. */
  link: number | undefined;
  /** Which room was asked for. */
  wish: string;
  /** Whether the join had a token. */
  signedIn: boolean;
}

/**
 * For each place in the storage that this page has claimed, the records of its open sessions. The oldest is the one
 * stored. A claimed place is not read again, so a second `connect` is a new player.
 */
const claimed = new Map<string, string[]>();

function placeOf(address: string, { game, spectate }: Request): string {
  return `sametick${spectate ? "-spectator" : ""}:${address}:${game ?? ""}`;
}

/** A room's name or key settles the room, whatever else is asked. Otherwise the rest may. */
function wishOf({ room, key, filter, options, party, private: alone }: Request): string {
  return JSON.stringify(room || key ? [room || "", key || ""] : { filter, options, party, alone });
}

/** Storage may be missing, forbidden or full, and what it holds may be anything. Play goes on without it. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/** A seat that the page held before it was loaded. */
interface Recalled {
  address: string;
  token: string;
  /** Lets a later `connect` try it again. */
  putBack(): void;
}

/** Claims the seat that was kept for one of these servers, if it is in a room that the request asks for. */
export function recall(addresses: readonly string[], request: Request): Recalled | undefined {
  for (const address of addresses) {
    const place = placeOf(address, request);
    if (claimed.has(place)) continue;
    const token = withStorage((storage) => {
      const kept: Kept = JSON.parse(storage.getItem(place) ?? "");
      return suits(kept, request) && kept.resume;
    });
    if (typeof token !== "string") continue;
    claimed.set(place, []);
    return { address, token, putBack: () => void (claimed.get(place)?.length === 0 && claimed.delete(place)) };
  }
  return undefined;
}

function suits({ id, code, wish, signedIn }: Kept, request: Request): boolean {
  // Tokens are renewed, so two cannot be compared. But one who has signed in or out since is someone else.
  if (signedIn !== !!request.auth) return false;
  // A page may have put the code of the room that it was given into its own address since.
  return wish === wishOf(request) || [id, code].some((name) => name.toUpperCase() === request.room?.toUpperCase());
}

/** Keeps the seat that was asked for with one request and is resumed with another, and returns what forgets it. */
export function keep(address: string, asked: Request, { resume, link }: Request, room: Room): () => void {
  const place = placeOf(address, asked);
  const record = JSON.stringify({ ...room, resume, link, wish: wishOf(asked), signedIn: !!asked.auth } satisfies Kept);
  const records = claimed.get(place) ?? [];
  claimed.set(place, records);
  if (records.push(record) === 1) withStorage((storage) => storage.setItem(place, record));
  return () => {
    if (!records.includes(record)) return;
    records.splice(records.indexOf(record), 1);
    withStorage((storage) => {
      if (storage.getItem(place) !== record) return;
      if (records[0]) storage.setItem(place, records[0]);
      else storage.removeItem(place);
    });
  };
}
