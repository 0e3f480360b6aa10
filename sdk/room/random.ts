/** A room's seeded stream: xoshiro128**. */
export class Stream {
  readonly words = new Uint32Array(4);

  /** Spreads a seed of 64 bits over the state. */
  constructor(seed: bigint) {
    const golden = 0x9e3779b9;
    let carry = 0;
    for (let i = 0; i < this.words.length; i++) {
      let x = (Number(BigInt.asUintN(32, i & 1 ? seed >> 32n : seed)) + golden * (i + 1) + carry) | 0;
      x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
      x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
      carry = x ^ (x >>> 16);
      this.words[i] = carry;
    }
  }

  /** From 0 up to but not including 1. */
  next(): number {
    const { words } = this;
    const a = words[0] as number;
    const b = words[1] as number;
    const c = (words[2] as number) ^ a;
    const d = (words[3] as number) ^ b;
    words[0] = a ^ d;
    words[1] = b ^ c;
    words[2] = c ^ (b << 9);
    words[3] = rotate(d, 11);
    return (Math.imul(rotate(Math.imul(b, 5), 7), 9) >>> 0) / 0x1_0000_0000;
  }
}

function rotate(word: number, by: number): number {
  return (word << by) | (word >>> (32 - by));
}
