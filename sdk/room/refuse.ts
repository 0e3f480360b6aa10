// What a script's calls throw. It can catch them and keep their words in state, so those are the server's to the letter.

import { writeText } from "../value/text.ts";

const MAX_QUOTED = 80;
/** The server gives Go's names in a refusal as a module writes them, wherever they stand in it. */
const GO_NAME = /\bconfig(\.[A-Z]\w*)+|\b(On(Admit|Join|Input|Command)|Init|Step|Precision|Fields|Inputs)\b/g;
const ESCAPES: Record<string, string> = {
  7: "a",
  8: "b",
  9: "t",
  10: "n",
  11: "v",
  12: "f",
  13: "r",
  34: '"',
  92: "\\",
};

/** The last refusal, if players could have caused it by what they had the game keep. */
let lastOfData: Error | undefined;

function refusal(Kind: ErrorConstructor, message: string, ofData: boolean): Error {
  const error = new Kind(
    message.replace(GO_NAME, (name) => name.replace(/(^|\.)[A-Z]/g, (head) => head.toLowerCase())),
  );
  lastOfData = ofData ? error : undefined;
  return error;
}

/** Turns down a call, which has changed nothing. */
export function refuse(message: string): never {
  throw refusal(TypeError, message, false);
}

/** The same, where a fault would not count against the room. */
export function refuseData(message: string): never {
  throw refusal(TypeError, message, true);
}

/** The same, for a tick or a room that holds all that it may. */
export function refuseLimit(message: string, ofData: boolean = false): never {
  throw refusal(RangeError, `limit reached: ${message}`, ofData);
}

export function isOfData(thrown: unknown): boolean {
  return lastOfData !== undefined && thrown === lastOfData;
}

/** A thrown value in words. */
export function wordsFor(thrown: unknown): string {
  if (thrown instanceof Error) return `${thrown.name}: ${thrown.message}`;
  return typeof thrown === "object" && thrown !== null ? "the script threw an object" : String(thrown);
}

/** Text in quotes, as Go's %q. */
export function quoted(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const point = character.codePointAt(0) as number;
    if (point >= 0xd800 && point <= 0xdfff) {
      const bytes = new Uint8Array(3);
      writeText(character, bytes, 0);
      return Array.from(bytes, (byte) => `\\x${byte.toString(16)}`).join("");
    }
    const [letter, digits] = point < 0x80 ? ["x", 2] : point < 0x10000 ? ["u", 4] : ["U", 8];
    return `\\${ESCAPES[point] ?? letter + point.toString(16).padStart(digits, "0")}`;
  });
  return `"${escaped}"`;
}

/** The same, of its first 80 characters. */
export function quotedShort(text: string): string {
  return quoted([...text.slice(0, 2 * MAX_QUOTED)].slice(0, MAX_QUOTED).join(""));
}

/** A number as Go's %v. */
export function shown(n: number): string {
  if (!Number.isFinite(n)) return Number.isNaN(n) ? "NaN" : n > 0 ? "+Inf" : "-Inf";
  if (n === 0) return Object.is(n, -0) ? "-0" : "0";
  const size = Math.abs(n);
  return size >= 1e-4 && size < 1e6 ? String(n) : n.toExponential().replace(/(e[+-])(\d)$/, "$10$2");
}

export function shownPoint({ x, y, z }: { x: number; y: number; z: number }): string {
  return `{${shown(x)} ${shown(y)} ${shown(z)}}`;
}
