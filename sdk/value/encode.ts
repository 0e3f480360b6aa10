import { appendVarint, bytesOf } from "../wire/bytes.ts";
import {
  KEYS_TOO_LONG,
  MAX_KEY_GROWTH,
  MAX_PATH_SHOWN,
  MESSAGE_DEPTH,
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

/**
 * Encodes a message's data in at most `limit` bytes, or throws an error that names the field. As in JSON, `undefined`
 * is null, and is left out of an object.
 */
export function encode(data: unknown, limit: number): Uint8Array {
  const encoder = new Encoder(limit);
  encoder.value(data);
  if (encoder.repeated > MAX_KEY_GROWTH * encoder.bytes.length) throw new RangeError(`the value ${KEYS_TOO_LONG}`);
  return new Uint8Array(encoder.bytes);
}

class Encoder {
  readonly bytes: number[] = [];
  /** Bytes of the keys written as numbers. */
  repeated = 0;
  readonly #limit: number;
  /** Each object key is spelled once, then numbered. */
  readonly #keys = new Map<string, number>();
  readonly #path: string[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  value(value: unknown): void {
    if (value === null || value === undefined) this.bytes.push(TAG_NULL);
    else if (typeof value === "boolean") this.bytes.push(value ? TAG_TRUE : TAG_FALSE);
    else if (typeof value === "number") this.#number(value);
    else if (typeof value === "string") this.#run(TAG_STRING, bytesOf(value));
    else if (value instanceof Uint8Array) this.#run(TAG_BYTES, value);
    else if (typeof value !== "object") this.#refuse(`is a ${typeof value}, which is not plain data`);
    else if (this.#path.length === MESSAGE_DEPTH) this.#refuse("is nested too deep, or holds itself");
    else if (value instanceof Map) this.#map(value);
    else if (Symbol.iterator in value) this.#array(value as Iterable<unknown>);
    else this.#object(value);
    this.#reserve(0);
  }

  #number(value: number): void {
    if (!Number.isFinite(value)) this.#refuse(`is ${value}, and numbers must be finite`);
    if (Number.isSafeInteger(value) && !Object.is(value, -0)) {
      this.#head(value < 0 ? TAG_NEG_INT : TAG_UINT, value < 0 ? -1 - value : value);
      return;
    }
    const narrow = Math.fround(value) === value;
    const view = new DataView(new ArrayBuffer(narrow ? 4 : 8));
    if (narrow) view.setFloat32(0, value, true);
    else view.setFloat64(0, value, true);
    this.bytes.push(narrow ? TAG_FLOAT32 : TAG_FLOAT64, ...new Uint8Array(view.buffer));
  }

  #array(iterable: Iterable<unknown>): void {
    const items: unknown[] = [];
    for (const item of iterable) this.#reserve(items.push(item));
    this.#head(TAG_ARRAY, items.length);
    for (const [i, item] of items.entries()) this.#inside(`[${i}]`, item);
  }

  #map(map: Map<unknown, unknown>): void {
    this.#head(TAG_MAP, map.size);
    for (const [key, item] of map) {
      const step = `[${typeof key === "object" ? "…" : String(key)}]`;
      this.#inside(step, key);
      this.#inside(step, item);
    }
  }

  #object(object: object): void {
    // A Date or a Promise has no fields to send, and would arrive empty.
    const type = Object.prototype.toString.call(object).slice("[object ".length, -1);
    if (type !== "Object") this.#refuse(`is a ${type}, which is not plain data`);
    const members = Object.entries(object).filter(([, item]) => item !== undefined);
    this.#head(TAG_OBJECT, members.length);
    for (const [key, item] of members) {
      this.#key(key);
      this.#inside(`.${key}`, item);
    }
  }

  #key(key: string): void {
    const spelling = bytesOf(key);
    const index = this.#keys.get(key);
    if (index !== undefined) {
      appendVarint(this.bytes, 2 * index + 1);
      this.repeated += spelling.length;
      return;
    }
    this.#keys.set(key, this.#keys.size);
    appendVarint(this.bytes, 2 * spelling.length);
    this.#append(spelling);
  }

  #inside(step: string, item: unknown): void {
    this.#path.push(step);
    this.value(item);
    this.#path.pop();
  }

  #head(tag: number, n: number): void {
    this.bytes.push(tag);
    appendVarint(this.bytes, n);
  }

  #run(tag: number, bytes: Uint8Array): void {
    this.#head(tag, bytes.length);
    this.#append(bytes);
  }

  #append(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    for (const byte of bytes) this.bytes.push(byte);
  }

  #reserve(size: number): void {
    if (this.bytes.length + size > this.#limit) this.#refuse(`takes the data past its limit of ${this.#limit} bytes`);
  }

  #refuse(problem: string): never {
    const path = this.#path.slice(0, MAX_PATH_SHOWN).join("").replace(/^\./, "");
    const more = this.#path.length > MAX_PATH_SHOWN ? "…" : "";
    throw new RangeError(`${path ? `field ${path}${more}` : "the value"} ${problem}`);
  }
}
