// The server's lobby routes. docs/protocol-lobby.md is the standard.

import { PROTOCOL } from "../netcode/relay/messages.ts";
import { CODE_UNREACHABLE, SessionError } from "../seats/protocol.ts";
import { type ListOptions, type Settled, settleList } from "./options.ts";

/** How long a request, or the opening of a socket, may take. */
export const ATTEMPT_TIMEOUT = 5000;

export interface Lobby {
  /** Ten digits. It stays for as long as the lobby does. */
  code: string;
  /** The name and the map are any text that the lobby's maker chose. Never write them into a page as markup. */
  name: string;
  map: string;
  players: number;
  capacity: number;
  /** A page can join only those that the server hosts. */
  host: "server" | "player";
  /** Left out if this game fits. Otherwise the code with which a join would be refused. */
  mismatch?: string;
}

export interface LobbyPage {
  /** The public ones, oldest first. */
  lobbies: Lobby[];
  /** Pass it as `after` for the next page. The last page has none. */
  next?: string;
}

/** Admits one connection to a seat. */
export interface Grant {
  lobby: Lobby;
  epoch: number;
  resume: string;
  ticket: string;
  /** An address, relative to that of the request. */
  websocket: string;
}

type Route = "list" | "create" | "join";

export function addressOf({ base }: Settled, route: Route): URL {
  return new URL(`lobbies/${route}`, base);
}

/** Throws a `SessionError`: the server's refusal, or "unreachable". An answer must have the member `sign`. */
export async function ask<Answer>(
  settled: Settled,
  route: Route,
  members: object,
  sign: keyof Answer,
): Promise<Answer> {
  const { game, map, physics, layout } = settled;
  const address = addressOf(settled, route);
  const body = JSON.stringify({ protocol: PROTOCOL, game, map, physics, ...layout, ...members });
  let response: Response;
  try {
    // Without a content type the request needs no preflight, which saves a round trip.
    response = await fetch(address, { method: "POST", body, signal: AbortSignal.timeout(ATTEMPT_TIMEOUT) });
  } catch (cause) {
    throw new SessionError(CODE_UNREACHABLE, `${address} did not answer: ${(cause as Error).message}`);
  }
  const answer: (Answer & Partial<SessionError>) | undefined = await response.json().catch(() => undefined);
  if (response.ok && answer?.[sign]) return answer;
  if (!response.ok && typeof answer?.code === "string") throw new SessionError(answer.code, String(answer.message));
  throw new SessionError(
    CODE_UNREACHABLE,
    `${address} answered ${response.status}, and not as a server of lobbies does`,
  );
}

/** One page of a game's public lobbies. It rejects with a `SessionError`, or with a `TypeError` for a bad option. */
export async function listLobbies(options: ListOptions): Promise<LobbyPage> {
  return ask<LobbyPage>(settleList(options), "list", { limit: options.limit, after: options.after }, "lobbies");
}
