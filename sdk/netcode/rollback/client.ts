import type { Handler } from "../../link/link.ts";
import type { Code } from "../../room/game.ts";
import type { Input } from "../../sim/input.ts";
import { NO_BYTES } from "../../wire/bytes.ts";
import { type Ending, MESSAGE_CLOSE, MESSAGE_WELCOME, shotId } from "../authority/authority.ts";
import { checkLaunch, type Launch } from "../authority/shots.ts";
import { Telemetry } from "../authority/telemetry.ts";
import { fail, LinkedClient, type Listener, readJson, readWelcome, unreadable } from "../client.ts";
import { MAX_FRAME_BYTES } from "./frames.ts";
import { Play, type Rooms } from "./play.ts";

/** The longest reliable message from a host: a frame, and what precedes it. */
const MAX_MESSAGE = MAX_FRAME_BYTES + 64;
const MIN_TICK_HZ = 10;

/** A client's play, once its first snapshot has come. */
export type Ready = Play & { rooms: Rooms };

/** A player's end. */
export class Client extends LinkedClient {
  readonly #code: Code;
  #play: Play | undefined;
  #frameAt: number | undefined;
  /** The last launch that was foretold. */
  #shot = { seq: 0, index: 0 };

  /** `start` is that of its host. */
  constructor(now: number, listener: Listener, code: Code, start: number) {
    const handler: Handler = {
      message: (message) => void this.#reading(() => this.#read(message[0], message.subarray(1))),
      sync: (payload, at) => this.#reading(() => this.#play?.takeSync(payload, at)) ?? false,
      fate: () => {}, // the host says which inputs it has
    };
    super(now, listener, new Telemetry(), handler, MAX_MESSAGE, start);
    this.#code = code;
  }

  ready(): Ready | undefined {
    return this.#play?.rooms && (this.#play as Ready);
  }

  /** Says that the first snapshot is on its way. */
  loading(): boolean {
    return this.#play?.incoming !== undefined && !this.ready();
  }

  override release(): void {
    this.#play?.release();
  }

  protected syncPayload(_: boolean, acknowledging: boolean): Uint8Array {
    return this.#play?.payload(acknowledging) ?? NO_BYTES;
  }

  /** Makes and sends the inputs that are due, predicts, and returns how many inputs it made. */
  frame(play: Ready, now: number, shownAt: number, input: Partial<Input>): number {
    const elapsed = Math.max(0, shownAt - (this.#frameAt ?? shownAt));
    this.#frameAt = shownAt;
    this.telemetry.roundTripMs = this.link.trip.mean;
    this.telemetry.loss = this.link.loss;
    const made = play.makeInputs(play.rooms, elapsed, this.link.trip.mean, input);
    if (made > 0) this.acknowledge(now);
    this.flush(now);
    play.draw(play.rooms, elapsed);
    return made;
  }

  /** Queues a command and returns the ids that its launches will get, or throws the reason why it cannot. */
  send(play: Ready, now: number, name: string, data: unknown, launches: readonly Launch[]): string[] {
    const number = play.uplink.send(name, this.admit(now, play.welcome, name, data, launches), play.heard);
    this.flush(now);
    return launches.map((_, index) => shotId(play.welcome.player, true, number, index));
  }

  /** Returns the id that a launch in the next input will get. The predicted room draws it. */
  predict({ welcome, uplink, heard, rooms }: Ready, launch: Launch): string {
    if (welcome.spectator) throw new RangeError("a spectator launches nothing");
    checkLaunch(launch);
    const { tick, players } = rooms.confirmed.room;
    const seq =
      Math.max(uplink.made, heard) + 1 - tick + (players.find(({ id }) => id === welcome.player)?.inputs ?? 0);
    this.#shot = { seq, index: seq === this.#shot.seq ? this.#shot.index + 1 : 0 };
    return shotId(welcome.player, false, seq, this.#shot.index);
  }

  /** Ends the session at what cannot be read. */
  #reading<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.listener.ended(unreadable(error));
      return undefined;
    }
  }

  #read(kind: number | undefined, body: Uint8Array): void {
    const play = this.#play;
    if ((kind === MESSAGE_WELCOME) === (play !== undefined)) fail("a link must start with one welcome");
    if (!play) {
      const welcome = readWelcome(body, {});
      if (welcome.tickHz < MIN_TICK_HZ || !Array.isArray(welcome.axes)) fail("a bad welcome");
      this.#play = new Play(welcome, this.#code, this.telemetry, this.listener, (message) => this.link.queue(message));
      this.welcomed(welcome);
    } else if (kind === MESSAGE_CLOSE) {
      this.listener.ended(readJson<Ending>(body, { code: "", message: "" }));
    } else {
      play.takeMessage(kind, body);
    }
  }
}
