import { CODE_PROTOCOL, type Event } from "../netcode/authority/authority.ts";
import type { Core } from "../session/session.ts";
import { parse } from "../value/parse.ts";
import { MESSAGE_DEPTH } from "../value/value.ts";
import { NO_BYTES } from "../wire/bytes.ts";

const NAMES = ["shared", "private"] as const;

/** The shared and private data as the page sees them. However many patches have come, a capture parses each once. */
export class Documents {
  readonly values: Record<(typeof NAMES)[number], unknown> = { shared: {}, private: {} };
  readonly #encoded = { shared: NO_BYTES, private: NO_BYTES };
  readonly #core: Core;
  #news: Event[] = [];

  constructor(core: Core) {
    this.#core = core;
    this.#capture();
  }

  /** Brings the values up to date, and returns an event for each change since the last call. */
  takeNews(): Event[] {
    this.#capture();
    const news = this.#news;
    this.#news = [];
    return news;
  }

  #capture(): void {
    const arrived = this.#core.authority.documents();
    for (const name of NAMES) {
      if (arrived[name] === this.#encoded[name]) continue;
      this.#encoded[name] = arrived[name];
      try {
        this.values[name] = parse(arrived[name], MESSAGE_DEPTH) ?? {};
        this.#news.push({ type: `$${name}`, data: this.values[name], tick: 0 });
      } catch (error) {
        this.#core.close(CODE_PROTOCOL, `the server's ${name} data cannot be read: ${(error as Error).message}`);
      }
    }
  }
}
