import type { SaveEffect } from "../behavior/view.ts";
import { encode } from "../value/encode.ts";
import { readMessage } from "../value/revive.ts";

/** What `ctx.save` wrote. Each key is an item of `localStorage`: its value's encoding, in base64. */
export class Save {
  readonly #name: string | undefined;
  /** What could not be stored. A key that was removed holds undefined. */
  readonly #unstored = new Map<string, unknown>();

  constructor(name: string | undefined) {
    this.#name = name;
  }

  write(request: SaveEffect): void {
    const { key } = request;
    this.#unstored.set(key, request.op === "set" ? request.value : undefined);
    if (!this.#name) return;
    try {
      if (request.op === "remove" || request.value === undefined) {
        localStorage.removeItem(this.#item(key));
      } else {
        const letters = Array.from(encode(request.value, Infinity), (byte) => String.fromCharCode(byte));
        localStorage.setItem(this.#item(key), btoa(letters.join("")));
      }
      this.#unstored.delete(key);
    } catch (error) {
      console.warn(`sametick: "${key}" of the save will end with the page:`, error);
    }
  }

  read(key: string): unknown {
    if (!this.#name || this.#unstored.has(key)) return this.#unstored.get(key);
    try {
      const text = localStorage.getItem(this.#item(key));
      return text === null ? undefined : readMessage(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)));
    } catch (error) {
      console.warn(`sametick: "${key}" of the save cannot be read:`, error);
      return undefined;
    }
  }

  #item(key: string): string {
    return `sametick:save:${JSON.stringify([this.#name, key])}`;
  }
}
