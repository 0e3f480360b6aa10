import { CODE_UNREACHABLE, type Request, type SessionError } from "../seats/protocol.ts";
import { Network } from "./network.ts";
import { type ConnectOptions, checkOptions, joinAddresses } from "./options.ts";
import { recall } from "./reload.ts";
import { Session } from "./session.ts";

/**
 * Asks a server for a seat, and resolves once the room's first state has come. A refusal rejects with a
 * `SessionError`, and a bad option with a `TypeError`.
 */
export function connect(options: ConnectOptions = {}): Promise<Session> {
  return connectAt(options, 0);
}

/** `start` is where the link's counters begin, as on the host: 0, except to test their wrap. */
export async function connectAt(options: ConnectOptions, start: number): Promise<Session> {
  checkOptions(options);
  const { urls, ...request } = options;
  const addresses = joinAddresses(urls);
  if (typeof WebSocket === "undefined") {
    throw new TypeError("connect: there is no WebSocket here; run Node 20 with --experimental-websocket");
  }
  const recalled = recall(addresses, request);
  let session: Session | undefined;
  if (recalled) {
    try {
      session = await open([recalled.address], { ...request, resume: recalled.token }, start);
    } catch (error) {
      // A seat that is gone calls for a fresh join. One that was only out of reach may still be there.
      if ((error as SessionError).code === CODE_UNREACHABLE) {
        recalled.putBack();
        addresses.splice(addresses.indexOf(recalled.address), 1);
        if (addresses.length === 0) throw error;
      }
    }
  }
  session ??= await open(addresses, request, start);
  // The development overlay listens for this.
  globalThis.dispatchEvent?.(new CustomEvent("sametick:session", { detail: session }));
  return session;
}

async function open(addresses: readonly string[], request: Request, start: number): Promise<Session> {
  const network = new Network(addresses, request, start);
  return new Session(network, await network.start());
}
