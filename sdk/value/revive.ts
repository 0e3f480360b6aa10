// Reads what write.ts wrote.

import { classOf, TYPED_ARRAYS } from "./classify.ts";
import type { Codecs } from "./codec.ts";
import { parseWith } from "./parse.ts";
import { readText } from "./text.ts";
import { MESSAGE_DEPTH, STATE_DEPTH } from "./value.ts";

/** A message's data. No data at all is undefined. */
export function readMessage(data: Uint8Array | undefined): unknown {
  return data?.length ? parseWith(readText, data, MESSAGE_DEPTH) : undefined;
}

/** State with its marks still in it. */
export function readMarked(encoded: Uint8Array): unknown {
  return parseWith(readText, encoded, STATE_DEPTH);
}

function markOf(value: unknown): string | undefined {
  const names = classOf(value) === "plain" ? Object.keys(value as object) : [];
  return names.length === 1 && names[0]?.startsWith("$") ? names[0] : undefined;
}

/** Makes what the marks stand for. It takes the value over. */
export function revive(value: unknown, codecs: Codecs): unknown {
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      if (markOf(value[i]) === "$hole") delete value[i];
      else value[i] = revive(value[i], codecs);
    }
    return value;
  }
  if (value instanceof Map)
    return new Map([...value].map(([key, item]) => [revive(key, codecs), revive(item, codecs)]));
  if (classOf(value) !== "plain") return value;
  const members = value as Record<string, unknown>;
  const mark = markOf(value);
  return mark ? reviveMarked(mark.slice(1), members[mark], codecs) : reviveMembers(members, codecs);
}

function reviveMembers(members: Record<string, unknown>, codecs: Codecs): object {
  for (const name of Object.keys(members)) members[name] = revive(members[name], codecs);
  return members;
}

function reviveMarked(tag: string, inner: unknown, codecs: Codecs): unknown {
  if (tag === "undefined" || tag === "hole") return undefined;
  if (classOf(inner) === "plain" && (tag === "object" || tag === "bare")) {
    const object = reviveMembers(inner as Record<string, unknown>, codecs);
    return tag === "bare" ? Object.setPrototypeOf(object, null) : object;
  }
  if (tag === "Set" && Array.isArray(inner)) return new Set(revive(inner, codecs) as unknown[]);
  const Typed = TYPED_ARRAYS.find(({ name }) => name === tag);
  if (Typed && Array.isArray(inner)) return new Typed(inner);
  const codec = codecs.get(tag);
  if (codec && inner instanceof Uint8Array) return codec.fromBytes(inner);
  throw new TypeError(`$${tag} stands for nothing`);
}
