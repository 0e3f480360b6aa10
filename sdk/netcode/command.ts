import { MAX_NAME } from "../field/field.ts";
import { SECOND } from "../link/time.ts";
import { encode } from "../value/encode.ts";
import { bytesOf } from "../wire/bytes.ts";
import { checkLaunch, type Launch } from "./authority/shots.ts";

/** Bytes. */
const MAX_COMMAND_DATA = 4 << 10;
const COMMANDS_A_SECOND = 60;
const BYTES_A_SECOND = 8192;

/** Returns a command's data as it travels. It throws a `RangeError` for a name or data that no room would take. */
function encodeCommand(name: string, data: unknown): Uint8Array {
  if (typeof name !== "string" || name === "" || bytesOf(name).length > MAX_NAME || name.startsWith("$")) {
    throw new RangeError("its name must be 1 to 64 bytes long, and not start with $");
  }
  return encode(data, MAX_COMMAND_DATA);
}

/** Lets through a second's worth of commands at once, and then their rate. */
export class Meter {
  // Used, and not yet earned back.
  #commands = 0;
  #bytes = 0;
  #at = 0;

  /** Counts a command that is about to be sent and returns its data, or throws the reason why it cannot be. */
  admit(now: number, name: string, data: unknown, launches: readonly Launch[]): Uint8Array {
    if (!Array.isArray(launches)) throw new RangeError('"projectiles" must be an array of launches');
    for (const launch of launches) checkLaunch(launch);
    const encoded = encodeCommand(name, data);
    const earned = Math.max(0, now - this.#at) / SECOND;
    this.#commands = Math.max(0, this.#commands - earned * COMMANDS_A_SECOND);
    this.#bytes = Math.max(0, this.#bytes - earned * BYTES_A_SECOND);
    this.#at = now;
    if (this.#commands + 1 > COMMANDS_A_SECOND || this.#bytes + encoded.length > BYTES_A_SECOND) {
      throw new RangeError("a player may send 60 commands and 8 KiB a second");
    }
    this.#commands++;
    this.#bytes += encoded.length;
    return encoded;
  }
}
