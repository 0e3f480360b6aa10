import type { Grant } from "../seats/protocol.ts";
import type { Conn } from "../session/session.ts";

/** A socket with more unsent bytes than this is behind. The link sends again whatever still matters. */
const MAX_BUFFERED = 8192;

/** Hears what happens to a connection. */
export interface Receiver {
  opened(conn: Conn): void;
  packet(conn: Conn, packet: Uint8Array): void;
  closed(conn: Conn): void;
}

/** Connects with a grant's ticket, and settles once the receiver has the connection. */
export function dial(address: string, grant: Grant, signal: AbortSignal, receiver: Receiver): Promise<void> {
  return new Promise((resolve, reject) => {
    const url = new URL(grant.websocket, address);
    const failure = (): void => reject(new Error(`the WebSocket to ${url.host} did not open`));
    signal.throwIfAborted();
    url.searchParams.set("ticket", grant.ticket);
    const socket = new WebSocket(url.href.replace(/^http/, "ws"));
    const conn: Conn = {
      send(packet) {
        if (socket.readyState === socket.OPEN && socket.bufferedAmount <= MAX_BUFFERED) socket.send(packet);
      },
      close: () => socket.close(),
    };
    const abandon = (): void => {
      socket.onopen = socket.onclose = socket.onerror = null;
      failure();
      socket.close();
    };
    signal.addEventListener("abort", abandon);
    socket.binaryType = "arraybuffer";
    socket.onclose = socket.onerror = failure;
    socket.onopen = (): void => {
      signal.removeEventListener("abort", abandon);
      socket.onclose = socket.onerror = (): void => receiver.closed(conn);
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>): void =>
        receiver.packet(conn, new Uint8Array(typeof data === "string" ? new ArrayBuffer(0) : data));
      receiver.opened(conn);
      resolve();
    };
  });
}
