import { MAX_SYNC } from "../../link/packet.ts";
import { NO_BYTES } from "../../wire/bytes.ts";
import { Writer } from "../../wire/writer.ts";
import { SEQ_BITS, type View, writeView } from "./authority.ts";
import { type InputWords, NEUTRAL_WORDS, writeInput } from "./inputcodec.ts";

/** The most bits that an input and its view take. */
const LONGEST_INPUT = 384;
const MAX_RUN = Math.floor((MAX_SYNC * 8) / LONGEST_INPUT);

/** Gets each input to the server, over the sync lane. */
export class Courier {
  /** The server has the inputs up to this. */
  #received: number;
  /** That input's bits, from which the next is a delta. */
  #base = NEUTRAL_WORDS;
  /** Those up to this have been sent. */
  #offered: number;
  readonly #unreceived: { words: InputWords; view: View | undefined }[] = [];
  /** The last input of each packet whose fate is awaited. */
  readonly #carried = new Map<number, number>();

  constructor(seq: number) {
    this.#received = this.#offered = seq;
  }

  push(words: InputWords, view: View | undefined): void {
    this.#unreceived.push({ words, view });
  }

  /** Returns the sync payload of a packet: the inputs that the server may lack. */
  write(packet: number, lossy: boolean): Uint8Array {
    const skipped = lossy ? 0 : this.#offered - this.#received;
    const run = this.#unreceived.slice(skipped, skipped + MAX_RUN);
    if (run.length === 0) return NO_BYTES;
    const w = new Writer();
    w.low(this.#received + skipped + 1, SEQ_BITS);
    w.uint(run.length - 1);
    let before = skipped > 0 ? (this.#unreceived[skipped - 1]?.words ?? this.#base) : this.#base;
    for (const { words, view } of run) {
      writeInput(w, words, before);
      writeView(w, view);
      before = words;
    }
    const last = this.#received + skipped + run.length;
    this.#offered = Math.max(this.#offered, last);
    this.#carried.set(packet, last);
    return w.bytes();
  }

  fate(packet: number, delivered: boolean): void {
    const last = this.#carried.get(packet);
    if (last === undefined) return;
    this.#carried.delete(packet);
    if (delivered) this.serverHas(last);
    else if (last > this.#received) this.#offered = this.#received;
  }

  /** Notes that the inputs up to a number need not be sent again. */
  serverHas(seq: number): void {
    const newest = this.#unreceived.splice(0, seq - this.#received).pop();
    if (!newest) return;
    this.#base = newest.words;
    this.#received = seq;
    this.#offered = Math.max(this.#offered, seq);
  }
}
