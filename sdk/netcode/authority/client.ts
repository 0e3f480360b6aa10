import type { Input } from "../../sim/input.ts";
import { concat, NO_BYTES } from "../../wire/bytes.ts";
import { Writer } from "../../wire/writer.ts";
import { LinkedClient, type Listener } from "../client.ts";
import { Arrivals } from "./arrivals.ts";
import { MESSAGE_COMMAND, type Player, writeView } from "./authority.ts";
import { LONGEST_FRAME } from "./pace.ts";
import type { Play } from "./play.ts";
import type { Launch } from "./shots.ts";
import { Telemetry } from "./telemetry.ts";
import { WorldCopy } from "./worlds.ts";

/** The longest reliable message from a host, in bytes: a tick's events in one. */
const MAX_MESSAGE = 131_072;

/** A player's end. */
export class Client extends LinkedClient {
  readonly copy: WorldCopy;
  readonly #arrivals: Arrivals;
  #frameAt: number | undefined;

  /** `start` is that of its host. */
  constructor(now: number, listener: Listener, start: number) {
    const telemetry = new Telemetry();
    const copy = new WorldCopy((message) => this.link.queue(message));
    const arrivals = new Arrivals(listener, telemetry, copy, (welcome) => this.welcomed(welcome));
    super(now, listener, telemetry, arrivals, MAX_MESSAGE, start);
    this.copy = copy;
    this.#arrivals = arrivals;
  }

  /** From the welcome on. */
  get play(): Play | undefined {
    return this.#arrivals.play;
  }

  loading(): boolean {
    return this.copy.arriving;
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

  protected syncPayload(repeat: boolean): Uint8Array {
    return this.#arrivals.play?.courier.write(this.link.sent + 1, repeat) ?? NO_BYTES;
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
    this.telemetry.roundTripMs = this.link.trip.mean;
    this.telemetry.loss = this.link.loss;
    play.draw(now, elapsed, this.link.trip.mean);
  }

  /** Queues a command and returns the ids of the projectiles that it will launch, or throws the reason why it cannot. */
  send(play: Play, now: number, name: string, data: unknown, launches: readonly Launch[]): string[] {
    const encoded = this.admit(now, play.welcome, name, data, launches);
    const w = new Writer();
    w.low(MESSAGE_COMMAND, 8);
    w.long(play.own.sent);
    w.bool(launches.length > 0);
    writeView(w, play.rules.rewinds ? play.viewAfter(play.own.sent) : undefined);
    w.text(name);
    this.link.queue(concat(w.bytes(), encoded));
    this.flush(now);
    const number = ++play.commands;
    return launches.map((launch, index) => play.shots.predict(launch, { command: true, number, index }));
  }
}
