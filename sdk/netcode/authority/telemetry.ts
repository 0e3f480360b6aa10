import type { Transport } from "../../seats/protocol.ts";

/** What a session has measured, and counted since it began. */
export class Telemetry {
  /** That of the latest connection. It is empty offline. */
  transport: Transport | "" = "";
  /** It includes the wait for the server's tick. */
  roundTripMs = 0;
  /** The 99th percentile of a state's lateness. */
  jitterMs = 0;
  /** How far behind other bodies are drawn. */
  viewDelayMs = 0;
  /** The recent share of packets that did not reach the server, from 0 to 1. */
  loss = 0;
  /** Bytes of packets, without the transport's framing. */
  bytesDown = 0;
  bytesUp = 0;
  inputsSent = 0;
  /** Those of `inputsSent` that the server has dealt with. */
  inputsApplied = 0;
  /** The ticks of which a state has arrived. */
  states = 0;
  /** The game's events. */
  events = 0;
  frames = 0;
  /** Those of `frames` that had no state to draw toward. */
  framesStarved = 0;
  /** The times that the own body was predicted wrongly. */
  corrections = 0;
  /** The times that it jumped, for a large error or a new epoch. */
  snaps = 0;
  projectilesPredicted = 0;
  projectilesConfirmed = 0;
  projectilesRejected = 0;
  /** How much later than predicted the server launched the last own shot. */
  lastProjectileLeadMs = 0;
  reconnects = 0;
  /** Packets that were dropped as unreadable. */
  badPackets = 0;
  /** Under rollback: the times that the predicted room was put back, and how far it now is past the confirmed one. */
  rollbacks = 0;
  ticksAhead = 0;
  /** The snapshots that were loaded, and those of them that put a wrong state right. */
  snapshots = 0;
  mismatches = 0;
}
