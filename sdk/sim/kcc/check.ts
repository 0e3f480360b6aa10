// Refusals, in the same words as Go's. A subject is a mover and a field, such as "KCC input.moveX".

import { hint } from "../suggest.ts";

const MAX = 9007199254740991;

export function refuse(subject: string, rule: string, value: unknown): never {
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new RangeError(`${subject} must be ${rule}, got ${shown}`);
}

export function integer(subject: string, value: number): number {
  if (Number.isSafeInteger(value)) return value;
  return refuse(subject, Number.isInteger(value) ? `within ±${MAX}` : "an integer", value);
}

export function finite(subject: string, value: number): number {
  if (!Number.isFinite(value)) throw new RangeError(`${subject} must be a finite number`);
  return value;
}

export function count(subject: string, value: number, least: number): number {
  return Number.isSafeInteger(value) && value >= least ? value : refuse(subject, `an integer >= ${least}`, value);
}

export function between(subject: string, value: number, least: number, most: number): number {
  const fits = Number.isInteger(value) && value >= least && value <= most;
  return fits ? value : refuse(subject, `an integer from ${least} to ${most}`, value);
}

/** A number that is not negative, and an integer if the mover is `whole`. */
export function amount(subject: string, value: number, whole: boolean): number {
  if (whole) return count(subject, value, 0);
  return finite(subject, value) >= 0 ? value : refuse(subject, ">= 0", value);
}

export function list(subject: string, value: unknown): void {
  if (!Array.isArray(value)) refuse(subject, "an array", value);
}

export function typed(subject: string, value: unknown, type: "string" | "function"): void {
  if (typeof value !== type) refuse(subject, `a ${type}`, value);
}

export function onlyKnown(subject: string, given: object, known: readonly string[]): void {
  for (const name in given) {
    if (!known.includes(name)) throw new RangeError(`${subject} has no "${name}"; ${hint(name, known)}`);
  }
}
