// What a module sees besides its own code. It runs once in each room's runtime, before the module does.
// biome-ignore-all lint/correctness/noUnusedVariables: realm.go calls createRealm

type Native = (...args: unknown[]) => unknown;
type Group = Record<string, Native>;

/** The functions that Go carries out, as natives.go lists them. */
interface Natives {
  Math: Group;
  ctx: Group;
  math: Group;
  entities: Group;
  projectiles: Group;
  rewind: Group;
  world: Group;
  get: Record<"players" | "options" | "config" | "origin" | "hash" | "fixedScale", Native>;
  /** What the SDK's own code finds as `host`. */
  bound: Group;
  physics: Group;
  host: Record<"log" | "now" | "freeze", Native>;
}

function createRealm(natives: Natives): object {
  const globals = globalThis as unknown as Record<string, unknown>;
  const builtIns: unknown[] = [];
  const codecs = new Map<string, { fromBytes(bytes: unknown): unknown }>();
  const bound = { ...natives.bound, codecs, physics: natives.physics };
  const own = (object: object): Record<PropertyKey, unknown> => object as Record<PropertyKey, unknown>;

  function show(value: unknown, depth: number): string {
    if (typeof value === "string") return depth === 0 ? value : JSON.stringify(value);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
    if (value instanceof Error) return `${value.name}: ${value.message}`;
    if (value instanceof RegExp) return String(value);
    if (depth === 4) return "…";
    const isList = Symbol.iterator in value;
    const parts: string[] = [];
    for (const item of isList ? (value as Iterable<unknown>) : Object.keys(value)) {
      if (parts.push(isList ? show(item, depth + 1) : `${item}: ${show(own(value)[item as string], depth + 1)}`) > 50) {
        parts[50] = "…";
        break;
      }
    }
    return isList ? `[${parts.join(", ")}]` : parts.length > 0 ? `{ ${parts.join(", ")} }` : "{}";
  }

  function log(...values: unknown[]): void {
    natives.host.log(values.map((value) => show(value, 0)).join(" "));
  }

  /** Makes what an array or an object of the canonical encoding stands for. */
  function revive(tag: string, items: number[]): unknown {
    if (tag === "bare") return Object.setPrototypeOf(items, null);
    if (tag === "Set") return new Set(items);
    if (tag === "Map") {
      const map = new Map<unknown, unknown>();
      for (let i = 0; i < items.length; i += 2) map.set(items[i], items[i + 1]);
      return map;
    }
    const codec = codecs.get(tag);
    if (codec && items instanceof Uint8Array) return codec.fromBytes(items);
    if (!tag.endsWith("Array") || typeof items !== "object") throw new TypeError(`$${tag} stands for nothing`);
    return new (globals[tag] as Float64ArrayConstructor)(items);
  }

  /** Freezing a prototype would also stop `this.name = …` on all that inherits from it. An accessor does not. */
  function letOverride(prototype: object): void {
    for (const key of Object.getOwnPropertyNames(prototype)) {
      const { value, writable } = Object.getOwnPropertyDescriptor(prototype, key) as PropertyDescriptor;
      if (!writable) continue;
      builtIns.push(value);
      Object.defineProperty(prototype, key, {
        get: () => value,
        set(this: object, next: unknown) {
          Object.defineProperty(this, key, { value: next, writable: true, enumerable: true, configurable: true });
        },
      });
    }
  }

  const getter = (get: Native): PropertyDescriptor => ({ get, enumerable: true });
  Object.assign(Math, natives.Math);
  const clock = { now: natives.host.now };
  const console = { log, info: log, warn: log, error: log, debug: log };
  const ctx = {
    tick: 0,
    frame: 0,
    confirmed: true,
    dt: 0,
    state: {},
    shared: {},
    entities: natives.entities,
    projectiles: natives.projectiles,
    rewind: Object.defineProperty(natives.rewind, "origin", getter(natives.get.origin)),
    world: Object.defineProperty(natives.world, "hash", getter(natives.get.hash)),
    room: { id: "", code: "" },
    math: Object.defineProperty(natives.math, "fixedScale", getter(natives.get.fixedScale)),
    log,
    ...natives.ctx,
  };
  for (const [key, value] of Object.entries(ctx)) {
    if (key === "state" || key === "shared") continue;
    builtIns.push(value);
    Object.defineProperty(ctx, key, { writable: false });
  }
  Object.seal(
    Object.defineProperties(ctx, {
      players: getter(natives.get.players),
      options: getter(natives.get.options),
      config: getter(natives.get.config),
    }),
  );

  // With an exec of its own, the engine replaces all of a pattern's matches without taking a step.
  const { exec } = RegExp.prototype;
  RegExp.prototype.exec = function (text: string): RegExpExecArray | null {
    return exec.call(this, text);
  };
  builtIns.push(exec);

  for (const name of ["eval", "Function", "SharedArrayBuffer", "Atomics", "globalThis"]) delete globals[name];
  const errors = [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
  for (const { prototype } of [Object, ...errors]) letOverride(prototype);
  natives.host.freeze(globals, clock, console, bound, ...builtIns);
  return { ctx, Math, clock, console, bound, revive, wordsFor: (thrown: unknown) => show(thrown, 0) };
}
