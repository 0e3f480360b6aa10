import { hint } from "../sim/suggest.ts";

/** Where `sametick dev` and `sametick serve` listen unless told otherwise. */
const DEFAULT_URL = "http://127.0.0.1:7350";

/** Where and as whom to play. Each may be left out. */
export interface ConnectOptions {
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
}

const OPTION_NAMES: readonly (keyof ConnectOptions)[] = ["urls", "game", "room", "key", "name", "version"];

/** Throws a `TypeError` that names the option that is unknown, or of the wrong type. */
export function checkOptions(options: ConnectOptions): void {
  if (typeof options !== "object" || options === null) refuse("the options must be an object");
  for (const [name, value] of Object.entries(options)) {
    if (!OPTION_NAMES.includes(name as keyof ConnectOptions)) {
      refuse(`unknown option "${name}"; ${hint(name, OPTION_NAMES)}`);
    }
    if (value === undefined || value === null) continue;
    if (name === "urls" ? !Array.isArray(value) : typeof value !== "string") {
      refuse(`option "${name}" must be ${name === "urls" ? "an array of addresses" : "a string"}`);
    }
  }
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

function refuse(problem: string): never {
  throw new TypeError(`connect: ${problem}`);
}
