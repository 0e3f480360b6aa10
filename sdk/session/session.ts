// A client's side of a seat: its status, when to resume, and the events that wait for the next frame. It has no clock
// or socket. A driver does the join step and the dialling.

import { SECOND } from "../link/time.ts";
import { type Event, PROTOCOL, type Sender } from "../netcode/authority/authority.ts";
import { Client } from "../netcode/authority/client.ts";
import type { LinkedClient, Listener } from "../netcode/client.ts";
import {
  AWAY_AFTER,
  CODE_UNREACHABLE,
  GIVE_UP_AFTER,
  type Grant,
  type Request,
  SessionError,
} from "../seats/protocol.ts";

export type Status = "connected" | "reconnecting" | "closed";

/** The data of a `$status` event. The code and the message are empty until the session has closed. */
export interface StatusChange {
  status: Status;
  code: string;
  message: string;
}

const FIRST_BACKOFF = 100;
const MAX_BACKOFF = 1000;
const MAX_UNHEARD = 3;
/** How long a leaving client waits to hear that its last commands arrived. */
const LEAVE_PATIENCE = 2000;

/** A driver's connection. */
export interface Conn extends Sender {
  close(): void;
}

/** One seat, across its connections. */
export class Core {
  /** What a client of either model tells. */
  readonly listener: Listener = {
    event: (event) => this.#queue(event),
    players: (players) => this.#queue({ type: "$players", data: players, tick: 0 }),
    ended: ({ code, message }) => this.#end(code, message),
  };
  readonly authority: Client;
  /** That one, unless a driver has set another model's before the first connection. */
  client: LinkedClient;
  /** From the first connection on, it asks for the same seat and link. */
  request: Request;
  status: Status = "connected";
  /** Once closed. */
  ending: SessionError | undefined;

  #grace = 0;
  #conn: Conn | undefined;
  /** There has been a connection. */
  #dialled = false;
  /** Connections since the last packet. Each after the first gets twice the patience, since the path may just be slow. */
  #unheard = 0;
  #attempting = false;
  /** The earliest time of the next attempt. */
  #attemptAt: number;
  #backoff = 0;
  #leaveBy = Infinity;
  #events: Event[] = [];

  /** It wants its first connection. `start` is that of its match. */
  constructor(now: number, request: Request, start: number) {
    this.request = { ...request, protocol: PROTOCOL, runs: "script" };
    this.#attemptAt = now;
    this.client = this.authority = new Client(now, this.listener, start);
  }

  /**
   * Applies the timeouts. A driver calls it a few times a second. If it returns true, the driver posts the request,
   * dials, and reports with `opened` or `failed`.
   */
  tick(now: number): boolean {
    if (now >= this.#leaveBy) this.close("left", "you left the room");
    if (this.ending) return false;
    // The server has given it up by now. Packets sent on into the void would in time carry the link's numbers too far
    // for the server to read them.
    if (this.client.silence(now) >= GIVE_UP_AFTER) this.#hangUp();
    this.client.flush(now);
    if (this.#conn && this.client.silence(now) < AWAY_AFTER << Math.max(0, this.#unheard - 1)) return false;
    if (this.#dialled) this.#setStatus("reconnecting");
    if (this.#attempting || now < this.#attemptAt) return false;
    this.#attempting = true;
    return true;
  }

  /** Takes the connection that an attempt made. The one before it, which the server has now dropped, is closed. */
  opened(now: number, grant: Grant, conn: Conn, lossy: boolean): void {
    this.#attempting = false;
    if (this.ending) {
      conn.close();
      return;
    }
    if (this.#dialled) this.client.telemetry.reconnects++;
    this.#hangUp();
    // A resume needs only its token, and the version, which a deploy may have changed.
    const { protocol, version, runs } = this.request;
    this.request = { protocol, version, runs, resume: grant.resume, link: grant.link };
    this.#grace = grant.reconnectSeconds * SECOND;
    this.#conn = conn;
    this.#dialled = true;
    this.#unheard = Math.min(this.#unheard + 1, MAX_UNHEARD);
    this.#backOff(now);
    this.client.attach(now, conn, lossy);
  }

  /**
   * Reports an attempt that made no connection. A refusal is final, and so is any failure of the first attempt, or of
   * one after the seat must have gone.
   */
  failed(now: number, cause: Error): void {
    this.#attempting = false;
    this.#backOff(now);
    if (cause instanceof SessionError) {
      this.close(cause.code, cause.message);
    } else if (!this.#dialled) {
      this.close(CODE_UNREACHABLE, cause.message);
    } else if (this.client.silence(now) > GIVE_UP_AFTER + this.#grace) {
      this.close("dropped", `the server could not be reached again in time: ${cause.message}`);
    }
  }

  /** Takes a packet that came on a connection. */
  deliver(now: number, conn: Conn, packet: Uint8Array): void {
    if (conn !== this.#conn) return;
    this.#backoff = this.#unheard = 0;
    this.#setStatus("connected");
    this.client.receive(now, packet);
    if (this.ending) {
      this.client.acknowledge(now);
      this.#hangUp();
    }
  }

  /** Says that a connection has ended. */
  lost(conn: Conn): void {
    if (conn !== this.#conn) return;
    this.#hangUp();
    this.#setStatus("reconnecting");
  }

  /** Gives the seat up, after the commands already sent. */
  leave(now: number): void {
    if (!this.playing()) return;
    this.#leaveBy = now + LEAVE_PATIENCE;
    this.client.leave(now);
  }

  /** Says that the session has neither closed nor begun to leave. */
  playing(): boolean {
    return !this.ending && this.#leaveBy === Infinity;
  }

  /** Ends the session here. The server is not told. */
  close(code: string, message: string): void {
    this.#end(code, message);
    this.#hangUp();
  }

  /** Returns the events that have arrived since the last call. */
  takeEvents(): Event[] {
    // They wait for a new round's world, so that whoever hears of the restart can draw it.
    if (this.client.loading() && !this.ending) return [];
    const events = this.#events;
    this.#events = [];
    return events;
  }

  #backOff(now: number): void {
    this.#attemptAt = now + this.#backoff;
    this.#backoff = Math.min(Math.max(2 * this.#backoff, FIRST_BACKOFF), MAX_BACKOFF);
  }

  #hangUp(): void {
    const conn = this.#conn;
    this.#conn = undefined;
    this.client.detach();
    conn?.close();
  }

  #end(code: string, message: string): void {
    this.client.release();
    this.ending ??= new SessionError(code, message);
    this.#setStatus("closed");
  }

  #setStatus(status: Status): void {
    if (this.status === status || this.status === "closed") return;
    const data: StatusChange = { status, code: this.ending?.code ?? "", message: this.ending?.message ?? "" };
    this.#queue({ type: "$status", data, tick: 0 });
    this.status = status;
  }

  #queue(event: Event): void {
    if (this.status !== "closed") this.#events.push(event);
  }
}
