import { readVarint, textOf } from "../wire/bytes.ts";
import {
  TAG_ARRAY,
  TAG_BYTES,
  TAG_FALSE,
  TAG_FLOAT32,
  TAG_FLOAT64,
  TAG_MAP,
  TAG_NEG_INT,
  TAG_NULL,
  TAG_OBJECT,
  TAG_STRING,
  TAG_TRUE,
  TAG_UINT,
} from "./value.ts";

/** Reads one value that nests at most `depth` deep, or throws a `RangeError`. No bytes at all are null. */
export function parse(encoded: Uint8Array, depth: number): unknown {
  if (encoded.length === 0) return null;
  const parser = new Parser(encoded);
  const value = parser.value(depth);
  if (parser.at < encoded.length) fail("has bytes after it");
  return value;
}

function fail(problem: string): never {
  throw new RangeError(`the value ${problem}`);
}

class Parser {
  at = 0;
  readonly #bytes: Uint8Array;
  readonly #keys: string[] = [];

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  value(depth: number): unknown {
    const tag = this.#take(1)[0];
    switch (tag) {
      case TAG_NULL:
        return null;
      case TAG_FALSE:
      case TAG_TRUE:
        return tag === TAG_TRUE;
      case TAG_UINT:
        return this.#varint();
      case TAG_NEG_INT:
        return -1 - this.#varint();
      case TAG_FLOAT32:
        return this.#view(4).getFloat32(0, true);
      case TAG_FLOAT64:
        return this.#view(8).getFloat64(0, true);
      case TAG_STRING:
        return textOf(this.#take(this.#varint()));
      case TAG_BYTES:
        return new Uint8Array(this.#take(this.#varint()));
      case TAG_ARRAY:
        return this.#items(depth, () => this.value(depth - 1));
      case TAG_OBJECT:
        // This defines each key, where assigning "__proto__" would set the prototype.
        return Object.fromEntries(this.#items(depth, () => [this.#key(), this.value(depth - 1)]));
      case TAG_MAP:
        return new Map(this.#items(depth, () => [this.value(depth - 1), this.value(depth - 1)] as const));
      default:
        return fail(`has the unknown tag ${tag}`);
    }
  }

  #items<Item>(depth: number, read: () => Item): Item[] {
    if (depth === 0) fail("is nested too deep");
    const items: Item[] = [];
    for (const count = this.#varint(); items.length < count; ) items.push(read());
    return items;
  }

  #key(): string {
    const code = this.#varint();
    if (code % 2 === 1) return this.#keys[(code - 1) / 2] ?? fail("uses a key before spelling it");
    const key = textOf(this.#take(code / 2));
    this.#keys.push(key);
    return key;
  }

  #varint(): number {
    const [value, next] = readVarint(this.#bytes, this.at) ?? fail("has a bad number");
    this.at = next;
    return value;
  }

  #view(size: number): DataView {
    const { buffer, byteOffset } = this.#take(size);
    return new DataView(buffer, byteOffset, size);
  }

  #take(size: number): Uint8Array {
    if (size > this.#bytes.length - this.at) fail("is cut off");
    this.at += size;
    return this.#bytes.subarray(this.at - size, this.at);
  }
}
