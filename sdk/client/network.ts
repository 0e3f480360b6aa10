import {
  CODE_UNAVAILABLE,
  CODE_UNREACHABLE,
  type Grant,
  type Request,
  SessionError,
  type Transport,
} from "../seats/protocol.ts";
import { Core } from "../session/session.ts";
import type { World } from "../sim/collide.ts";
import { join } from "./join.ts";
import type { Prepared } from "./rollback.ts";
import { dial, type Receiver } from "./websocket.ts";

/** How often a session's timeouts are looked at. */
const WATCH_PERIOD = 100;
/** How long one server is tried for one connection. */
const ATTEMPT_TIMEOUT = 5000;
/** How long an answer may take, while another server is left to ask. */
const HASTY_TIMEOUT = 2000;
/** How long the first state may take, from the first connection. */
const READY_TIMEOUT = 15_000;
/** How long WebTransport is passed over, after a try that brought no packet. */
const WEBTRANSPORT_REST = 60_000;
/** A grant that is older may have lapsed by the time that it is used. */
const GRANT_LIFE = 9000;

/** Runs a session's core on the page's clock, timers and sockets, until it closes. */
export class Network {
  readonly core: Core;
  /** Of the join step. Once a seat is held, only those that can resume it. */
  addresses: readonly string[];
  /** Called after each packet, and each look at the timeouts. */
  onChange: () => void = () => {};
  /** In a room under rollback, what makes the model once the session is ready. */
  rollback: Prepared | undefined;
  readonly #start: number;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #attempt: AbortController | undefined;
  #readyBy = Infinity;
  /** The earliest time at which to try WebTransport. */
  #webTransportAt: number;

  constructor(addresses: readonly string[], request: Request, world: World | undefined, start: number) {
    this.core = new Core(performance.now(), request, start);
    if (world) this.core.authority.copy.set(world);
    this.#start = start;
    this.addresses = addresses;
    this.#webTransportAt = request.transport === "webtransport" && "WebTransport" in globalThis ? 0 : Infinity;
  }

  /** Connects, and settles once the session is ready or closed. */
  start(): Promise<void> {
    const { core } = this;
    return new Promise((resolve, reject) => {
      this.onChange = (): void => {
        if (core.client.ready()) resolve();
        else if (core.ending) reject(core.ending);
      };
      this.#watch();
    });
  }

  /** A hidden tab slows a chain of timers to one a minute. So what may call for an attempt starts a new chain. */
  #watch(): void {
    const { core } = this;
    const now = performance.now();
    // A large world or snapshot may take longer.
    if (core.client.loading()) this.#readyBy = now + READY_TIMEOUT;
    if (now >= this.#readyBy && !core.client.ready()) {
      core.leave(now);
      core.close(CODE_UNREACHABLE, "the server sent no state in time");
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#watch(), WATCH_PERIOD);
    if (core.tick(now)) void this.#connect();
    this.#changed();
  }

  #changed(): void {
    if (this.core.ending) {
      clearTimeout(this.#timer);
      this.#attempt?.abort();
    }
    this.onChange();
  }

  /** Makes one connection, to the first server that answers. One that was passed over has the whole time at the end. */
  async #connect(): Promise<void> {
    let failure: unknown;
    const first = performance.now() >= this.#webTransportAt && (await import("./webtransport.ts").catch(() => {}));
    const queue = [...this.addresses];
    let others = queue.length;
    for (const address of queue) {
      const attempt = new AbortController();
      const giveUp = (): void => attempt.abort();
      const hasty = --others > 0;
      let timeout = setTimeout(giveUp, hasty ? HASTY_TIMEOUT : ATTEMPT_TIMEOUT);
      this.#attempt = attempt;
      try {
        let grant = await join(address, this.core.request, attempt.signal);
        this.addresses = [...new Set([address, ...(grant.nodes ?? [])])];
        clearTimeout(timeout);
        if (grant.script?.hash !== this.rollback?.hash && !(await this.#chooseModel(address, grant))) {
          return await this.#connect();
        }
        timeout = setTimeout(giveUp, ATTEMPT_TIMEOUT);
        if (first && grant.webtransport) {
          this.#webTransportAt = performance.now() + WEBTRANSPORT_REST;
          try {
            return await first.dial(address, grant, attempt.signal, this.#receiver(grant, "webtransport"));
          } catch {
            // The handshake may have spent the ticket, so the same seat is asked for another.
            const { resume, link } = grant;
            grant = await join(address, { ...this.core.request, resume, link }, attempt.signal);
          }
        }
        return await dial(address, grant, attempt.signal, this.#receiver(grant, "ws"));
      } catch (error) {
        failure = error;
        const refused = error instanceof SessionError && error.code !== CODE_UNAVAILABLE;
        if (refused || this.addresses.length === 1) break;
        // It may only be slow. A resume is tried again as a whole.
        if (hasty && attempt.signal.aborted && !this.core.request.resume) queue.push(address);
      } finally {
        clearTimeout(timeout);
      }
    }
    this.core.failed(performance.now(), failure as Error);
    this.#watch();
  }

  /** Fetches what a grant's room needs, and says whether the grant is still good. */
  async #chooseModel(address: string, { script }: Grant): Promise<boolean> {
    const grantedAt = performance.now();
    this.rollback = script && (await (await import("./rollback.ts")).prepare(this, address, script, this.#start));
    this.core.client = this.rollback?.client ?? this.core.authority;
    return performance.now() - grantedAt < GRANT_LIFE;
  }

  #receiver(grant: Grant, transport: Transport): Receiver {
    const { core } = this;
    const lossy = transport !== "ws";
    return {
      opened: (conn) => {
        this.#readyBy = Math.min(this.#readyBy, performance.now() + READY_TIMEOUT);
        core.opened(performance.now(), grant, conn, lossy);
        core.client.telemetry.transport = transport;
      },
      packet: (conn, packet) => {
        if (lossy) this.#webTransportAt = 0;
        core.deliver(performance.now(), conn, packet);
        this.#changed();
      },
      closed: (conn) => {
        core.lost(conn);
        this.#watch();
      },
    };
  }
}
