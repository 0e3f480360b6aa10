import { MAX_SYNC } from "../../link/packet.ts";
import { NO_BYTES } from "../../wire/bytes.ts";
import { Writer } from "../../wire/writer.ts";
import { SEQ_BITS, type View, writeView } from "./authority.ts";
import { type InputWords, writeInput } from "./inputcodec.ts";

/** The share of its repeats that a packet which is too long sheds at a time. */
const SHED_SHARE = 1 / 4;

/** Gets each input to the server, over the sync lane. */
export class Courier {
  /** The server has the inputs up to this. */
  #received: number;
  /** That input's bits, from which the next is a delta. */
  #base: InputWords = [];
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

  /** Returns the sync payload of a packet: the inputs that are not on their way, and with `repeat`, those that are. */
  write(packet: number, repeat: boolean): Uint8Array {
    let first = (repeat ? this.#received : this.#offered) + 1;
    let last = this.#received + this.#unreceived.length;
    if (first > last) return NO_BYTES;
    let payload = this.#run(first, last);
    // Repeats give way first, or a long round trip would cap the rate of inputs.
    for (; payload.length > MAX_SYNC; payload = this.#run(first, last)) {
      if (first <= this.#offered) first += Math.floor((this.#offered - first) * SHED_SHARE) + 1;
      else last = Math.floor((first + last) / 2);
    }
    this.#offered = last;
    this.#carried.set(packet, last);
    return payload;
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

  #run(first: number, last: number): Uint8Array {
    const w = new Writer();
    w.low(first, SEQ_BITS);
    w.uint(last - first);
    const skipped = first - this.#received - 1;
    let before = (skipped > 0 && this.#unreceived[skipped - 1]?.words) || this.#base;
    for (const { words, view } of this.#unreceived.slice(skipped, last - this.#received)) {
      writeInput(w, words, before);
      writeView(w, view);
      before = words;
    }
    return w.bytes();
  }
}
