// Reads the arguments of a script's calls. `what` names one in an error.

import { MAX_MAGNITUDE, MAX_NAME } from "../field/field.ts";
import type { Vec3 } from "../sim/collide.ts";
import { hint } from "../sim/suggest.ts";
import { classOf, describe, LIVE } from "../value/classify.ts";
import { byteLength, clip } from "../value/text.ts";
import { quotedShort, shown } from "./refuse.ts";

/** The most kinds or players that one argument may list. */
const MAX_LISTED = 1024;
/** Bytes of the longest id, a shot's included. */
export const MAX_ID = 2 * MAX_NAME;
export const AN_ENTITY = "an entity";
export const A_PLAYER = "a player";

function mistyped(what: string, value: unknown, wanted: string): never {
  throw new TypeError(`${what} is ${describe(value)}; it must be ${wanted}`);
}

export function number(what: string, value: unknown): number {
  return typeof value === "number" ? value : mistyped(what, value, "a number");
}

export function integer(what: string, value: unknown): number {
  const n = number(what, value);
  if (Number.isInteger(n) && Math.abs(n) <= MAX_MAGNITUDE) return n | 0;
  throw new RangeError(`${what} is ${shown(n)}; it must be a whole number within ±1e9`);
}

export function boolean(what: string, value: unknown): boolean {
  return typeof value === "boolean" ? value : mistyped(what, value, "true or false");
}

export function isLonger(text: string, bytes: number): boolean {
  return 3 * text.length > bytes && byteLength(text) > bytes;
}

/** A string of at most so many bytes. */
export function text(what: string, value: unknown, limit: number): string {
  if (typeof value !== "string") mistyped(what, value, "a string");
  if (isLonger(value, limit)) throw new RangeError(`${what} is ${byteLength(value)} bytes long; the limit is ${limit}`);
  return value;
}

/** The id of a live entity or player, whichever is asked for, if the value is one. */
export function liveId(value: unknown, live: string): string | undefined {
  const handle = value as { [LIVE]?: string; id: string } | undefined;
  return typeof value === "object" && handle?.[LIVE] === live ? handle.id : undefined;
}

/** An id, given as itself or as the live thing. One that is too long for any is empty. */
export function id(what: string, value: unknown, live: string): string {
  if (typeof value === "string") return isLonger(value, MAX_ID) ? "" : value;
  return liveId(value, live) ?? mistyped(what, value, "a string");
}

export function items(what: string, value: unknown): unknown[] {
  if (classOf(value) !== "array") mistyped(what, value, "an array");
  const { length } = value as unknown[];
  if (length > MAX_LISTED) throw new RangeError(`${what} has ${length} items; the limit is ${MAX_LISTED}`);
  return value as unknown[];
}

export function point(what: string, value: unknown): Vec3 {
  if ((typeof value !== "object" && typeof value !== "function") || value === null)
    mistyped(what, value, "{ x, y, z }");
  const given = value as Record<keyof Vec3, unknown>;
  const { x } = given;
  if (typeof x !== "number") mistyped(`${what}.x`, x, "a number");
  const { y } = given;
  if (typeof y !== "number") mistyped(`${what}.y`, y, "a number");
  const { z } = given;
  if (typeof z !== "number") mistyped(`${what}.z`, z, "a number");
  return { x, y, z };
}

/** An object's members that are not undefined. */
export function members(what: string, value: unknown): [name: string, value: unknown][] {
  const kind = classOf(value);
  if (kind !== "plain" && kind !== "bare" && kind !== "instance") mistyped(what, value, "an object");
  const found: [string, unknown][] = [];
  for (const name of Object.keys(value as object)) {
    const member = Object.getOwnPropertyDescriptor(value, name) as PropertyDescriptor;
    if (member.value !== undefined) found.push([name, member.value]);
    else if ("get" in member) throw new TypeError(`${what} has the getter ${quotedShort(name)}; give it a value`);
  }
  return found;
}

/** Refuses an object that has any but these members. */
export function only(what: string, value: unknown, known: readonly string[]): void {
  for (const [name] of members(what, value)) {
    if (known.includes(name)) continue;
    throw new TypeError(`${what} has the unknown member ${quotedShort(name)}; ${hint(clip(name, 80), known)}`);
  }
}
