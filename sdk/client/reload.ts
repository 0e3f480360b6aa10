// Keeps a seat's token in sessionStorage, so that the page gets the seat back after a reload.

import type { Request } from "../seats/protocol.ts";

/** The names of a room. Either gets a friend into it, as the option `room`. */
export interface Room {
  readonly id: string;
  readonly code: string;
}

interface Kept extends Room {
  /** Its link's number tells this page's record from that of a page that has taken the seat over. */
  request: Request;
}

/**
 * For each place in the storage that this page has claimed, the records of its open sessions. The oldest is the one
 * stored. A claimed place is not read again, so a second `connect` is a new player.
 */
const claimed = new Map<string, string[]>();

function placeOf(address: string, { game }: Request): string {
  return `sametick:${address}:${game ?? ""}`;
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
      return suits(kept, request) && kept.request.resume;
    });
    if (typeof token !== "string") continue;
    claimed.set(place, []);
    return { address, token, putBack: () => void (claimed.get(place)?.length === 0 && claimed.delete(place)) };
  }
  return undefined;
}

/** A page may have put the code of the room that it was given into its own address since. */
function suits({ id, code, request: before }: Kept, { room, key }: Request): boolean {
  if (room && [id, code].some((name) => name.toUpperCase() === room.toUpperCase())) return true;
  return (room || "") === (before.room || "") && (key || "") === (before.key || "");
}

/** Keeps a seat, and returns what forgets it. */
export function keep(address: string, request: Request, room: Room): () => void {
  const place = placeOf(address, request);
  const record = JSON.stringify({ ...room, request } satisfies Kept);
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
