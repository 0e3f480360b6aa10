import { Link } from "../../link/link.ts";
import { SECOND } from "../../link/time.ts";
import type { Input } from "../../sim/input.ts";
import { concat, NO_BYTES } from "../../wire/bytes.ts";
import { Writer } from "../../wire/writer.ts";
import { encodeCommand } from "../command.ts";
import { Arrivals, type Listener } from "./arrivals.ts";
import { CODE_PROTOCOL, MESSAGE_COMMAND, MESSAGE_LEAVE, type Player, type Sender, writeView } from "./authority.ts";
import { Meter } from "./meter.ts";
import { LONGEST_FRAME } from "./pace.ts";
import type { Play } from "./play.ts";
import { checkLaunch, type Launch } from "./shots.ts";
import { Telemetry } from "./telemetry.ts";
import { WorldCopy } from "./worlds.ts";

/** The longest reliable message from a host, in bytes: a tick's events in one. */
const MAX_MESSAGE = 131_072;
/** The most bytes that a client holds for a server that it cannot reach. */
const MAX_COMMAND_BACKLOG = 262_144;
/** Stands in for the room's tick until the welcome. */
const FIRST_PERIOD = SECOND / 30;

/** A player's end. */
export class Client {
  readonly telemetry = new Telemetry();
  readonly copy = new WorldCopy((message) => this.#link.queue(message));
  readonly #listener: Listener;
  readonly #arrivals: Arrivals;
  readonly #link: Link;
  readonly #meter = new Meter();
  #conn: Sender | undefined;
  #frameAt: number | undefined;

  /** `start` is that of its host. */
  constructor(now: number, listener: Listener, start: number) {
    this.#listener = listener;
    this.#arrivals = new Arrivals(listener, this.telemetry, this.copy, ({ tickHz, lossy }) => {
      this.#link.period = SECOND / tickHz;
      this.#link.lossyPipe ||= lossy;
    });
    this.#link = new Link(now, this.#arrivals, { period: FIRST_PERIOD, maxMessage: MAX_MESSAGE, start });
  }

  /** Gives the client a connection, on which its link goes on. */
  attach(now: number, conn: Sender, lossy: boolean): void {
    this.#conn = conn;
    this.#link.reconnect(now);
    this.#link.lossyPipe = lossy || this.#arrivals.play?.welcome.lossy === true;
    this.flush(now);
  }

  /** Says that the connection is gone. */
  detach(): void {
    this.#conn = undefined;
  }

  /** How long the server has not been heard. */
  silence(now: number): number {
    return this.#link.silence(now);
  }

  /** Returns the play, once the rules, the world, the players, the shared and private data and a state have come. */
  ready(): Play | undefined {
    const { play, ready } = this.#arrivals;
    return play && play.timeline.newest() > 0 && ready && !play.loading() ? play : undefined;
  }

  players(): readonly Player[] {
    return this.#arrivals.players;
  }

  /** The shared and private data, encoded. Each is replaced when it changes. */
  documents(): Readonly<Arrivals["documents"]> {
    return this.#arrivals.documents;
  }

  /** Takes a packet from the server, and acknowledges it if no frame has lately. */
  receive(now: number, packet: Uint8Array): void {
    this.telemetry.bytesDown += packet.length;
    const error = this.#link.receive(now, packet);
    if (error === "too long") {
      this.#listener.ended({ code: CODE_PROTOCOL, message: "the server sent a message that is too long" });
    } else if (error) {
      this.telemetry.badPackets++;
    }
    this.flush(now);
  }

  /** Sends whatever the link has due. */
  flush(now: number): void {
    // Repeated inputs could leave no room for a lost segment.
    while (this.#conn && this.#link.due(now)) this.#transmit(now, false);
  }

  /** Sends a packet now, so that the server hears what has arrived. */
  acknowledge(now: number): void {
    this.#transmit(now, this.#link.lossy(now));
  }

  #transmit(now: number, repeat: boolean): void {
    if (!this.#conn) return;
    const link = this.#link;
    if (repeat) link.repeat();
    const packet = link.send(now, this.#arrivals.play?.courier.write(link.sent + 1, repeat) ?? NO_BYTES);
    this.telemetry.bytesUp += packet.length;
    this.#conn.send(packet);
  }

  /**
   * Makes and sends the inputs that are due, draws, and returns how many inputs it made. `shownAt` is the frame's own
   * time, which in a browser is steadier than `now`, and a little earlier.
   */
  frame(play: Play, now: number, shownAt: number, input: Partial<Input>): number {
    const elapsed = this.#frameAt === undefined ? LONGEST_FRAME + 1 : Math.max(0, shownAt - this.#frameAt);
    this.#frameAt = shownAt;
    play.replay();
    const made = play.makeInputs(elapsed, input);
    if (made > 0) this.acknowledge(now);
    this.flush(now);
    this.draw(play, shownAt, elapsed);
    return made;
  }

  draw(play: Play, now: number, elapsed: number): void {
    this.telemetry.roundTripMs = this.#link.trip.mean;
    this.telemetry.loss = this.#link.loss;
    play.draw(now, elapsed, this.#link.trip.mean);
  }

  /** Queues a command and returns the ids of the projectiles that it will launch, or throws the reason why it cannot. */
  send(play: Play, now: number, name: string, data: unknown, launches: readonly Launch[]): string[] {
    if (play.welcome.spectator) throw new RangeError("a spectator sends no commands");
    if (!Array.isArray(launches)) throw new RangeError('"projectiles" must be an array of launches');
    for (const launch of launches) checkLaunch(launch);
    const encoded = encodeCommand(name, data);
    if (this.#link.backlog() > MAX_COMMAND_BACKLOG) throw new RangeError("too many are still waiting for the server");
    if (!this.#meter.take(now, encoded.length))
      throw new RangeError("a player may send 60 commands and 8 KiB a second");
    const w = new Writer();
    w.low(MESSAGE_COMMAND, 8);
    w.long(play.own.sent);
    w.bool(launches.length > 0);
    writeView(w, play.rules.rewinds ? play.viewAfter(play.own.sent) : undefined);
    w.text(name);
    this.#link.queue(concat(w.bytes(), encoded));
    this.flush(now);
    const number = ++play.commands;
    return launches.map((launch, index) => play.shots.predict(launch, { command: true, number, index }));
  }

  /** Asks for the seat to end, after the commands already sent. */
  leave(now: number): void {
    this.#link.queue(Uint8Array.of(MESSAGE_LEAVE));
    this.flush(now);
  }
}
