// Asks a server about its rooms. It is fetched on demand.

import type { Rule } from "./options.ts";
import type { Tools } from "./rooms.ts";

const ATTEMPT_TIMEOUT = 5000;
/** While another server is left to ask. One that was passed over has the whole time at the end. */
const HASTY_TIMEOUT = 2000;

/** Whose rooms to look at. Each may be left out. */
export interface ListOptions {
  /** Servers' http(s) addresses, tried in turn. The default is the page's origin. */
  urls?: readonly string[];
  /** One of the server's games. A list's default is its first. */
  game?: string;
  /** What a room's metadata must hold, key for key. */
  filter?: object;
  /** The size of a page, up to 100. The default is 20. */
  limit?: number;
  /** The `next` of the page before. */
  after?: string;
}

/** An open room. Its `id` or `code` joins it, as the option `room`. */
export interface RoomListing {
  id: string;
  code: string;
  game: string;
  /** The seats that are held or promised. */
  players: number;
  maxPlayers: number;
  locked: boolean;
  metadata?: unknown;
}

/** The last has no `next`. */
export interface RoomPage {
  rooms: RoomListing[];
  next?: string;
}

const TEXT: Rule = ["a string", (value) => typeof value === "string"];

const OPTIONS: Record<keyof ListOptions, Rule> = {
  urls: ["an array of addresses", Array.isArray],
  game: TEXT,
  filter: ["an object", (value) => typeof value === "object"],
  limit: ["a whole number", Number.isInteger],
  after: TEXT,
};

export async function list(tools: Tools, options: ListOptions = {}, room?: string): Promise<RoomPage> {
  const [checkMembers, joinAddresses, SessionError] = tools;
  checkMembers(room === undefined ? "listRooms" : "findRoom", options, OPTIONS);
  const { urls, ...query } = options;
  const body = JSON.stringify({ ...query, room });
  const addresses = joinAddresses(urls).map((join) => new URL("rooms", join));
  const queue = [...addresses];
  let refusal: Error | undefined;
  for (const [i, address] of queue.entries()) {
    const hasty = i < addresses.length - 1;
    const answer = await ask(address, body, hasty ? HASTY_TIMEOUT : ATTEMPT_TIMEOUT);
    if (answer === "slow" && hasty) queue.push(address);
    if (answer === "slow") continue;
    if (Array.isArray(answer?.rooms)) return answer as RoomPage;
    if (typeof answer?.code !== "string") continue;
    refusal = new SessionError(answer.code, String(answer.message));
    if (answer.code !== "unavailable") break;
  }
  throw refusal ?? new SessionError("unreachable", `no Sametick server answered at ${addresses.join(", ")}`);
}

type Answer = Partial<RoomPage & { code: string; message: string }>;

async function ask(address: URL, body: string, patience: number): Promise<Answer | "slow" | undefined> {
  const attempt = new AbortController();
  const timeout = setTimeout(() => attempt.abort(), patience);
  try {
    return await (await fetch(address, { method: "POST", body, signal: attempt.signal })).json();
  } catch {
    return attempt.signal.aborted ? "slow" : undefined;
  } finally {
    clearTimeout(timeout);
  }
}

export async function find(tools: Tools, room: string, options?: ListOptions): Promise<RoomListing | undefined> {
  if (typeof room !== "string") throw new TypeError("findRoom: the room must be a string, its id or its code");
  return room ? (await list(tools, options, room)).rooms[0] : undefined;
}
