// Only a page that asks for WebTransport fetches this file, so it imports nothing but types.

import type { Grant } from "../seats/protocol.ts";
import type { Conn } from "../session/session.ts";
import type { Receiver } from "./websocket.ts";

/** How long the handshake may take, before WebSocket is tried. */
const PATIENCE = 1500;
/** How long a closing connection waits for its last packets to leave. */
const LINGER = 500;
/** Datagrams that may wait, each way. A browser's own limit of one would lose all that arrives during a long frame. */
const MAX_WAITING = 128;

/** With the members that have different names in different browsers. */
type Datagrams = WebTransportDatagramDuplexStream & {
  createWritable?: () => WritableStream<Uint8Array>;
  incomingMaxBufferedDatagrams?: number;
};

type Offer = Pick<Grant, "ticket" | "webtransport">;

/** A connection that tells how its sending goes. */
interface Gauged extends Conn {
  /** Returns whether it took the packet. */
  send(packet: Uint8Array): boolean;
  /** The datagrams that wait to leave. */
  unsent(): number;
}

interface GaugedReceiver extends Receiver {
  opened(conn: Gauged): void;
}

/** Connects with a grant's ticket, and settles once the receiver has the connection. */
export async function dial(
  address: string,
  grant: Offer,
  signal: AbortSignal,
  receiver: GaugedReceiver,
): Promise<void> {
  signal.throwIfAborted();
  const web = open(address, grant);
  const hangUp = (): void => {
    try {
      web.close();
    } catch {
      // Some browsers object to closing what has failed.
    }
  };
  web.closed.catch(() => {}); // the reader hears of it
  try {
    await ready(web, signal);
    carry(web.datagrams, hangUp, receiver);
  } catch (error) {
    hangUp();
    throw error;
  }
}

function open(address: string, { ticket, webtransport }: Offer): WebTransport {
  const named = webtransport?.host;
  const hostname = named?.includes(":") ? `[${named}]` : (named ?? new URL(address).hostname);
  const hashes = webtransport?.hashes?.map((hash) => ({
    algorithm: "sha-256",
    value: Uint8Array.from(atob(hash), (character) => character.charCodeAt(0)),
  }));
  // For localhost, Chromium tries ::1 alone. A certificate that is known by its hash is good for any name.
  const host = hashes && hostname === "localhost" ? "127.0.0.1" : hostname;
  const url = `https://${host}:${webtransport?.port}/connect?${new URLSearchParams({ ticket })}`;
  return new WebTransport(url, { serverCertificateHashes: hashes, requireUnreliable: true });
}

function ready(web: WebTransport, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error("the WebTransport did not open in time"));
    signal.addEventListener("abort", giveUp);
    setTimeout(giveUp, PATIENCE);
    web.ready.then(resolve, reject);
  });
}

/** One datagram is one packet. An empty one says, in its turn, that the connection is closing. */
function carry(datagrams: Datagrams, hangUp: () => void, receiver: GaugedReceiver): void {
  if (datagrams.incomingMaxBufferedDatagrams === undefined) datagrams.incomingHighWaterMark = MAX_WAITING;
  else datagrams.incomingMaxBufferedDatagrams = MAX_WAITING;
  const reader: ReadableStreamDefaultReader<Uint8Array> = datagrams.readable.getReader();
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  let unsent = 0;
  const settled = (): void => void unsent--;
  const conn: Gauged = {
    send(packet) {
      if (unsent >= MAX_WAITING) return false;
      unsent++;
      // The link writes its next packet over this one.
      writer.write(packet.slice()).then(settled, settled);
      return true;
    },
    unsent: () => unsent,
    close() {
      conn.send(new Uint8Array(0));
      setTimeout(hangUp, LINGER);
    },
  };
  const next = async (): Promise<Uint8Array | undefined> => (await reader.read().catch(() => undefined))?.value;
  const read = async (): Promise<void> => {
    for (let packet = await next(); packet?.length; packet = await next()) receiver.packet(conn, packet);
  };
  receiver.opened(conn);
  void read().finally(() => receiver.closed(conn));
}
