import type { Frame } from "../../room/frame.ts";
import type { Welcome } from "../client.ts";
import { FrameDecoder } from "./frames.ts";
import { HALTS, type Sealed, STARTS_RUN } from "./packets.ts";
import { KEEP_SECONDS } from "./rollback.ts";

/** How many frames a packet asks about. */
const MAX_MISSING = 256;

interface Logged {
  frame: Frame;
  halts: boolean;
}

/** Puts a client's frames in order, and keeps the recent ones. */
export class FrameLog {
  /** The last tick in sequence. It is 0 until a snapshot has begun. */
  received = 0;
  /** The number of the last own command that had run by then. */
  ran = 0;
  readonly #welcome: Welcome;
  readonly #decoder: FrameDecoder;
  /** Up to `received`. */
  readonly #frames: Logged[] = [];
  /** Beyond a gap. */
  readonly #early = new Map<number, Sealed>();

  constructor(welcome: Welcome) {
    this.#welcome = welcome;
    this.#decoder = new FrameDecoder(welcome.axes);
  }

  /** Takes a frame, unless it has been had, or is too far ahead. */
  offer(sealed: Sealed): void {
    const ahead = sealed.tick - this.received;
    if (ahead > 0 && ahead <= KEEP_SECONDS * this.#welcome.tickHz) this.#early.set(sealed.tick, sealed);
  }

  /** Decodes the frame after `received`, and says whether that had come. It throws if it cannot be read. */
  next(): boolean {
    const sealed = this.#early.get(this.received + 1);
    if (!sealed) return false;
    this.#early.delete(sealed.tick);
    if (sealed.flags & STARTS_RUN) this.#decoder.reset();
    const frame = this.#decoder.decode(sealed.bytes);
    this.received++;
    this.#frames.push({ frame, halts: (sealed.flags & HALTS) !== 0 });
    const own = frame.turns?.find(({ player }) => player === this.#welcome.player);
    for (const { skipped = 0 } of own?.commands ?? []) this.ran += 1 + skipped;
    return true;
  }

  at(tick: number): Logged | undefined {
    return this.#frames[this.#frames.length - 1 - (this.received - tick)];
  }

  /** Drops all but the newest frames. */
  keep(count: number): void {
    while (this.#frames.length > count) this.#frames.shift();
  }

  /** Goes on from a later tick, whose state a snapshot will bring. */
  skipTo(tick: number, ran: number): void {
    this.#frames.length = 0;
    this.received = tick;
    this.ran = ran;
    for (const early of this.#early.keys()) if (early <= tick) this.#early.delete(early);
  }

  /** Says of each tick after `received`, up to the host's newest, whether its frame is lacking. */
  missing(heard: number): boolean[] {
    const length = Math.min(heard - this.received, MAX_MISSING);
    return Array.from({ length }, (_, i) => !this.#early.has(this.received + 1 + i));
  }
}
