import type { GameTypes } from "../field/game.ts";
import type { Party, Transport } from "../seats/protocol.ts";
import type { WorldSpec } from "../sim/collide.ts";
import { hint } from "../sim/suggest.ts";
import { MESSAGE_DEPTH } from "../value/value.ts";
import type { Prediction } from "./predict.ts";

/** Where `sametick dev` and `sametick serve` listen unless told otherwise. */
const DEFAULT_URL = "http://127.0.0.1:7350";

/** Where and as whom to play. Each may be left out. */
export interface ConnectOptions<Game extends GameTypes = GameTypes> {
  /** Servers' http(s) addresses, tried in turn. The default is the page's origin. */
  urls?: readonly string[];
  /** One of the server's games. The default is its first. */
  game?: string;
  /** A room's id or code. It never creates one. */
  room?: string;
  /** Joins the room of that key, or creates it. Without `room` or `key`, any room with a free seat will do. */
  key?: string;
  /** What other players see. */
  name?: string;
  /** The game's version that this page was built for. */
  version?: string;
  /** JSON data for the game's `setup`, if this join creates the room. */
  options?: unknown;
  /** What a room's metadata must hold, key for key, when any room will do. */
  filter?: object;
  /** A token for the server's `Authenticate`, or a function that gives one. It is never stored. */
  auth?: string | (() => Token | Promise<Token>);
  /** Opens a new room that is not listed or matchmade. Others join it by its code. */
  private?: boolean;
  /** Seats this player in one room with the others who give the same. The first has seats kept for the rest, for 15 s. */
  party?: Party;
  /** Watches a room that is already open, outside its seats. */
  spectate?: boolean;
  /** The room's solids, if the page has them. Otherwise the server sends them. */
  world?: WorldSpec;
  /** The game's own movement, which follows the room's preset. With `false`, the own body is drawn like any other. */
  predict?: Prediction<Game> | false;
  /** `"webtransport"` tries that first, and falls back on WebSocket without a word. The default is `"ws"`. */
  transport?: Transport;
}

/** Without one, the player is a guest. */
export type Token = string | null | undefined;

/** What a member must be, in words and as a test. */
export type Rule = [wanted: string, holds: (value: unknown) => boolean];

export const TEXT: Rule = ["a string", isText];
export const JSON_DATA: Rule = ["JSON data", (value) => isJson(value, MESSAGE_DEPTH)];
const FLAG: Rule = ["true or false", (value) => typeof value === "boolean"];

const OPTIONS: Record<keyof ConnectOptions, Rule> = {
  urls: ["an array of addresses", Array.isArray],
  game: TEXT,
  room: TEXT,
  key: TEXT,
  name: TEXT,
  version: TEXT,
  options: JSON_DATA,
  filter: ["an object of JSON data", (value) => isRecord(value) && isJson(value, MESSAGE_DEPTH)],
  auth: ["a token, or a function that gives one", (value) => isText(value) || typeof value === "function"],
  spectate: FLAG,
  private: FLAG,
  party: JSON_DATA,
  world: ["an object with boxes and ramps", isRecord],
  predict: ["false, or an object with a step", (value) => value === false || (isRecord(value) && !!value.step)],
  transport: ['"ws" or "webtransport"', (value) => value === "ws" || value === "webtransport"],
};

const PREDICT: Record<keyof Prediction, Rule> = {
  step: ["a function", (value) => typeof value === "function"],
  fields: ["an array of names", (value) => Array.isArray(value) && value.every(isText)],
};

function isText(value: unknown): boolean {
  return typeof value === "string";
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** JSON.stringify would turn anything else into something else, without a word. */
function isJson(value: unknown, depth: number): boolean {
  if (!Array.isArray(value) && !isRecord(value)) {
    return (
      value === null || value === undefined || typeof value === "boolean" || isText(value) || Number.isFinite(value)
    );
  }
  return depth > 0 && Object.values(value).every((item) => isJson(item, depth - 1));
}

/** Throws a `TypeError` that names the option that is unknown, or of the wrong type. */
export function checkOptions(options: ConnectOptions): void {
  checkMembers("connect", options, OPTIONS);
  if (options.predict) checkMembers("connect", options.predict, PREDICT, "predict.");
}

export function checkMembers(call: string, given: object, rules: Record<string, Rule>, prefix: string = ""): void {
  if (typeof given !== "object" || given === null) refuse("the options must be an object", call);
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(rules, name))
      refuse(`unknown option "${prefix}${name}"; ${hint(name, Object.keys(rules))}`, call);
    const [wanted, holds] = rules[name] as Rule;
    if (value !== undefined && value !== null && !holds(value))
      refuse(`option "${prefix}${name}" must be ${wanted}`, call);
  }
}

/** Asks for the token, if a function gives it. */
export async function tokenOf(auth: ConnectOptions["auth"]): Promise<string | undefined> {
  const token = (typeof auth === "function" ? await auth() : auth) ?? undefined;
  if (token !== undefined && !isText(token)) refuse('the function of option "auth" must give a string');
  return token;
}

/** Returns the address of each server's join step. */
export function joinAddresses(urls: ConnectOptions["urls"]): string[] {
  const servers = urls?.length ? urls : [typeof location === "undefined" ? DEFAULT_URL : location.origin];
  return servers.map((server) => {
    let url: URL | undefined;
    try {
      url = new URL(server);
    } catch {
      // It is refused below, with any other that is no server's.
    }
    if (url?.protocol !== "http:" && url?.protocol !== "https:") {
      refuse(`"${server}" is not a server's address; each of "urls" must look like ${DEFAULT_URL}`);
    }
    url.pathname = url.pathname.replace(/\/*$/, "/join");
    return url.href;
  });
}

function refuse(problem: string, call: string = "connect"): never {
  throw new TypeError(`${call}: ${problem}`);
}
