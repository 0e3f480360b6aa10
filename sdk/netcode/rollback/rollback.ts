// The client's end of the model in which every machine runs the game. It steps a confirmed room by the host's frames,
// and a predicted one ahead of that on guesses. It has no clock or socket. docs/protocol-rollback.md has the rules.

// The first byte of a reliable message from the host, besides those of every model.
export const MESSAGE_SNAPSHOT = 2;
export const MESSAGE_PIECE = 3;
export const MESSAGE_FRAME = 4;

// The same from a client.
export const MESSAGE_HASH = 3;
export const MESSAGE_MISMATCH = 4;
export const MESSAGE_ASK = 5;

/** How long frames and inputs are kept. */
export const KEEP_SECONDS = 5;

/** Comes before a snapshot's pieces. */
export interface SnapshotHead {
  /** Counts the link's snapshots from 1. */
  number: number;
  tick: number;
  size: number;
  /** Those that the room opened with. */
  seed: bigint;
  options: Uint8Array;
  /** The number of the client's last command that has run. */
  commands: number;
  /** The client's hash of this tick was wrong. */
  mismatch: boolean;
  /** How many of the bytes come before the state. They list the events of the ticks that the client will pass over. */
  past: number;
}

export interface PastEvent {
  tick: number;
  type: string;
  source: string;
  data: Uint8Array;
}

/** The data of a `$mismatch` event: where this client's confirmed room had left the server's. It has been put right. */
export interface Mismatch {
  player: string;
  /** The first hashed one that differed. */
  tick: number;
  /** Both are empty if the field is no entity's. */
  behavior: string;
  entity: string;
  field: string;
  /** It has the server's value, and then the client's. */
  detail: string;
}
