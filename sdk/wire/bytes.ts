// Whole bytes: text, varints and the bits of a float32.

const encoder = /* @__PURE__ */ new TextEncoder();
// A leading byte-order mark is part of the text.
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const scratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(4));

/** A varint has seven bits a byte, lowest first. The eighth says that more follow. */
const VARINT_BASE = 0x80;
export const MAX_VARINT_SIZE = 10;

export const NO_BYTES: Uint8Array = /* @__PURE__ */ new Uint8Array(0);

export function bytesOf(text: string): Uint8Array {
  return encoder.encode(text);
}

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function concat(head: ArrayLike<number>, tail: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(head.length + tail.length);
  whole.set(head);
  whole.set(tail, head.length);
  return whole;
}

export function appendVarint(bytes: number[], value: number): number[] {
  let rest = value;
  for (; rest >= VARINT_BASE; rest = Math.floor(rest / VARINT_BASE)) bytes.push((rest % VARINT_BASE) + VARINT_BASE);
  bytes.push(rest);
  return bytes;
}

/** Returns a varint and the offset after it, or nothing if it is cut off or too long. Past 2^53 it is rounded. */
export function readVarint(bytes: Uint8Array, at: number): [value: number, next: number] | undefined {
  let value = 0;
  for (let i = 0, weight = 1; i < MAX_VARINT_SIZE; i++, weight *= VARINT_BASE) {
    const byte = bytes[at + i];
    if (byte === undefined) break;
    value += (byte % VARINT_BASE) * weight;
    if (byte < VARINT_BASE) return [value, at + i + 1];
  }
  return undefined;
}

/** Appends the low bytes of a counter, lowest first. */
export function appendLow(bytes: number[], value: number, size: number): void {
  for (let i = 0; i < size; i++) bytes.push((value >>> (8 * i)) & 0xff);
}

/** Reads what `appendLow` wrote, for a size up to 4. */
export function readLow(bytes: Uint8Array, at: number, size: number): number {
  let value = 0;
  for (let i = 0; i < size; i++) value |= (bytes[at + i] as number) << (8 * i);
  return value >>> 0;
}

export function wordOf(float: number): number {
  scratch.setFloat32(0, float);
  return scratch.getUint32(0);
}

export function floatOf(word: number): number {
  scratch.setUint32(0, word);
  return scratch.getFloat32(0);
}
