// What live entities and players have in common.

import { hint } from "../sim/suggest.ts";
import { LIVE } from "../value/classify.ts";
import { clip } from "../value/text.ts";
import { quoted } from "./refuse.ts";

export function unknownField(name: string, known: readonly string[], advice: string): never {
  const spelling = clip(name, 80);
  throw new TypeError(`unknown field ${quoted(spelling)}; ${hint(spelling, known)}. ${advice}`);
}

/**
 * Makes a class's instances live things, on which a write to an unknown member is refused. Their members are accessors
 * of their own, so that a spread copies them, and only a name that they lack gets as far as the proxy.
 */
export function makeLive(prototype: object, what: string, advice: string): void {
  Object.defineProperty(prototype, LIVE, { value: what });
  const refusing: ProxyHandler<object> = {
    set: (_, name, __, live: object) => unknownField(String(name), Object.keys(live), advice),
  };
  Object.setPrototypeOf(prototype, new Proxy({}, refusing));
}
