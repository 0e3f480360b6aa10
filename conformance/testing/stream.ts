import type { Input } from "../../sdk/sim/index.ts";

const scratch = new DataView(new ArrayBuffer(8));

/** The random source of README.md. */
export class Stream {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  word(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return this.#state >>> 0;
  }

  /** Draws evenly from ±limit, with more random bits than a double holds. */
  within(limit: number): number {
    return (((this.word() | 0) + this.word() / 0x1_0000_0000) / 0x8000_0000) * limit;
  }

  anyF64(): number {
    scratch.setUint32(0, this.word());
    scratch.setUint32(4, this.word());
    return scratch.getFloat64(0);
  }

  anyF32(): number {
    scratch.setUint32(0, this.word());
    return scratch.getFloat32(0);
  }
}

/** Folds the results of a long run into a word. */
export class Checksum {
  #state = 0;

  addWord(word: number): void {
    this.#state = Math.imul(this.#state ^ word, 0x9e3779b1);
    this.#state ^= this.#state >>> 15;
  }

  /** Refuses a number that is not a float32, whose extra digits the checksum would not see. */
  addF32(x: number): void {
    if (!Object.is(x, Math.fround(x))) throw new Error(`${x} is not a float32`);
    scratch.setFloat32(0, x);
    this.addWord(Number.isNaN(x) ? 0x7fc00000 : scratch.getUint32(0));
  }

  addF64(x: number): void {
    if (Number.isNaN(x)) scratch.setBigUint64(0, 0x7ff8000000000000n);
    else scratch.setFloat64(0, x);
    this.addWord(scratch.getUint32(0));
    this.addWord(scratch.getUint32(4));
  }

  toString(): string {
    return (this.#state >>> 0).toString(16).padStart(8, "0");
  }
}

/** Leaves the axes as doubles, which the SDK must round as Go's conversion does. */
export function drawInput(stream: Stream): Input {
  const axis = (limit: number): number => {
    const kind = stream.word() % 8;
    if (kind === 0) return stream.anyF32();
    return kind <= 2 ? (stream.word() % 3) - 1 : stream.within(limit);
  };
  return {
    moveX: axis(1.25),
    moveY: axis(1.25),
    moveZ: axis(1.25),
    yaw: axis(20),
    pitch: axis(2),
    buttons: stream.word(),
  };
}
