// Checks of what authors give: a scene's data, and the arguments of ctx's calls. Each error starts with the path.

import { hint } from "../sim/suggest.ts";
import { engineName } from "./engine.ts";
import type { Vec3 } from "./handles.ts";

export type Members = Record<string, unknown>;

const MAX_NAME = 64;
const MAX_DEPTH = 32;
const MAX_MAGNITUDE = 1e9;
/** Past U+FFFF, JavaScript and Go would order names differently. */
const NOT_IN_NAME = /[\ud800-\udfff]/;

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 80));
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value !== "object" || value === null) return String(value);
  return engineName(value) ?? (isPlain(value) ? "an object" : "an instance of a class");
}

export function refuse(path: string, value: unknown, rule: string): never {
  throw new TypeError(`${path} is ${describe(value)}; it must be ${rule}`);
}

export function isPlain(value: unknown): value is Members {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** An object, which has only known members if those are given. */
export function object(path: string, value: unknown, known?: readonly string[]): Members {
  if (typeof value !== "object" || value === null || Array.isArray(value)) refuse(path, value, "an object");
  if (known) {
    for (const key in value) {
      if (!known.includes(key)) throw new TypeError(`${path} has the unknown member "${key}"; ${hint(key, known)}`);
    }
  }
  return value as Members;
}

export function list(path: string, value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : refuse(path, value, "an array");
}

export function text(path: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(path, value, "a string");
}

/** A string that can be an id, or an object's key. */
export function name(path: string, value: unknown): string {
  if (typeof value === "string" && value !== "" && value.length <= MAX_NAME) {
    if (value !== "__proto__" && !NOT_IN_NAME.test(value)) return value;
  }
  return refuse(path, value, `a name of 1 to ${MAX_NAME} characters, none past U+FFFF, and not __proto__`);
}

export function flag(path: string, value: unknown): boolean {
  return typeof value === "boolean" ? value : refuse(path, value, "true or false");
}

export function number(path: string, value: unknown, least = -MAX_MAGNITUDE, most = MAX_MAGNITUDE): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  return refuse(path, value, most === Infinity ? `a number, ${least} or more` : `a number from ${least} to ${most}`);
}

export function whole(path: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && value >= least && value <= most && Math.floor(value) === value) return value;
  return refuse(path, value, `a whole number from ${least} to ${most}`);
}

export function numbers(path: string, value: unknown, length: number, shape: string): number[] {
  if (!Array.isArray(value) || value.length !== length) refuse(path, value, shape);
  const copy: number[] = [];
  for (let i = 0; i < length; i++) {
    const n = value[i];
    copy.push(typeof n === "number" && n >= -MAX_MAGNITUDE && n <= MAX_MAGNITUDE ? n : number(`${path}[${i}]`, n));
  }
  return copy;
}

/** Every moving entity passes through here each tick, so a good point takes one test. */
export function point(path: string, value: unknown): Vec3 {
  if (Array.isArray(value) && value.length === 3) {
    const x = value[0];
    const y = value[1];
    const z = value[2];
    const areNumbers = typeof x === "number" && typeof y === "number" && typeof z === "number";
    if (areNumbers && x * x + y * y + z * z < MAX_MAGNITUDE * MAX_MAGNITUDE) return [x, y, z];
  }
  return numbers(path, value, 3, "[x, y, z]") as Vec3;
}

export function unknownName(path: string, value: unknown, known: Iterable<string>): never {
  const names = [...known];
  const advice = names.length > 0 ? hint(text(path, value), names) : "there are none";
  throw new TypeError(`${path} is ${describe(value)}, which is unknown; ${advice}`);
}

export function oneOf<Word extends string>(path: string, value: unknown, known: readonly Word[]): Word {
  return known.includes(value as Word) ? (value as Word) : unknownName(path, value, known);
}

export function among<Item>(path: string, value: unknown, known: ReadonlyMap<string, Item>): Item {
  return known.get(value as string) ?? unknownName(path, value, known.keys());
}

/** Copies data that is to be kept. With `json`, only what JSON holds passes. */
export function copy<Data>(path: string, value: Data, json = false, depth = 0): Data {
  if (typeof value !== "object" || value === null) {
    const kept = typeof value === "number" ? !json || Number.isFinite(value) : !NOT_DATA.includes(typeof value);
    return kept ? value : refuse(path, value, json ? "what JSON can hold" : "plain data");
  }
  if (depth === MAX_DEPTH) throw new TypeError(`${path} is nested over ${MAX_DEPTH} deep, or holds itself`);
  const inner = <Part>(part: Part, key: unknown): Part => copy(`${path}[${key}]`, part, json, depth + 1);
  if (Array.isArray(value)) return value.map(inner) as Data;
  if (isPlain(value)) {
    const entries = Object.keys(value).map((key) => [key, copy(`${path}.${key}`, value[key], json, depth + 1)]);
    return Object.fromEntries(entries) as Data;
  }
  if (!json) {
    if (value instanceof Map) return new Map([...value].map(inner)) as Data;
    if (value instanceof Set) return new Set([...value].map(inner)) as Data;
    if (ArrayBuffer.isView(value) && "slice" in value) return (value as unknown as Uint8Array).slice() as Data;
  }
  return refuse(
    path,
    value,
    engineName(value) ? "plain data, such as an id" : json ? "what JSON can hold" : "plain data",
  );
}

const NOT_DATA = ["function", "symbol", "bigint"];

export function deepFreeze<Data>(value: Data): Data {
  if (Array.isArray(value) || isPlain(value)) {
    for (const part of Object.values(value)) deepFreeze(part);
    Object.freeze(value);
  }
  return value;
}

/** Replaces the frozen parts of state, which came from props, with copies of its own. */
export function thaw(value: unknown, depth = 0): unknown {
  if (depth === MAX_DEPTH || !(Array.isArray(value) || isPlain(value))) return value;
  if (Object.isFrozen(value)) return copy("ctx.state", value);
  const parts = value as Members;
  for (const key in parts) {
    if (typeof parts[key] === "object") parts[key] = thaw(parts[key], depth + 1);
  }
  return value;
}
