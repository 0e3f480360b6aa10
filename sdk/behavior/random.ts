// Each instance's random stream, and how `Math.random` reaches it.

import { host } from "../sim/host.ts";
import { running } from "./running.ts";

function mix(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** A stream depends on who it is for and when, and not on what else the scene holds. */
export function seedOf(round: number, frame: number, entity: string, use: string): number {
  const key = `${entity}\0${use}`;
  let seed = mix(round ^ mix(frame));
  for (let i = 0; i < key.length; i++) seed = Math.imul(seed ^ key.charCodeAt(i), 0x01000193);
  return mix(seed);
}

/** What was `Math.random`, for code that is no behaviour's. */
let outer: () => number = Math.random;

/** The seed goes in twice, so that no stream is another one shifted. */
function random(): number {
  const record = running.stage?.actor?.record;
  if (!record) return outer();
  return (mix(mix(record.seed + Math.imul(++record.draws, 0x9e3779b9)) ^ record.seed) >>> 0) / 4294967296;
}

/** Makes `Math.random` the running behaviour's. In a bundle, `Math` is frozen, but the name is the bundle's own. */
export function takeRandom(): void {
  if (Math.random === random) return;
  outer = Math.random;
  if (!host) {
    Math.random = random;
    return;
  }
  const members = { ...Object.getOwnPropertyDescriptors(Math), random: { value: random } };
  // biome-ignore lint/suspicious/noGlobalAssign: it is a parameter of the bundle
  Math = Object.freeze(Object.defineProperties({}, members)) as Math;
}

/** Outside a bundle `Math` is the page's, which is borrowed only for the length of a hook. */
export function returnRandom(): void {
  if (!host) Math.random = outer;
}
