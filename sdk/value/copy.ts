import { classOf, describe, type TypedArray } from "./classify.ts";
import { type Codecs, type Coded, tagOf } from "./codec.ts";

/** Copies state from one room to another without encoding it. An object that two paths reach stays one object. */
export class Copier {
  readonly #codecs: Codecs;
  #theirs: Codecs;
  readonly #copies = new Map<object, unknown>();
  /** The engine's instances in the last copy, in the order met. The next fills them again. */
  readonly #instances: Coded[] = [];
  readonly #sources: Coded[] = [];

  /** The codecs are those of the room that gets the copies. */
  constructor(codecs: Codecs) {
    this.#codecs = codecs;
    this.#theirs = codecs;
  }

  /** It throws for what is not plain data, and then the last copy is still whole. */
  copy<Value>(value: Value, theirs: Codecs = this.#codecs): Value {
    this.#theirs = theirs;
    try {
      const copy = this.#any(value) as Value;
      for (const [i, source] of this.#sources.entries()) this.#instances[i]?.copyFrom(source);
      return copy;
    } finally {
      this.#copies.clear();
      this.#sources.length = 0;
    }
  }

  #any(value: unknown): unknown {
    if (isScalar(value)) return value;
    return this.#copies.get(value as object) ?? this.#composite(value as object);
  }

  #composite(value: object): unknown {
    switch (classOf(value)) {
      case "plain":
        return this.#members(this.#note(value, { ...value }));
      case "array": {
        const items = this.#note(value, (value as unknown[]).slice());
        for (let i = 0; i < items.length; i++) if (!isScalar(items[i])) items[i] = this.#any(items[i]);
        return items;
      }
      case "bare":
        return this.#members(this.#note(value, Object.assign(Object.create(null), value)));
      case "map": {
        const map = this.#note(value, new Map<unknown, unknown>());
        for (const [key, item] of value as Map<unknown, unknown>) map.set(this.#any(key), this.#any(item));
        return map;
      }
      case "set": {
        const set = this.#note(value, new Set<unknown>());
        for (const item of value as Set<unknown>) set.add(this.#any(item));
        return set;
      }
      case "typed":
        return this.#note(value, (value as TypedArray).slice());
      default:
        return this.#note(value, this.#instance(value as Coded));
    }
  }

  #members(copy: Record<string, unknown>): object {
    for (const name in copy) {
      const member = copy[name];
      if (!isScalar(member)) copy[name] = this.#any(member);
    }
    return copy;
  }

  #instance(source: Coded): Coded {
    const codec = this.#codecs.get(tagOf(source, this.#theirs) ?? "");
    if (!codec) throw new TypeError(`${describe(source)} is not plain data`);
    const i = this.#sources.push(source) - 1;
    const kept = this.#instances[i];
    const instance = kept && Object.getPrototypeOf(kept) === codec.prototype ? kept : codec.fromBytes(source.toBytes());
    this.#instances[i] = instance;
    return instance;
  }

  #note<Copy>(value: object, copy: Copy): Copy {
    this.#copies.set(value, copy);
    return copy;
  }
}

function isScalar(value: unknown): boolean {
  return (
    typeof value === "number" ||
    typeof value === "string" ||
    typeof value === "boolean" ||
    value === undefined ||
    value === null
  );
}
