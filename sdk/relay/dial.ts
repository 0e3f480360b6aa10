// A grant's connection, on either transport, as the pipe of a guest.

import type { Pipe } from "../netcode/relay/guest.ts";
import { CODE_UNREACHABLE, SessionError } from "../seats/protocol.ts";
import { ATTEMPT_TIMEOUT, type Grant } from "./lobbies.ts";

/** Unsent bytes in a WebSocket. Past the first, state waits; past the second, nothing is sent. */
const CONGESTED = 2048;
const MAX_BUFFERED = 8192;
/** Unsent datagrams past which state waits. The largest state is seven. */
const CONGESTED_DATAGRAMS = 8;

/** Hears what happens to an open connection. */
export interface Ear {
  packet(packet: Uint8Array): void;
  closed(): void;
}

/** It is called as the connection opens. */
export type Attach = (pipe: Pipe) => Ear;

export function dialWebSocket(address: URL, { websocket, ticket }: Grant, attach: Attach): Promise<void> {
  const url = new URL(websocket, address);
  url.searchParams.set("ticket", ticket);
  const socket = new WebSocket(url.href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  return new Promise((resolve, reject) => {
    const fail = (): void => {
      clearTimeout(timeout);
      socket.onopen = socket.onclose = socket.onerror = null;
      socket.close();
      reject(new SessionError(CODE_UNREACHABLE, `the WebSocket to ${url.host} did not open`));
    };
    const timeout = setTimeout(fail, ATTEMPT_TIMEOUT);
    socket.onclose = socket.onerror = fail;
    socket.onopen = (): void => {
      clearTimeout(timeout);
      const ear = attach(pipeOf(socket));
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>): void =>
        ear.packet(new Uint8Array(typeof data === "string" ? new ArrayBuffer(0) : data));
      socket.onclose = socket.onerror = ear.closed;
      resolve();
    };
  });
}

function pipeOf(socket: WebSocket): Pipe {
  return {
    send(packet: Uint8Array<ArrayBuffer>): boolean {
      const taken = socket.readyState === socket.OPEN && socket.bufferedAmount <= MAX_BUFFERED;
      if (taken) socket.send(packet);
      return taken;
    },
    congested: () => socket.bufferedAmount > CONGESTED,
    close: () => socket.close(),
  };
}

/** Its code is fetched on demand. */
export async function dialWebTransport(address: URL, grant: Grant, attach: Attach): Promise<void> {
  const { dial } = await import("../client/webtransport.ts");
  let ear: Ear | undefined;
  await dial(address.href, grant, AbortSignal.timeout(ATTEMPT_TIMEOUT), {
    opened({ send, unsent, close }) {
      ear = attach({ send, close, congested: () => unsent() > CONGESTED_DATAGRAMS });
    },
    packet: (_, packet) => ear?.packet(packet),
    closed: () => ear?.closed(),
  });
}
