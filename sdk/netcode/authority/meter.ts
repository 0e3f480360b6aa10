import { SECOND } from "../../link/time.ts";

const COMMANDS_A_SECOND = 60;
const BYTES_A_SECOND = 8192;

/** Lets through a second's worth of commands at once, and then their rate. */
export class Meter {
  // Used, and not yet earned back.
  #commands = 0;
  #bytes = 0;
  #at = 0;

  take(now: number, size: number): boolean {
    const earned = Math.max(0, now - this.#at) / SECOND;
    this.#commands = Math.max(0, this.#commands - earned * COMMANDS_A_SECOND);
    this.#bytes = Math.max(0, this.#bytes - earned * BYTES_A_SECOND);
    this.#at = now;
    if (this.#commands + 1 > COMMANDS_A_SECOND || this.#bytes + size > BYTES_A_SECOND) return false;
    this.#commands++;
    this.#bytes += size;
    return true;
  }
}
