// A module as one room runs it.

import type { Config } from "../module/config.ts";
import type { RoomModule } from "../module/room.ts";
import type { World } from "../sim/collide.ts";
import { hint } from "../sim/suggest.ts";
import { classOf, describe } from "../value/classify.ts";
import { type Codecs, IMPORTED_CODECS } from "../value/codec.ts";
import { readMessage } from "../value/revive.ts";
import { members, only } from "./args.ts";
import { type Round, roundOf, worldOf } from "./config.ts";
import { mathWith } from "./math.ts";
import { quotedShort, wordsFor } from "./refuse.ts";

/** Bytes. */
export const MAX_OPTIONS = 4 << 10;

const HOOKS = ["setup", "init", "onAdmit", "onJoin", "onLeave", "onInput", "onCommand", "onMessage", "step", "onClose"];
const MEMBERS = ["contract", "config", "world", ...HOOKS];

/** A bundle's Code, evaluated. Each call runs the module's top level anew. */
export type Code = (
  math: Math,
  date: { now(): number },
  performance: { now(): number },
  console: object,
  host: { wallMs(): number; codecs: Codecs },
) => { room: unknown; unwind(): void };

/**
 * A bundle's Code, as text or evaluated; or a module as it was imported. That one has the page's own `Math` and clocks,
 * and one top level for all its rooms.
 */
export type GameSource = string | Code | { contract: 1 };

/** What a room gives its module in place of the page's globals. */
export interface Globals {
  random(): number;
  now(): number;
  log(...values: unknown[]): void;
}

let compiled = 0;

/**
 * Evaluates a bundle's text. Each room that is given the result compiles it anew, with a comment that keeps the engine
 * from finding it in its cache. Rooms have classes of their own, and code that has met two rooms' is a third slower.
 */
export function compile(code: string): Code {
  const anew = (): Code => new Function(`return ${code} // ${compiled++}`)() as Code;
  const unused = [anew()];
  return (...globals) => (unused.pop() ?? anew())(...globals);
}

export class Game {
  readonly module: RoomModule;
  readonly codecs: Codecs;
  /** Ends a hook that failed. */
  readonly unwind: () => void;
  readonly #world: World;

  /** Throws a `TypeError` for what is no room module. */
  constructor(source: GameSource, { random, now, log }: Globals) {
    const code = typeof source === "string" ? compile(source) : source;
    let loaded = { room: code as unknown, unwind(): void {} };
    this.codecs = typeof code === "function" ? new Map() : IMPORTED_CODECS;
    if (typeof code === "function") {
      const clock = Object.freeze({ now });
      const console = Object.freeze({ log, info: log, warn: log, error: log, debug: log });
      loaded = code(mathWith(random), clock, clock, console, { wallMs: () => performance.now(), codecs: this.codecs });
    }
    this.module = checkModule(loaded.room);
    this.unwind = loaded.unwind;
    this.#world = worldOf(this.module.world);
  }

  /** Runs the module's `setup` over its config. It throws an `Error` that says why it failed. */
  setUp(options: Uint8Array): Round {
    if (options.length > MAX_OPTIONS) {
      throw new Error(`bad options: they take ${options.length} bytes; the limit is ${MAX_OPTIONS}`);
    }
    const { module } = this;
    if (!module.setup) return roundOf(module.config ?? {}, this.#world, options);
    try {
      const chosen = module.setup((readMessage(options) ?? {}) as Record<string, unknown>) ?? {};
      only("what setup returns", chosen, ["config", "world"]);
      const keys = [module, chosen].flatMap(({ config }) => (config === undefined ? [] : members("config", config)));
      const world = chosen.world === undefined ? this.#world : worldOf(chosen.world);
      return roundOf(Object.fromEntries(keys) as Config, world, options);
    } catch (cause) {
      throw new Error(`bad options: ${wordsFor(cause).replace(/^Error: /, "")}`, { cause });
    }
  }
}

function checkModule(module: unknown): RoomModule {
  if (classOf(module) !== "plain") {
    throw new TypeError(`the game is ${describe(module)}; it must be the default export of a room's module`);
  }
  for (const [name, member] of Object.entries(module as object)) {
    if (!MEMBERS.includes(name)) {
      throw new TypeError(`the module has the unknown member ${quotedShort(name)}; ${hint(name, MEMBERS)}`);
    }
    if (HOOKS.includes(name) && member !== undefined && typeof member !== "function") {
      throw new TypeError(`${name} is ${describe(member)}; a hook must be a function`);
    }
  }
  return module as RoomModule;
}
