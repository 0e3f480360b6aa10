// The server's lobby routes. docs/protocol-lobby.md is the standard.

import { PROTOCOL } from "../netcode/relay/messages.ts";
import { CODE_UNAVAILABLE, CODE_UNREACHABLE, type Grant as RoomGrant, SessionError } from "../seats/protocol.ts";
import { type ListOptions, type Settled, settleList } from "./options.ts";

/** How long a request, or the opening of a socket, may take. */
export const ATTEMPT_TIMEOUT = 5000;
/** How long the answer to a resume may take, while another node is left to ask. */
const RESUME_TIMEOUT = 2000;

export interface Lobby {
  /** Ten digits. It stays for as long as the lobby does. */
  code: string;
  /** The name and the map are any text that the lobby's maker chose. Never write them into a page as markup. */
  name: string;
  map: string;
  players: number;
  maxPlayers: number;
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
export interface Grant extends Pick<RoomGrant, "resume" | "ticket" | "websocket" | "webtransport" | "nodes"> {
  lobby: Lobby;
  epoch: number;
  /** The one that the server vouches for. */
  name?: string;
}

type Route = "list" | "create" | "join";

/** Whether another server, or the same one later, may answer otherwise. */
export function passes(error: unknown): boolean {
  return !(error instanceof SessionError) || [CODE_UNREACHABLE, CODE_UNAVAILABLE].includes(error.code);
}

/**
 * Tries the servers in turn, and returns an answer that has the member `sign`, with the address that gave it. It throws
 * a `SessionError`: a refusal, or "unreachable".
 */
export async function ask<Answer>(
  { bases, game, map, physics, layout }: Settled,
  route: Route,
  members: object,
  sign: keyof Answer,
): Promise<[Answer, URL]> {
  const body = JSON.stringify({ protocol: PROTOCOL, game, map, physics, ...layout, ...members });
  for (let i = 0; ; i++) {
    const [address, last] = [new URL(route, bases[i]), i === bases.length - 1];
    try {
      return [
        await post(address, body, "resume" in members && !last ? RESUME_TIMEOUT : ATTEMPT_TIMEOUT, sign),
        address,
      ];
    } catch (error) {
      if (last || !passes(error)) throw error;
    }
  }
}

async function post<Answer>(address: URL, body: string, timeout: number, sign: keyof Answer): Promise<Answer> {
  const signal = AbortSignal.timeout(timeout);
  let response: Response;
  try {
    // Without a content type the request needs no preflight, which saves a round trip.
    response = await fetch(address, { method: "POST", body, signal });
  } catch (cause) {
    throw new SessionError(CODE_UNREACHABLE, `${address} did not answer: ${(cause as Error).message}`);
  }
  const answer: (Answer & Partial<SessionError>) | undefined = await response.json().catch(() => undefined);
  if (response.ok && answer?.[sign]) return answer;
  if (!response.ok && typeof answer?.code === "string") throw new SessionError(answer.code, String(answer.message));
  if (signal.aborted) throw new SessionError(CODE_UNREACHABLE, `${address} did not finish its answer in time`);
  throw new SessionError(
    CODE_UNREACHABLE,
    `${address} answered ${response.status}, and not as a server of lobbies does`,
  );
}

/** One page of a game's public lobbies. It rejects with a `SessionError`, or with a `TypeError` for a bad option. */
export async function listLobbies(options: ListOptions): Promise<LobbyPage> {
  const members = { limit: options?.limit, after: options?.after };
  return (await ask<LobbyPage>(settleList(options), "list", members, "lobbies"))[0];
}
