import { readVarint, textOf } from "../wire/bytes.ts";
import {
  KEYS_TOO_LONG,
  MAX_KEY_GROWTH,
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

/** Counted from 0, the byte of a varint that holds bit 63. */
const TOP_BYTE = 9;

/** Reads one value that nests at most `depth` deep, or throws a `RangeError`. No bytes at all are null. */
export function parse(encoded: Uint8Array, depth: number): unknown {
  return parseWith(textOf, encoded, depth);
}

type TextReader = (bytes: Uint8Array) => string;

/** The same, with another reader of its strings. */
export function parseWith(readText: TextReader, encoded: Uint8Array, depth: number): unknown {
  if (encoded.length === 0) return null;
  const parser = new Parser(encoded, readText);
  const value = parser.value(depth);
  if (parser.at < encoded.length) fail("has bytes after it");
  if (parser.repeated > MAX_KEY_GROWTH * encoded.length) fail(KEYS_TOO_LONG);
  return value;
}

function fail(problem: string): never {
  throw new RangeError(`the value ${problem}`);
}

class Parser {
  at = 0;
  /** Bytes of the keys read as numbers. */
  repeated = 0;
  readonly #bytes: Uint8Array;
  readonly #keys: { text: string; size: number }[] = [];
  readonly #readText: TextReader;

  constructor(bytes: Uint8Array, readText: TextReader) {
    this.#bytes = bytes;
    this.#readText = readText;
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
        return -1 - this.#varint(0);
      case TAG_FLOAT32:
        return this.#view(4).getFloat32(0, true);
      case TAG_FLOAT64:
        return this.#view(8).getFloat64(0, true);
      case TAG_STRING:
        return this.#readText(this.#take(this.#varint()));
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
    if (code % 2 === 1) {
      const { text, size } = this.#keys[(code - 1) / 2] ?? fail("uses a key before spelling it");
      this.repeated += size;
      return text;
    }
    const text = this.#readText(this.#take(code / 2));
    this.#keys.push({ text, size: code / 2 });
    return text;
  }

  /** `top` is the most that the top byte may hold, since a double is too coarse to tell where Go's integers end. */
  #varint(top: number = 1): number {
    const [value, next] = readVarint(this.#bytes, this.at) ?? fail("has a bad number");
    if (next > this.at + TOP_BYTE && (this.#bytes[next - 1] as number) > top) fail("has a bad number");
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
