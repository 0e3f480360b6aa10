// Writes a script's values as the server's sandbox does, to the byte and with the same refusals.
//
// State holds things that the encoding has no tag for. Each is an object of one member, whose name starts with $. A
// message needs none: undefined is null or left out, and a set or a typed array is an array.

import { engineName } from "../behavior/engine.ts";
import { type Class, classOf, describe, ownValue, type TypedArray } from "./classify.ts";
import { type Codecs, type Coded, tagOf } from "./codec.ts";
import { Output } from "./output.ts";
import { byteLength, clip, mend } from "./text.ts";
import { KEYS_TOO_LONG, MAX_KEY_GROWTH, MAX_PATH_SHOWN, TAG_ARRAY, TAG_MAP, TAG_OBJECT } from "./value.ts";

const MAX_QUOTED = 80;
const TOO_DEEP = "is nested too deep, or holds itself";
const PLAIN = "use numbers, strings, booleans, and arrays, objects, typed arrays, maps and sets of them";

/** A problem with one part of a value. As text, it names the path to that part. */
export class ValueProblem {
  readonly #steps: string[] = [];
  readonly #problem: string;
  readonly tooLong: boolean;

  constructor(problem: string, tooLong: boolean = false) {
    this.#problem = problem;
    this.tooLong = tooLong;
  }

  /** Says, of what was thrown, that it lies one step further in. */
  static within(thrown: unknown, step: string): unknown {
    if (thrown instanceof ValueProblem) thrown.#steps.unshift(step);
    return thrown;
  }

  toString(): string {
    const path = this.#steps.slice(0, MAX_PATH_SHOWN).join("") + (this.#steps.length > MAX_PATH_SHOWN ? "…" : "");
    return `${path ? `field ${path.replace(/^\./, "")}` : "the value"} ${this.#problem}`;
  }
}

/** Its methods throw a `ValueProblem`. */
export class Writer {
  readonly out = new Output();
  /** Only state has any. */
  readonly #codecs: Codecs | undefined;
  #limit = 0;
  /** The behaviour's instance whose state is being written, if any. */
  #holder: { use?: unknown; entity?: unknown } | undefined;

  /** With codecs it writes state, and without them messages. */
  constructor(codecs?: Codecs) {
    this.#codecs = codecs;
  }

  /** Starts a value of at most so many bytes. */
  begin(limit: number): Output {
    this.#limit = limit;
    this.#holder = undefined;
    this.out.reset();
    return this.out;
  }

  finish(): Output {
    if (this.out.repeated > MAX_KEY_GROWTH * this.out.size) throw new ValueProblem(KEYS_TOO_LONG);
    return this.out;
  }

  write(value: unknown, depth: number): void {
    if (typeof value === "number") this.out.number(value);
    else if (typeof value === "boolean") this.out.boolean(value);
    else if (typeof value === "string") this.#text(value);
    else if (value === null) this.out.null();
    else if (value === undefined) this.#nothing("$undefined", depth);
    else this.#composite(value, depth);
    this.#fits(0);
  }

