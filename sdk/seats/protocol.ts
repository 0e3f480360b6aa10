// The join step's requests and answers, and the timeouts of a connection.

/** The silence after which a player is away, and their client starts to resume. */
export const AWAY_AFTER = 1500;
/** The silence after which the server closes a connection. */
export const GIVE_UP_AFTER = 10_000;

/** The one refusal after which another server may say yes. */
export const CODE_UNAVAILABLE = "unavailable";
/** A server that did not answer. */
export const CODE_UNREACHABLE = "unreachable";

/** What carries a session's packets: WebSocket, or WebTransport. */
export type Transport = "ws" | "webtransport";

/** What a client posts to ask for a seat, or for its seat back. */
export interface Request {
  protocol?: number;
  game?: string;
  room?: string;
  key?: string;
  name?: string;
  version?: string;
  /** For the server's `Authenticate`. */
  auth?: string;
  /** For the game, if the request creates a room. */
  options?: unknown;
  /** What a room's metadata must hold, when any room will do. */
  filter?: unknown;
  spectate?: boolean;
  private?: boolean;
  party?: Party;
  /** Under rollback, it runs the code that the server sends. */
  runs?: "script";
  /** The token of a seat that the client holds. */
  resume?: string;
  /** The number of the link that it still has. */
  link?: number;
  /** What the client will try first. The server has no use for it. */
  transport?: Transport;
}

/** `size` players, who each give the same `key`. */
export interface Party {
  key: string;
  size: number;
}

/** Admits one connection to a seat. */
export interface Grant {
  ticket: string;
  resume: string;
  link: number;
  /** How long the seat outlives a connection. */
  reconnectSeconds: number;
  /** An address, relative to that of the request. */
  websocket: string;
  /** A port on `host` or else that of the request, and the SHA-256, in base64, of the only certificates to trust. */
  webtransport?: { host?: string; port: number; hashes?: string[] };
  /** Other addresses of the join step, at which the seat can be resumed. */
  nodes?: string[];
  /** Only under rollback. */
  script?: Script;
}

/** Where a game's code is. */
export interface Script {
  /** Relative to the address of the request. */
  url: string;
  /** Its SHA-256, in hex. */
  hash: string;
}

/** Why a seat was refused, or has ended. */
export class SessionError extends Error {
  override readonly name: string = "SessionError";
  /** For programs, such as "room_full" or "revoked". docs/protocol.md lists them. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}
