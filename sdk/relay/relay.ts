import { Dispatcher, type News } from "../client/events.ts";
import type { Profile, Seat } from "../netcode/relay/messages.ts";
import { EVERYONE, Peer } from "../netcode/relay/peer.ts";
import type { BodyProxy } from "../netcode/relay/proxies.ts";
import type { Player, PlayerEvents } from "../netcode/relay/roster.ts";
import type { Body, State } from "../netcode/relay/state.ts";
import type { Telemetry } from "../netcode/relay/telemetry.ts";
import { SessionError } from "../seats/protocol.ts";
import type { Status, StatusChange } from "../session/session.ts";
import { hint } from "../sim/suggest.ts";
import { Line } from "./line.ts";
import type { Lobby } from "./lobbies.ts";
import { type RelayOptions, settleConnect } from "./options.ts";

export interface RelayEvents extends PlayerEvents {
  $status: StatusChange;
}

const EVENTS: readonly string[] = ["$joined", "$left", "$message", "$status"];

/** One player in one lobby. docs/relay-sdk.md is its reference. */
export class Relay {
  readonly #line: Line;
  readonly #profile: Profile;
  readonly #listeners = new Dispatcher();
  readonly #hide = (): void => void this.leave();
  #seat: Seat;
  #told: Status = "connected";

  constructor(line: Line, seat: Seat, profile: Profile) {
    this.#line = line;
    this.#profile = profile;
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

  /** The id and the seat change only if the seat ended while the player was away. */
  get id(): number {
    return this.#seat.id;
  }

  get seat(): number {
    return this.#seat.slot;
  }

  get status(): Status {
    return this.#line.status;
  }

  /** Why it has closed. */
  get error(): SessionError | undefined {
    return this.#line.error;
  }

  /** The lobby's, in seat order, this one too. There are none once it has closed. */
  get players(): readonly Player[] {
    const { peer, grant, error } = this.#line;
    if (error) return [];
    const own = peer.roster.dress(this.#seat, { ...this.#profile, name: grant.name ?? this.#profile.name });
    return [own, ...Array.from(peer.roster.fellows.values(), ({ player }) => player)].sort((a, b) => a.seat - b.seat);
  }

  /**
   * Offers the player's state. Call it with every step of the simulation, changed or not. One that is not finite or is
   * out of range is counted, changes nothing, and throws a `RangeError`.
   */
  publish(state: State): void {
    if (this.#line.peer.publish(performance.now(), state)) this.#line.flush();
  }

  /**
   * Fills a state with another player's actor as it should be drawn. It returns false, and leaves the state alone, if the
   * actor has not arrived, has expired or is the player's own. `now` may be the time of an animation frame.
   */
  sample(id: number, state: State, now: number = performance.now()): boolean {
    return this.#line.peer.sample(now, id, state);
  }

  /** The remote bodies that may touch a local one within 50 ms. The local ones are in the order of the layout. */
  proxies(local: readonly Body[], now: number = performance.now()): BodyProxy[] {
    return this.#line.peer.proxies(now, local);
  }

  /**
   * Sends up to 4,096 bytes to one player, or to all others. It returns false, and sends nothing, while there is no
   * connection, if no such player is connected, or past 16 KiB a second.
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

  /** A copy of what has been measured and counted so far. */
  get telemetry(): Telemetry {
    return { ...this.#line.peer.telemetry(), transport: this.#line.transport };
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
      const data: StatusChange = { status, code: error?.code ?? "", message: error?.message ?? "" };
      if (status !== this.#told) news.push({ type: "$status", data, tick: 0 });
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
  const { code, create, name, outfit, rig } = options;
  const profile = { name: name ?? "", outfit: outfit ?? "", rig: rig ?? "" };
  const peer = new Peer(performance.now(), settled, profile);
  const line = new Line(peer, settled, options);
  return new Promise((resolve, reject) => {
    line.onChange = (): void => {
      const seat = peer.guest?.seat;
      if (line.error) reject(line.error);
      else if (seat) resolve(new Relay(line, seat, profile));
    };
    line.start(create ? "create" : "join", create ?? { code }).catch(reject);
  });
}
