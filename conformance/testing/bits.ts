const scratch = new DataView(new ArrayBuffer(8));

/** Reads a float32 from 8 hex digits, or a float64 from 16. */
export function fromBits(hex: string): number {
  scratch.setBigUint64(0, BigInt(`0x${hex.padEnd(16, "0")}`));
  return hex.length === 8 ? scratch.getFloat32(0) : scratch.getFloat64(0);
}

/** Reads each field that is a float's bits, and keeps those that are integers. */
export function fieldsFromBits<Key extends string>(fields: Record<Key, string | number>): Record<Key, number> {
  const entries = Object.entries<string | number>(fields);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === "string" ? fromBits(value) : value]),
  ) as Record<Key, number>;
}

export function fromHex(hex: string): Uint8Array {
  return Uint8Array.from(hex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16));
}

/** Throws unless two values are the same, with -0 apart from 0 and NaN like NaN. */
export function same(what: string, got: unknown, want: unknown): void {
  const show = (value: unknown): string => (Object.is(value, -0) ? "-0" : String(value));
  if (!Object.is(got, want)) throw new Error(`${what} is ${show(got)}, want ${show(want)}`);
}

/** The error that a call throws, as `name: message`. */
export function refusal(call: () => unknown): string {
  try {
    call();
  } catch (error) {
    return String(error);
  }
  return "accepted";
}
