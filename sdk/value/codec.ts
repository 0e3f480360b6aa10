// How a class of the engine's, such as a physics world, comes to be allowed in `ctx.state`.

import { host } from "../sim/host.ts";

/** An instance in state. A snapshot holds it as `{ $tag: bytes }`. */
export interface Coded {
  toBytes(): Uint8Array;
  /** Makes this one equal to another. Each room evaluates its own copy of the class, so it cannot read `#` fields. */
  copyFrom(other: this): void;
}

export interface Codec {
  prototype: object;
  /** Throws for bytes that `toBytes` did not write. */
  fromBytes(bytes: Uint8Array): Coded;
}

/** By their tags. */
export type Codecs = Map<string, Codec>;

/** Those of the classes that a page or a test has imported. A bundle's are its room's own. */
export const IMPORTED_CODECS: Codecs = /* @__PURE__ */ new Map();

/** Lets a class's instances into state. Call it once, where the class is defined. */
export function registerCodec(tag: string, codec: Codec): void {
  ((host as { codecs?: Codecs } | undefined)?.codecs ?? IMPORTED_CODECS).set(tag, codec);
}

export function tagOf(instance: object, codecs: Codecs): string | undefined {
  const prototype: unknown = Object.getPrototypeOf(instance);
  for (const [tag, codec] of codecs) if (codec.prototype === prototype) return tag;
  return undefined;
}
