import { readFileSync } from "node:fs";

const scratch = new DataView(new ArrayBuffer(8));

/** Reads one of this folder's vector files. An empty one is an error, since a test of it could not fail. */
export function readVectors<Case>(file: string): Case[] {
  const cases: Case[] = JSON.parse(readFileSync(new URL(`../${file}`, import.meta.url), "utf8"));
  if (cases.length === 0) throw new Error(`${file} holds no vectors`);
  return cases;
}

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
