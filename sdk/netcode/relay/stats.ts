/** The counts run on from connection to connection. */
export interface Counts {
  bytesUp: number;
  bytesDown: number;
  packetsUp: number;
  packetsDown: number;
  /** Packets that the socket did not take. */
  sendErrors: number;
  /** Own states that a newer one replaced while they waited for the link or the socket. */
  drops: number;
  /** States that came after a newer one, twice, or from a member who had left. */
  stale: number;
  missingBaselines: number;
  /** Packets and messages that were cut off, malformed or out of range. */
  invalid: number;
  /** Own states that were not finite, or out of range. */
  refused: number;
  /** Packets of another epoch, or on a connection that has ended. */
  foreign: number;
}

export interface Stats extends Counts {
  /** When they were taken, as `performance.now()` tells it. */
  at: number;
  /** This player included. */
  members: number;
  /** The round trip to the host, in milliseconds. */
  ping: number;
  /** The recent share of sent packets that were lost. A revision that the host skipped is not loss. */
  loss: number;
  /** How many milliseconds the last state waited for the link or the socket. */
  queueTime: number;
}

export function newCounts(): Counts {
  return {
    bytesUp: 0,
    bytesDown: 0,
    packetsUp: 0,
    packetsDown: 0,
    sendErrors: 0,
    drops: 0,
    stale: 0,
    missingBaselines: 0,
    invalid: 0,
    refused: 0,
    foreign: 0,
  };
}

/** The kilobytes a second between two sets of figures. */
export function rates(later: Stats, earlier: Stats): { up: number; down: number } {
  const elapsed = later.at > earlier.at ? later.at - earlier.at : Infinity;
  return { up: (later.bytesUp - earlier.bytesUp) / elapsed, down: (later.bytesDown - earlier.bytesDown) / elapsed };
}
