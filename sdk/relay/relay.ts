import { Dispatcher, type News } from "../client/events.ts";
import { tokenOf } from "../client/options.ts";
import type { Seat } from "../netcode/relay/messages.ts";
import { EVERYONE, Peer } from "../netcode/relay/peer.ts";
import type { BodyProxy } from "../netcode/relay/proxies.ts";
import type { Member, MemberEvents } from "../netcode/relay/roster.ts";
import type { Body, State } from "../netcode/relay/state.ts";
import type { Stats } from "../netcode/relay/stats.ts";
import { SessionError } from "../seats/protocol.ts";
import { hint } from "../sim/suggest.ts";
import { Line, type RelayStatus } from "./line.ts";
import { ask, type Grant, type Lobby } from "./lobbies.ts";
import { type RelayOptions, settleConnect } from "./options.ts";

export interface RelayEvents extends MemberEvents {
  status: { status: RelayStatus; error: SessionError | undefined };
}

const EVENTS: readonly string[] = ["joined", "left", "message", "status"];

/** One player in one lobby. docs/relay-sdk.md is its reference. */
export class Relay {
  readonly #line: Line;
  readonly #listeners = new Dispatcher();
  readonly #hide = (): void => void this.leave();
  #seat: Seat;
  #told: RelayStatus = "connected";

  constructor(line: Line, seat: Seat) {
    this.#line = line;
    this.#seat = seat;
    line.onChange = (): void => this.#tell();
    globalThis.addEventListener?.("pagehide", this.#hide);
    void line.done.then(() => {
      globalThis.removeEventListener?.("pagehide", this.#hide);
      this.#tell();
    });
    globalThis.dispatchEvent?.(new CustomEvent("sametick:relay", { detail: this }));
  }

  /** As it was when this player last joined it. */
  get lobby(): Lobby {
    return this.#line.grant.lobby;
  }

  /** The id and the slot change only if the seat ended while the player was away. */
  get id(): number {
    return this.#seat.id;
  }

  get slot(): number {
    return this.#seat.slot;
  }

  get status(): RelayStatus {
    return this.#line.status;
  }

  /** Why it has closed. */
  get error(): SessionError | undefined {
    return this.#line.error;
  }

  /** The other players, in the order in which they were met. */
  get members(): Member[] {
    return Array.from(this.#line.peer.roster.fellows.values(), ({ member }) => member);
  }

  /**
   * Offers the player's state. Call it with every step of the simulation, changed or not. One that is not finite or is
   * out of range is counted, changes nothing, and throws a `RangeError`.
   */
  publish(state: State): void {
    if (this.#line.peer.publish(performance.now(), state)) this.#line.flush();
  }

  /**
   * Fills a state with a member's actor as it should be drawn. It returns false, and leaves the state alone, if the
   * actor has not arrived or has expired. `now` may be the time of an animation frame.
   */
  sample(id: number, state: State, now: number = performance.now()): boolean {
    return this.#line.peer.sample(now, id, state);
  }

  /** The remote bodies that may touch a local one within 50 ms. The local ones are in the order of the layout. */
  proxies(local: readonly Body[], now: number = performance.now()): BodyProxy[] {
    return this.#line.peer.proxies(now, local);
  }

  /**
   * Sends up to 4,096 bytes to one member, or to all others. It returns false, and sends nothing, while there is no
   * connection, if no such member is connected, or past 16 KiB a second.
   */
  send(data: Uint8Array, to: number = EVERYONE): boolean {
    if (!(data instanceof Uint8Array)) throw new TypeError("send: the message must be a Uint8Array");
    const sent = this.#line.peer.send(performance.now(), to, data);
    this.#line.flush();
    return sent;
  }

  /** Adds a listener, and returns what removes it. */
  on<Type extends keyof RelayEvents>(type: Type, listener: (event: RelayEvents[Type]) => void): () => void {
    if (!EVENTS.includes(type)) throw new TypeError(`on: unknown event "${type}"; ${hint(type, EVENTS)}`);
    return this.#listeners.add(type, listener);
  }

  stats(): Stats {
    return this.#line.peer.stats(performance.now());
  }

  /** Frees the seat, and resolves once the server has heard, or after a second. */
  leave(): Promise<void> {
    this.#line.close(new SessionError("left", "the player left"));
    return this.#line.done;
  }

  #tell(): void {
    const { peer, status, error } = this.#line;
    this.#seat = peer.guest?.seat ?? this.#seat;
    this.#listeners.run(() => {
      const news: News[] = peer.roster.events.splice(0).map((event) => ({ ...event, tick: 0 }));
      if (status !== this.#told) news.push({ type: "status", data: { status, error }, tick: 0 });
      this.#told = status;
      return news;
    }, Infinity);
  }
}

/**
 * Joins or creates a lobby that the server hosts, and resolves once it has been welcomed. A refusal rejects with a
 * `SessionError`, and a bad option with a `TypeError`.
 */
export async function connectRelay(options: RelayOptions): Promise<Relay> {
  const settled = settleConnect(options);
  if (typeof WebSocket === "undefined") {
    throw new TypeError("connectRelay: there is no WebSocket here; run Node 20 with --experimental-websocket");
  }
  const { code, create, auth, name, outfit, rig } = options;
  const token = (): Promise<string | undefined> => tokenOf(auth);
  const members = { ...(create ?? { code }), auth: await token() };
  const grant = await ask<Grant>(settled, create ? "create" : "join", members, "ticket");
  const peer = new Peer(performance.now(), settled, { name: name ?? "", outfit: outfit ?? "", rig: rig ?? "" });
  const line = new Line(peer, settled, grant, token);
  return new Promise((resolve, reject) => {
    line.onChange = (): void => {
      const seat = peer.guest?.seat;
      if (line.error) reject(line.error);
      else if (seat) resolve(new Relay(line, seat));
    };
    line.start().catch(reject);
  });
}
