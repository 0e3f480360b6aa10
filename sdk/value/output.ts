import { byteLength, writeText } from "./text.ts";
import {
  TAG_BYTES,
  TAG_FALSE,
  TAG_FLOAT32,
  TAG_FLOAT64,
  TAG_NEG_INT,
  TAG_NULL,
  TAG_STRING,
  TAG_TRUE,
  TAG_UINT,
} from "./value.ts";

const QUIET_NAN = 0x7fc00000;
/** A tag and a varint, or a tag and a float. */
const MAX_HEAD = 10;

/** The parts of the canonical encoding, written into a buffer that is used again. */
export class Output {
  size = 0;
  /** Bytes of the keys written as numbers. */
  repeated = 0;
  #bytes = new Uint8Array(1024);
  #view = new DataView(this.#bytes.buffer);
  /** Each key is spelled once in a value, then numbered. They outlast it, so that the next allocates nothing. */
  readonly #keys = new Map<string, { size: number; index: number; value: number }>();
  #keyCount = 0;
  #value = 0;

  /** Starts another value. */
  reset(): void {
    const keptKeys = 4096;
    if (this.#keys.size > keptKeys) this.#keys.clear();
    this.size = 0;
    this.repeated = 0;
    this.#keyCount = 0;
    this.#value++;
  }

  /** A copy of what has been written. */
  take(): Uint8Array {
    return this.#bytes.slice(0, this.size);
  }

  equals(other: Uint8Array): boolean {
    const bytes = this.#bytes;
    if (other.length !== this.size) return false;
    for (let i = 0; i < other.length; i++) if (other[i] !== bytes[i]) return false;
    return true;
  }

  null(): void {
    this.#tag(TAG_NULL);
  }

  boolean(on: boolean): void {
    this.#tag(on ? TAG_TRUE : TAG_FALSE);
  }

  number(n: number): void {
    if (Number.isSafeInteger(n) && !Object.is(n, -0)) {
      this.head(n < 0 ? TAG_NEG_INT : TAG_UINT, n < 0 ? -1 - n : n);
    } else if (Math.fround(n) === n || Number.isNaN(n)) {
      this.#tag(TAG_FLOAT32);
      if (Number.isNaN(n)) this.#view.setUint32(this.size, QUIET_NAN, true);
      else this.#view.setFloat32(this.size, n, true);
      this.size += 4;
    } else {
      this.#tag(TAG_FLOAT64);
      this.#view.setFloat64(this.size, n, true);
      this.size += 8;
    }
  }

  /** `size` is its `byteLength`. */
  text(text: string, size: number = byteLength(text)): void {
    this.head(TAG_STRING, size);
    this.#reserve(size);
    this.size = writeText(text, this.#bytes, this.size);
  }

  bytes(bytes: Uint8Array): void {
    this.head(TAG_BYTES, bytes.length);
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.size);
    this.size += bytes.length;
  }

  /** Starts an array, an object or a map of so many entries. */
  head(tag: number, count: number): void {
    this.#tag(tag);
    this.#varint(count);
  }

  /** Names the next member of an object. */
  key(name: string): this {
    let key = this.#keys.get(name);
    if (!key) {
      key = { size: byteLength(name), index: 0, value: 0 };
      this.#keys.set(name, key);
    }
    this.#reserve(MAX_HEAD + key.size);
    if (key.value === this.#value) {
      this.#varint(2 * key.index + 1);
      this.repeated += key.size;
      return this;
    }
    key.value = this.#value;
    key.index = this.#keyCount++;
    this.#varint(2 * key.size);
    this.size = writeText(name, this.#bytes, this.size);
    return this;
  }

  #tag(tag: number): void {
    this.#reserve(MAX_HEAD);
    this.#bytes[this.size++] = tag;
  }

  #varint(n: number): void {
    let rest = n;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.#bytes[this.size++] = rest | 0x80;
    this.#bytes[this.size++] = rest;
  }

  #reserve(more: number): void {
    if (this.size + more <= this.#bytes.length) return;
    const bytes = new Uint8Array(2 * (this.size + more));
    bytes.set(this.#bytes);
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer);
  }
}
