import type { Transport } from "../../seats/protocol.ts";

/** The counts run on from connection to connection. */
export interface Counts {
  /** Bytes of packets, without the transport's framing. */
  bytesUp: number;
  bytesDown: number;
  packetsUp: number;
  packetsDown: number;
  /** Packets that the socket did not take. */
  sendErrors: number;
  /** Own states that a newer one replaced while they waited for the link or the socket. */
  drops: number;
  /** States that came after a newer one, twice, or from a player who had left. */
  stale: number;
  missingBaselines: number;
  /** Packets and messages that were cut off, malformed or out of range. */
  badPackets: number;
  /** Own states that were not finite, or out of range. */
  refused: number;
  /** Packets of another epoch, or on a connection that has ended. */
  foreign: number;
  reconnects: number;
}

/** What a relay has measured, and counted since it began. */
export interface Telemetry extends Counts {
  /** That of the latest connection. */
  transport: Transport;
  /** This one included. */
  players: number;
  /** To the host. */
  roundTripMs: number;
  /** The recent share of sent packets that were lost, from 0 to 1. A revision that the host skipped is not loss. */
  loss: number;
  /** How long the last state waited for the link or the socket. */
  queueTimeMs: number;
  /** Kilobytes a second, over the last whole second. */
  upKBps: number;
  downKBps: number;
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
    badPackets: 0,
    refused: 0,
    foreign: 0,
    reconnects: 0,
  };
}