  #text(text: string): void {
    let size = byteLength(text);
    const spelled = size === text.length || this.#codecs ? text : mend(text);
    if (spelled !== text) size = byteLength(spelled);
    this.#fits(size);
    this.out.text(spelled, size);
  }

  #nothing(mark: string, depth: number): void {
    if (this.#mark(mark, depth) < 0) throw new ValueProblem(TOO_DEEP);
    this.out.null();
    this.#fits(0);
  }

  /** Wraps the next value of state, and returns the depth that is left. */
  #mark(name: string, depth: number): number {
    if (!this.#codecs) return depth;
    this.out.head(TAG_OBJECT, 1);
    this.out.key(name);
    return depth - 1;
  }

  #composite(value: object, depth: number): void {
    const kind = classOf(value);
    if (kind === "plain" || kind === "bare" || (kind === "instance" && !this.#codecs)) {
      this.#object(value, kind, depth);
    } else if (kind === "array") {
      this.#fits((value as unknown[]).length);
      this.#list(TAG_ARRAY, value as unknown[], depth);
    } else if (kind === "set") {
      this.#list(TAG_ARRAY, [...(value as Set<unknown>)], this.#mark("$Set", depth));
    } else if (kind === "map") {
      this.#list(TAG_MAP, [...(value as Map<unknown, unknown>)].flat(), depth);
    } else if (kind === "typed") {
      this.#typed(value as TypedArray, depth);
    } else if (kind === "live") {
      throw new ValueProblem(`is ${describe(value)}, which is live and not plain data; use its id`);
    } else if (engineName(value)) {
      const { use, entity } = this.#holder ?? {};
      const where = use ? ` in behaviour ${JSON.stringify(use)} of entity ${JSON.stringify(entity)}` : "";
      const advice = `keep an id, and look it up with ctx.world.find (script-state-handle${where})`;
      throw new ValueProblem(`is ${engineName(value)}, which is live and not plain data; ${advice}`);
    } else {
      const tag = this.#codecs && tagOf(value, this.#codecs);
      if (!tag) throw new ValueProblem(`is ${describe(value)}, which is not plain data; ${PLAIN}`);
      if (this.#mark(`$${tag}`, depth) < 0) throw new ValueProblem(TOO_DEEP);
      this.out.bytes((value as Coded).toBytes());
    }
  }

  #list(tag: number, items: readonly unknown[], depth: number): void {
    const perEntry = tag === TAG_MAP ? 2 : 1;
    this.out.head(tag, items.length / perEntry);
    if (depth <= 0) throw new ValueProblem(TOO_DEEP);
    let i = 0;
    try {
      for (; i < items.length; i++) {
        const item = items[i];
        if (item === undefined && !(i in items)) this.#nothing("$hole", depth - 1);
        else this.write(item, depth - 1);
      }
    } catch (thrown) {
      const key = tag === TAG_MAP && items[i - (i % 2)];
      const step = typeof key === "string" ? clip(key, MAX_QUOTED) : Math.floor(i / perEntry);
      throw ValueProblem.within(thrown, `[${step}]`);
    }
  }

  #typed(array: TypedArray, depth: number): void {
    this.#fits(array.length);
    if (array instanceof Uint8Array) {
      this.out.bytes(array);
      return;
    }
    if (this.#mark(`$${array[Symbol.toStringTag]}`, depth) <= 0) throw new ValueProblem(TOO_DEEP);
    this.out.head(TAG_ARRAY, array.length);
    for (let i = 0; i < array.length; i++) this.out.number(array[i] as number);
  }

  #object(object: object, kind: Class, depth: number): void {
    const state = this.#codecs !== undefined;
    const names = Object.keys(object);
    const members = names.map((name) => Object.getOwnPropertyDescriptor(object, name) as PropertyDescriptor);
    let count = 0;
    for (const member of members) if (state || member.value !== undefined || "get" in member) count++;
    let left = depth;
    if (kind === "bare") left = this.#mark("$bare", depth);
    else if (count === 1 && names[0]?.startsWith("$")) left = this.#mark("$object", depth);
    if (left <= 0) throw new ValueProblem(TOO_DEEP);
    this.out.head(TAG_OBJECT, count);
    const outer = this.#holder;
    if (names[2] === "state" && typeof ownValue(object, "use") === "string") this.#holder = object;
    let i = 0;
    try {
      for (; i < names.length; i++) this.#member(names[i] as string, members[i] as PropertyDescriptor, left - 1);
    } catch (thrown) {
      throw ValueProblem.within(thrown, `.${clip(names[i] as string, MAX_QUOTED)}`);
    }
    this.#holder = outer;
  }

  #member(name: string, member: PropertyDescriptor, depth: number): void {
    if (member.value === undefined) {
      if ("get" in member) throw new ValueProblem("is a getter, which is not plain data; store its value");
      if (!this.#codecs) return;
    }
    const size = byteLength(name);
    const spelled = size === name.length || this.#codecs ? name : mend(name);
    this.#fits(spelled === name ? size : byteLength(spelled));
    this.out.key(spelled);
    this.write(member.value, depth);
  }

  #fits(more: number): void {
    if (this.out.size + more <= this.#limit) return;
    throw new ValueProblem(`takes the data past its limit of ${this.#limit} bytes`, true);
  }
}
