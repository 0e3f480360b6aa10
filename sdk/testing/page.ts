import type * as Sdk from "../index.ts";
import { bundle } from "./bundle.ts";
import type { Match } from "./match.ts";
import { Socket } from "./socket.ts";
import type { spyOnRooms } from "./witness.ts";

export const ORIGIN = "http://game.test";
const FRAME = 1000 / 60;
/** How often a tab that has long been hidden runs its timers. */
const THROTTLED = 60_000;

const SOURCE = bundle(
  `export * from "./sdk/index.ts";
  export { connectAt } from "./sdk/client/connect.ts";
  export { spyOnRooms } from "./sdk/testing/witness.ts";`,
  "cjs",
);

/** A session, and the game loop that its page runs for it. */
export interface Seat {
  session: Sdk.Session;
  page: Page;
  /** Run around each frame. */
  before: (() => void)[];
  after: ((sent: number) => void)[];
}

export function storageOver(items: Map<string, string>) {
  return {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => void items.set(key, value),
    removeItem: (key: string) => void items.delete(key),
  };
}

/** One load of the bundled SDK, with a clock, timers, a network and a sessionStorage of its own. */
export class Page {
  readonly match: Match;
  readonly stored: Map<string, string>;
  readonly sdk: typeof Sdk & {
    connectAt(options: Sdk.ConnectOptions, start: number): Promise<Sdk.Session>;
    spyOnRooms: typeof spyOnRooms;
  };
  readonly sockets: Socket[] = [];
  readonly posts: { url: string; at: number }[] = [];
  readonly logged: unknown[][] = [];
  readonly dispatched: CustomEvent[] = [];
  readonly timers = new Set<number>();
  /** It has no frames, and hardly any timers. Packets still arrive. */
  hidden = false;
  gone = false;
  cutUntil = 0;
  /** What the game loop gives to frame(), from the page's clock. */
  frameTime: (now: number) => number | undefined = (now) => now;
  /** Stands between the page and the join step. */
  rewrite: (request: Record<string, unknown>) => unknown = (request) => request;
  /** Answers the request for a game's code. */
  script: () => Promise<{ status: number; text: string }> = async () => ({ status: 200, text: this.match.code });
  /** The time between two frames. */
  framePeriod = FRAME;
  onSocket: (socket: Socket) => void = () => {};
  /** What servers other than the match's answer, by origin. Any other cannot be reached. */
  others: Record<string, () => Promise<Response>> = {};

  /** The match's time at which the page's clock read 0. */
  #timeOrigin: number;
  #asleepUntil = 0;
  #lastTimer = 0;

  constructor(match: Match, stored = new Map<string, string>(), sessionStorage: unknown = storageOver(stored)) {
    this.match = match;
    this.stored = stored;
    this.#timeOrigin = match.now - 1000 * match.random();
    const page = this;
    const log = (...parts: unknown[]) => this.logged.push(parts);
    const globals = {
      module: { exports: {} },
      sessionStorage,
      location: { origin: ORIGIN },
      performance: { now: () => this.now() },
      setTimeout: (run: () => void, delay: number) => this.#setTimeout(run, delay),
      clearTimeout: (id: number) => this.timers.delete(id),
      fetch: (url: string, init: RequestInit) => this.#fetch(url, init),
      WebSocket: class extends Socket {
        constructor(url: string) {
          super(page, url);
          page.sockets.push(this);
          page.onSocket(this);
        }
      },
      console: { error: log, warn: log },
      globalThis: { dispatchEvent: (event: CustomEvent) => this.dispatched.push(event) },
      Date: undefined, // the SDK must never read the wall clock
    };
    new Function(...Object.keys(globals), SOURCE)(...Object.values(globals));
    this.sdk = globals.module.exports as Page["sdk"];
  }

  now(): number {
    return this.match.now - this.#timeOrigin;
  }

  get socket(): Socket {
    return this.sockets[this.sockets.length - 1];
  }

  /** Connects, and starts a game loop at 60 frames a second. */
  async join(options: Sdk.ConnectOptions = {}): Promise<Seat> {
    const { match, sdk } = this;
    const session = await match.settle(match.age ? sdk.connectAt(options, match.age) : sdk.connect(options));
    const seat: Seat = { session, page: this, before: [], after: [] };
    const frame = () => {
      this.after(this.framePeriod, frame);
      if (this.hidden) return;
      for (const run of seat.before) run();
      const sent = session.frame(this.frameTime(this.now()));
      for (const run of seat.after) run(sent);
    };
    this.after(FRAME * match.random(), frame);
    return seat;
  }

  /** Unloads the page, and returns the next one in its tab. */
  reload(): Page {
    this.gone = true;
    for (const socket of this.sockets) socket.reset();
    return new Page(this.match, this.stored);
  }

  /** Loses all packets for a while, and lets no new connection through. */
  cut(milliseconds: number): void {
    this.cutUntil = this.match.now + milliseconds;
  }

  isCut(): boolean {
    return this.match.now < this.cutUntil;
  }

  /** Stops the machine. On some systems the page's clock stands still meanwhile. */
  sleep(milliseconds: number, clockStops: boolean): void {
    this.cut(milliseconds);
    this.#asleepUntil = this.cutUntil;
    if (clockStops) this.#timeOrigin += milliseconds;
  }

  roundTrip(): number {
    return 2 * (this.match.network.latency ?? 0);
  }

  after(delay: number, run: () => void): void {
    this.match.at(this.match.now + delay, () => {
      if (this.match.now < this.#asleepUntil) this.after(this.#asleepUntil - this.match.now, run);
      else if (!this.gone) run();
    });
  }

  #setTimeout(run: () => void, delay: number): number {
    const id = ++this.#lastTimer;
    this.timers.add(id);
    this.after(this.hidden ? Math.max(delay, THROTTLED) : delay, () => this.timers.delete(id) && run());
    return id;
  }

  #fetch(url: string, { body, signal }: RequestInit): Promise<unknown> {
    this.posts.push({ url, at: this.match.now });
    const other = this.others[new URL(url).origin];
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      this.after(this.roundTrip(), async () => {
        if (other) return resolve(await other());
        if (url.startsWith(`${ORIGIN}/script/`)) {
          const { status, text } = await this.script();
          return resolve({
            ok: status === 200,
            status,
            arrayBuffer: async () => new TextEncoder().encode(text).buffer,
          });
        }
        if (this.isCut() || url !== `${ORIGIN}/join`) return reject(new TypeError("Failed to fetch"));
        const answer = await this.match.post(this.rewrite(JSON.parse(body as string)));
        resolve({ ok: "ticket" in answer, json: async () => answer });
      });
    });
  }
}
