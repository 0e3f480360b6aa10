import { tokenOf } from "../client/options.ts";
import type { Guest, Pipe } from "../netcode/relay/guest.ts";
import type { Peer } from "../netcode/relay/peer.ts";
import { AWAY_AFTER, CODE_UNREACHABLE, SessionError, type Transport } from "../seats/protocol.ts";
import type { Status } from "../session/session.ts";
import { dialWebSocket, dialWebTransport, type Ear } from "./dial.ts";
import { ask, type Grant, passes } from "./lobbies.ts";
import type { RelayOptions, Settled } from "./options.ts";

const FLUSH_PERIOD = 50;
const RETRY_PERIOD = 1000;
/** How long a peer goes on trying while no host has it. */
const PATIENCE = 30_000;
/** How long WebTransport is passed over, after a try that brought no packet. */
const WEBTRANSPORT_REST = 60_000;
/** The endings after which a peer asks for its seat again. */
const PASSING = ["timeout", "dropped", "moved"];

/** Runs a peer on the page's clock, timers and sockets, and reconnects it, until it closes. */
export class Line {
  readonly peer: Peer;
  /** The latest, and the transport that it opened. */
  grant!: Grant;
  transport: Transport = "ws";
  error: SessionError | undefined;
  /** Settles once the last socket and timer are gone. */
  readonly done: Promise<void>;
  /** Called after each packet and each flush. */
  onChange: () => void = () => {};

  /** Once a seat is held, it names only the servers that can resume it. */
  #settled: Settled;
  readonly #auth: RelayOptions["auth"];
  /** The earliest time at which to try WebTransport. */
  #webTransportAt: number;
  #finish: () => void = () => {};
  #timer: ReturnType<typeof setTimeout> | undefined;
  #attempting = false;
  #retryAt = 0;
  #giveUpAt = Infinity;
  /** A page that has stalled hears its timers before its packets, so one look at the silence proves nothing. */
  #silentLooks = 0;

  constructor(peer: Peer, settled: Settled, { auth, transport }: RelayOptions) {
    this.peer = peer;
    this.#settled = settled;
    this.#auth = auth;
    this.#webTransportAt = transport === "webtransport" && "WebTransport" in globalThis ? 0 : Infinity;
    this.done = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  get status(): Status {
    const { guest } = this.peer;
    if (this.error) return "closed";
    return guest?.seat && !guest.ending && this.#silentLooks < 2 ? "connected" : "reconnecting";
  }

  /** Takes a seat, and makes the first connection. */
  async start(route: "create" | "join", members: object): Promise<void> {
    await this.#dial(await this.#ask(route, members));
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
    this.#attempting = true;
    try {
      await this.#dial(await this.#askAgain());
    } catch (error) {
      if (!passes(error)) this.close(error as SessionError);
    }
    this.#attempting = false;
    this.#retryAt = performance.now() + RETRY_PERIOD;
    this.#watch();
  }

  /** Gets a grant, and returns the address that gave it. */
  async #ask(route: "create" | "join", members: object): Promise<URL> {
    const auth = await tokenOf(this.#auth);
    const [grant, address] = await ask<Grant>(this.#settled, route, { ...members, auth }, "ticket");
    const bases = new Set([address, ...(grant.nodes ?? [])].map((node) => new URL(".", node).href));
    this.#settled = { ...this.#settled, bases: Array.from(bases, (base) => new URL(base)) };
    this.grant = grant;
    return address;
  }

  #askAgain(): Promise<URL> {
    return this.#ask("join", { code: this.grant.lobby.code, resume: this.grant.resume });
  }

  async #dial(address: URL): Promise<void> {
    if (this.error) return;
    if (!this.grant.webtransport || performance.now() < this.#webTransportAt) {
      return dialWebSocket(address, this.grant, (pipe) => this.#attach("ws", pipe));
    }
    this.#webTransportAt = performance.now() + WEBTRANSPORT_REST;
    try {
      await dialWebTransport(address, this.grant, (pipe) => this.#attach("webtransport", pipe));
    } catch {
      // The handshake may have spent the ticket, so the same seat is asked for another.
      await this.#dial(await this.#askAgain());
    }
  }

  #attach(transport: Transport, pipe: Pipe): Ear {
    if (this.error) {
      pipe.close();
      return { packet: () => {}, closed: () => {} };
    }
    const guest = this.peer.join(performance.now(), this.grant.epoch, pipe);
    this.transport = transport;
    return {
      packet: (packet) => {
        if (transport === "webtransport" && !guest.closed) this.#webTransportAt = 0;
        guest.receive(performance.now(), packet);
        // A hidden tab has few timers, so packets drive the acks and the heartbeats.
        this.flush();
        this.onChange();
      },
      closed: () => {
        guest.drop(performance.now(), { reason: "dropped", text: "the connection to the host was closed" });
        this.#watch();
      },
    };
  }
}
