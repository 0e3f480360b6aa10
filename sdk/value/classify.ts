// What kind of thing a script's value is, as the server's sandbox tells them apart.

/** A live entity or player has this member, which says "an entity" or "a player". */
export const LIVE: unique symbol = /* @__PURE__ */ Symbol("live");

export type Class = "plain" | "bare" | "instance" | "array" | "map" | "set" | "typed" | "live" | "other";

export type TypedArray = ArrayLike<number> & { slice(): TypedArray; [Symbol.toStringTag]: string };

export const TYPED_ARRAYS: readonly { name: string; prototype: object; new (items: number[]): TypedArray }[] = [
  Uint8ClampedArray,
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
];

export function classOf(value: unknown): Class {
  if (typeof value !== "object" || value === null) return "other";
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return "plain";
  if (prototype === Array.prototype && Array.isArray(value)) return "array";
  if (prototype === null) return "bare";
  if (prototype === Map.prototype) return "map";
  if (prototype === Set.prototype) return "set";
  if (LIVE in value) return "live";
  if (TYPED_ARRAYS.some((typed) => typed.prototype === prototype)) return "typed";
  return Object.prototype.toString.call(value) === "[object Object]" ? "instance" : "other";
}

/** Names a value's type for a message, such as "a string". */
export function describe(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  const kind = classOf(value);
  if (kind === "live") return (value as { [LIVE]: string })[LIVE];
  if (kind === "plain" || kind === "bare") return "an object";
  if (kind === "array") return "an array";
  const name: unknown = ownValue(ownValue(Object.getPrototypeOf(value), "constructor") ?? {}, "name");
  return `an instance of ${typeof name === "string" && name ? name : "a class"}`;
}

/** An object's own data property. It runs no getter. */
export function ownValue(object: object, name: string): unknown {
  return Object.getOwnPropertyDescriptor(object, name)?.value;
}
