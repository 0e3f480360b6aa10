import { type Handler, Link } from "../link/link.ts";
import { SECOND } from "../link/time.ts";
import { textOf } from "../wire/bytes.ts";
import {
  CODE_PROTOCOL,
  type Ending,
  type Event,
  MESSAGE_LEAVE,
  type Player,
  type Sender,
} from "./authority/authority.ts";
import type { Launch } from "./authority/shots.ts";
import type { Telemetry } from "./authority/telemetry.ts";
import { Meter } from "./command.ts";

/** The most bytes that a client holds for a server that it cannot reach. */
const MAX_COMMAND_BACKLOG = 262_144;
/** Stands in for the room's tick until the welcome. */
const FIRST_PERIOD = SECOND / 30;
const MAX_TICK_HZ = 128;

/** Hears what a client learns. */
export interface Listener {
  event(event: Event): void;
  /** The room's players in seat order, each time that any changes. */
  players(players: readonly Player[]): void;
  /** The last that is heard. */
  ended(ending: Ending): void;
}

/** What each model's welcome holds. */
export interface Welcome {
  player: string;
  spectator: boolean;
  room: string;
  code: string;
  tickHz: number;
  axes: string[];
  lossy: boolean;
  /** How many commands the seat has had, over earlier links. */
  commands: number;
}

/** What the clients of both models have: a link that outlives its connections, and the limits on commands. */
export abstract class LinkedClient {
  readonly telemetry: Telemetry;
  protected readonly listener: Listener;
  protected readonly link: Link;
  readonly #meter = new Meter();
  #conn: Sender | undefined;
  #lossy = false;

  /** `maxMessage` is the longest reliable message from the host, in bytes. `start` is that of the host. */
  constructor(now: number, listener: Listener, telemetry: Telemetry, on: Handler, maxMessage: number, start: number) {
    this.listener = listener;
    this.telemetry = telemetry;
    this.link = new Link(now, on, { period: FIRST_PERIOD, maxMessage, start });
  }

  /** Whether a session can begin. */
  abstract ready(): unknown;

  /** Whether something large is on its way, for which events and the first state wait. */
  abstract loading(): boolean;

  /** The next packet's. With `repeat`, it has the inputs that are on their way too. */
  protected abstract syncPayload(repeat: boolean, acknowledging: boolean): Uint8Array;

  /** Says that the session is about to close. */
  release(): void {}

  protected welcomed({ tickHz, lossy }: Welcome): void {
    this.link.period = SECOND / tickHz;
    this.link.lossyPipe ||= lossy;
    this.#lossy = lossy;
  }

  /** Gives the client a connection, on which its link goes on. */
  attach(now: number, conn: Sender, lossy: boolean): void {
    this.#conn = conn;
    this.link.reconnect(now);
    this.link.lossyPipe = lossy || this.#lossy;
    this.flush(now);
  }

  /** Says that the connection is gone. */
  detach(): void {
    this.#conn = undefined;
  }

  /** How long the server has not been heard. */
  silence(now: number): number {
    return this.link.silence(now);
  }

  /** Takes a packet from the server, and acknowledges it if no frame has lately. */
  receive(now: number, packet: Uint8Array): void {
    this.telemetry.bytesDown += packet.length;
    const error = this.link.receive(now, packet);
    if (error === "too long") {
      this.listener.ended({ code: CODE_PROTOCOL, message: "the server sent a message that is too long" });
    } else if (error) {
      this.telemetry.badPackets++;
    }
    this.flush(now);
  }

  /** Sends whatever the link has due. */
  flush(now: number): void {
    // Repeated inputs could leave no room for a lost segment.
    while (this.#conn && this.link.due(now)) this.#transmit(now, false);
  }

  /** Sends a packet now, so that the server hears what has arrived. */
  acknowledge(now: number): void {
    this.#transmit(now, true);
  }

  #transmit(now: number, acknowledging: boolean): void {
    if (!this.#conn) return;
    const { link } = this;
    const repeat = acknowledging && link.lossy(now);
    if (repeat) link.repeat();
    const packet = link.send(now, this.syncPayload(repeat, acknowledging));
    this.telemetry.bytesUp += packet.length;
    this.#conn.send(packet);
  }

  /** Counts a command that is about to be sent and returns its data, or throws the reason why it cannot be. */
  protected admit(now: number, welcome: Welcome, name: string, data: unknown, launches: readonly Launch[]): Uint8Array {
    if (welcome.spectator) throw new RangeError("a spectator sends no commands");
    if (this.link.backlog() > MAX_COMMAND_BACKLOG) throw new RangeError("too many are still waiting for the server");
    return this.#meter.admit(now, name, data, launches);
  }

  /** Asks for the seat to end, after the commands already sent. */
  leave(now: number): void {
    this.link.queue(Uint8Array.of(MESSAGE_LEAVE));
    this.flush(now);
  }
}

export function fail(problem: string): never {
  throw new RangeError(problem);
}

/** The ending for a message that could not be read. */
export function unreadable(error: unknown): Ending {
  return { code: CODE_PROTOCOL, message: `the server sent what this client cannot read: ${(error as Error).message}` };
}

/** Reads the members that a blank has, each of its type. One that is missing keeps the blank's value. */
export function readJson<Shape extends object>(body: Uint8Array, blank: Shape): Shape {
  const given: Partial<Shape> = JSON.parse(textOf(body));
  for (const key in blank) {
    const value = given[key] ?? blank[key];
    if (typeof value !== typeof blank[key]) fail(`a bad ${key}`);
    blank[key] = value as Shape[typeof key];
  }
  return blank;
}

export function isCount(n: number): boolean {
  return Number.isSafeInteger(n) && n >= 0;
}

/** Reads a welcome, and the members of a blank that are the model's own. */
export function readWelcome<Own extends object>(body: Uint8Array, own: Own): Welcome & Own {
  const blank: Welcome = {
    player: "",
    room: "",
    code: "",
    tickHz: 0,
    spectator: false,
    axes: [],
    lossy: false,
    commands: 0,
  };
  const welcome = readJson(body, { ...blank, ...own });
  const { tickHz, commands } = welcome;
  if (!isCount(commands) || !isCount(tickHz) || tickHz < 1 || tickHz > MAX_TICK_HZ) fail("a bad welcome");
  return welcome;
}
