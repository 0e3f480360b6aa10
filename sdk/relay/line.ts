import type { Guest, Pipe } from "../netcode/relay/guest.ts";
import type { Peer } from "../netcode/relay/peer.ts";
import { AWAY_AFTER, CODE_UNAVAILABLE, CODE_UNREACHABLE, SessionError } from "../seats/protocol.ts";
import { ATTEMPT_TIMEOUT, addressOf, ask, type Grant } from "./lobbies.ts";
import type { Settled } from "./options.ts";

const FLUSH_PERIOD = 50;
const RETRY_PERIOD = 1000;
/** How long a peer goes on trying while no host has it. */
const PATIENCE = 30_000;
/** Unsent bytes in the socket. Past the first, state waits; past the second, nothing is sent. */
const CONGESTED = 2048;
const MAX_BUFFERED = 8192;
/** The endings after which a peer asks for its seat again. */
const PASSING = ["timeout", "dropped", "moved"];

export type RelayStatus = "connected" | "reconnecting" | "closed";

/** Runs a peer on the page's clock, timers and sockets, and reconnects it, until it closes. */
export class Line {
  readonly peer: Peer;
  grant: Grant;
  error: SessionError | undefined;
  /** Settles once the last socket and timer are gone. */
  readonly done: Promise<void>;
  /** Called after each packet and each flush. */
  onChange: () => void = () => {};

  readonly #settled: Settled;
  readonly #token: () => Promise<string | undefined>;
  #finish: () => void = () => {};
  #timer: ReturnType<typeof setTimeout> | undefined;
  #attempting = false;
  #retryAt = 0;
  #giveUpAt = performance.now() + PATIENCE;
  /** A page that has stalled hears its timers before its packets, so one look at the silence proves nothing. */
  #silentLooks = 0;

  constructor(peer: Peer, settled: Settled, grant: Grant, token: () => Promise<string | undefined>) {
    this.peer = peer;
    this.grant = grant;
    this.#settled = settled;
    this.#token = token;
    this.done = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  get status(): RelayStatus {
    const { guest } = this.peer;
    if (this.error) return "closed";
    return guest?.seat && !guest.ending && this.#silentLooks < 2 ? "connected" : "reconnecting";
  }

  /** Makes the first connection. */
  async start(): Promise<void> {
    await this.#dial(this.grant);
    this.#watch();
  }

  close(error: SessionError): void {
    this.error ??= error;
    this.peer.leave(performance.now());
    this.flush();
  }

  /** Sends what is due. */
  flush(): void {
    const { peer } = this;
    peer.flush(performance.now());
    const ending = peer.guest?.ending;
    // While a new connection is being made, the server may end the old one for its sake.
    if (ending && !this.error && !this.#attempting && !PASSING.includes(ending.reason)) {
      this.close(new SessionError(ending.reason, ending.text));
    } else if (this.error && peer.guest?.closed) {
      clearTimeout(this.#timer);
      this.#finish();
    }
  }

  #watch(): void {
    const now = performance.now();
    const guest = this.peer.guest as Guest;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#watch(), FLUSH_PERIOD);
    this.#silentLooks = guest.link.silence(now) >= AWAY_AFTER ? this.#silentLooks + 1 : 0;
    this.flush();
    if (this.status === "connected") this.#giveUpAt = Infinity;
    else this.#giveUpAt = Math.min(this.#giveUpAt, now + PATIENCE);
    const lost = guest.ending || this.#silentLooks >= 2;
    if (lost && !this.error) {
      // An attempt may never end, since it waits for the game's token.
      if (now >= this.#giveUpAt) this.close(new SessionError(CODE_UNREACHABLE, "the server is out of reach"));
      else if (!this.#attempting && now >= this.#retryAt) void this.#resume();
    }
    this.onChange();
  }

  async #resume(): Promise<void> {
    const { lobby, resume } = this.grant;
    this.#attempting = true;
    try {
      const members = { code: lobby.code, resume, auth: await this.#token() };
      this.grant = await ask<Grant>(this.#settled, "join", members, "ticket");
      if (!this.error) await this.#dial(this.grant);
    } catch (error) {
      const refused = error instanceof SessionError && ![CODE_UNREACHABLE, CODE_UNAVAILABLE].includes(error.code);
      if (refused) this.close(error);
    }
    this.#attempting = false;
    this.#retryAt = performance.now() + RETRY_PERIOD;
    this.#watch();
  }

  #dial({ websocket, ticket, epoch }: Grant): Promise<void> {
    const url = new URL(websocket, addressOf(this.#settled, "join"));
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
        if (this.error) socket.close();
        else this.#attach(socket, epoch);
        resolve();
      };
    });
  }

  #attach(socket: WebSocket, epoch: number): void {
    const guest = this.peer.join(performance.now(), epoch, pipeOf(socket));
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>): void => {
      guest.receive(performance.now(), new Uint8Array(typeof data === "string" ? new ArrayBuffer(0) : data));
      // A hidden tab has few timers, so packets drive the acks and the heartbeats.
      this.flush();
      this.onChange();
    };
    socket.onclose = socket.onerror = (): void => {
      guest.drop(performance.now(), { reason: "dropped", text: "the connection to the host was closed" });
      this.#watch();
    };
  }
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
