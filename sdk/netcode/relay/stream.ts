import { expand, type Reader } from "../../wire/reader.ts";
import type { Writer } from "../../wire/writer.ts";
import { decode, encode, valid } from "./changes.ts";
import type { Group } from "./words.ts";

const BACK_BITS = 6;
/** How many revisions a baseline may be chosen from. */
const HISTORY = 64;
const REVISION_BITS = 12;
/** Bounds revisions and stamps: 139 years of milliseconds. */
const MAX_COUNTER = 2 ** 42;

/** One capture of a group. */
export interface Revision {
  /** From 1. */
  number: number;
  /** Milliseconds on its owner's clock. */
  stamp: number;
  readonly words: Int32Array;
}

/** What `write` wrote, up to the changes. With a baseline, the number is its low bits, and the stamp is the time since. */
export interface Update {
  back: number;
  number: number;
  stamp: number;
}

export function readUpdate(r: Reader): Update {
  const back = r.low(BACK_BITS);
  const number = back === 0 ? r.long() : r.low(REVISION_BITS);
  const stamp = back === 0 ? r.long() : r.uint();
  if (Math.max(number, stamp) > MAX_COUNTER) r.fail();
  return { back, number, stamp };
}

/** Why an update was not kept. One that is "forgotten" is older than the history, or its baseline is. */
type Unkept = "repeated" | "forgotten" | "baseless" | "invalid";

/** The recent revisions of one group of one actor. */
export class Stream {
  newest = 0;
  /** The last revision that differed from the one before. */
  changed = 0;
  readonly group: Group;
  /** Room for the revision that is being read or captured. */
  readonly scratch: Int32Array;
  readonly #zeros: Int32Array;
  readonly #revisions: Revision[] = [];

  constructor(group: Group) {
    this.group = group;
    this.scratch = new Int32Array(group.size);
    this.#zeros = new Int32Array(group.size);
  }

  find(number: number): Revision | undefined {
    const held = number > 0 && number > this.newest - HISTORY ? this.#revisions[number % HISTORY] : undefined;
    return held?.number === number ? held : undefined;
  }

  latest(): Revision | undefined {
    return this.find(this.newest);
  }

  /** Keeps the scratch words, as a revision that is not older than the history. */
  store(number: number, stamp: number): Revision {
    if (number > this.newest) {
      if (!this.latest()?.words.every((word, i) => word === this.scratch[i])) this.changed = number;
      this.newest = number;
    }
    const words = this.#revisions[number % HISTORY]?.words ?? new Int32Array(this.group.size);
    const revision = { number, stamp, words };
    words.set(this.scratch);
    this.#revisions[number % HISTORY] = revision;
    return revision;
  }

  /** Writes a revision, against a baseline if that is still held. */
  write(w: Writer, { number, stamp, words }: Revision, baseline: number): void {
    const base = this.find(baseline);
    w.low(base ? number - baseline : 0, BACK_BITS);
    if (base) {
      w.low(number, REVISION_BITS);
      w.uint(stamp - base.stamp);
    } else {
      w.long(number);
      w.long(stamp);
    }
    encode(w, this.group, words, base?.words ?? this.#zeros, base ? stamp - base.stamp : 0);
  }

  /** Reads an update's changes, and keeps nothing. */
  skip(r: Reader): void {
    decode(r, this.group, this.scratch, this.#zeros, 0);
  }

  /** Reads an update's changes, and keeps the revision if it can. */
  read(r: Reader, update: Update): Revision | Unkept {
    const { back } = update;
    const number = back > 0 ? expand(update.number, REVISION_BITS, this.newest) : update.number;
    const base = back > 0 ? this.find(number - back) : undefined;
    const stamp = update.stamp + (base?.stamp ?? 0);
    if (base) decode(r, this.group, this.scratch, base.words, update.stamp);
    else this.skip(r);
    if (!r.ok || (number <= 0 && back === 0)) return "invalid";
    if (number - back <= this.newest - HISTORY) return "forgotten";
    if (back > 0 && !base) return "baseless";
    if (!valid(this.group, this.scratch) || Math.max(number, stamp) > MAX_COUNTER) return "invalid";
    if (this.find(number)) return "repeated";
    if (number > this.newest && stamp < (this.latest()?.stamp ?? 0)) return "invalid";
    return this.store(number, stamp);
  }

  /** The last revision at or before a stamp, and the first after it. */
  around(stamp: number): [before: Revision | undefined, after: Revision | undefined] {
    let after: Revision | undefined;
    for (let number = this.newest; number > this.newest - HISTORY; number--) {
      const revision = this.find(number);
      if (revision && revision.stamp <= stamp) return [revision, after];
      after = revision ?? after;
    }
    return [undefined, after];
  }
}
