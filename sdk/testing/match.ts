import { join } from "node:path";
import type { ConnectOptions, Entity, Mismatch } from "../index.ts";
import { ROOT, startHost } from "./host.ts";
import { Page } from "./page.ts";
import { seeded } from "./random.ts";

/** Each applies to each direction. Times are milliseconds, and the rest percentages. */
export interface Network {
  latency?: number;
  jitter?: number;
  loss?: number;
  duplicate?: number;
  reorder?: number;
  /** Bytes a second. */
  bandwidth?: number;
}

export const GOOD: Network = { latency: 40 };
/** The network of the benchmarks' "Feel" table, but for its latency. */
export const BAD: Network = { latency: 75, jitter: 20, loss: 5, duplicate: 2, reorder: 2 };

/** What a tick under rollback gave on the server. */
export interface TickRecord {
  hash: string;
  events: { type: string; data: unknown; to: string[] | null }[] | null;
  faults: string[] | null;
  mismatches: Mismatch[] | null;
}

/** A client's end of a pipe. Without a packet, the server has closed it. */
type End = (packet?: Uint8Array) => void;

/** A room of the Go host in virtual time, which passes only inside `run`, `until` and `settle`. */
export class Match {
  now = 0;
  /** The server's. */
  tick = 0;
  /** What the clients sent that the server could not read. */
  badPackets = 0;
  largestPacket = 0;
  network: Network;
  /** A module's, from the first tick on. */
  code = "";
  /** By tick, under rollback. */
  readonly records = new Map<number, TickRecord>();
  /** The names of messages that the game gets in the next tick. */
  readonly messages: string[] = [];
  readonly age: number;
  readonly random: () => number;

  readonly #host: ReturnType<typeof startHost>;
  /** The latest first. */
  readonly #agenda: { at: number; run: () => void }[] = [];
  readonly #ends: End[] = [];
  #tickAt = 0;
  #joins: { request: unknown; answer: (body: object) => void }[] = [];
  #dials: { pipe: number; ticket: string; answer: (admitted: boolean) => void }[] = [];
  #sent: { at: number; pipe: number; packet?: string }[] = [];

  constructor({
    network = GOOD,
    seed = 1,
    age = 0,
    lossless = false,
    game = "range",
    options = {},
    module = "",
    sync = "",
  } = {}) {
    this.network = network;
    this.age = age;
    this.random = seeded(seed);
    this.#host = startHost([
      `-seed=${seed}`,
      `-age=${age}`,
      `-lossless=${lossless}`,
      `-game=${game}`,
      `-module=${module && join(ROOT, module)}`,
      `-sync=${sync}`,
      `-options=${JSON.stringify(options)}`,
    ]);
  }

  /** Opens a page, and connects it. */
  join(options: ConnectOptions = {}) {
    return new Page(this).join(options);
  }

  async run(milliseconds: number): Promise<void> {
    for (const end = this.now + milliseconds; this.now < end; ) await this.#advance(false);
  }

  async until(limit: number, done: () => unknown): Promise<void> {
    for (const end = this.now + limit; !done(); await this.#advance(false)) {
      if (this.now >= end) throw new Error(`not within ${limit} ms: ${done}`);
    }
  }

  /** Lets time pass until a promise of the SDK's settles. */
  async settle<Result>(promise: Promise<Result>): Promise<Result> {
    let settled = false;
    const note = () => {
      settled = true;
    };
    promise.then(note, note);
    await this.until(60_000, () => settled);
    return promise;
  }

  /** Runs a tick, and returns the server's entities. */
  async look(): Promise<Entity[]> {
    return (await this.#advance(true)).entities ?? [];
  }

  /** Runs a tick, and returns the server's shared data, and its private data by player. */
  documents(): Promise<{ shared: unknown; private: Record<string, unknown> }> {
    return this.#advance(true);
  }

  at(time: number, run: () => void): void {
    let i = this.#agenda.length;
    while (i > 0 && this.#agenda[i - 1].at <= time) i--;
    this.#agenda.splice(i, 0, { at: time, run });
  }

  post(request: unknown): Promise<object> {
    return new Promise((answer) => this.#joins.push({ request, answer }));
  }

  dial(ticket: string, answer: (admitted: boolean) => void, end: End): number {
    const pipe = this.#ends.push(end) - 1;
    this.#dials.push({ pipe, ticket, answer });
    return pipe;
  }

  /** Without a packet, it closes the pipe. */
  send(pipe: number, packet?: Uint8Array): void {
    this.largestPacket = Math.max(this.largestPacket, packet?.length ?? 0);
    this.#sent.push({ at: this.now, pipe, packet: packet && Buffer.from(packet).toString("base64") });
  }

  async #advance(look: boolean) {
    for (let next = this.#agenda.at(-1); next && next.at < this.#tickAt; next = this.#agenda.at(-1)) {
      this.#agenda.pop();
      this.now = Math.max(this.now, next.at);
      next.run();
    }
    this.now = this.#tickAt;
    const [joins, dials, sent] = [this.#joins, this.#dials, this.#sent];
    [this.#joins, this.#dials, this.#sent] = [[], [], []];
    const turn = { network: this.network, joins: joins.map((j) => j.request), dials, sent, look };
    this.#host.write(JSON.stringify({ ...turn, messages: this.messages.splice(0) }));
    const reply = JSON.parse(await this.#host.read());
    [this.tick, this.#tickAt, this.badPackets] = [reply.tick, reply.nextAt, reply.badPackets];
    this.code ||= reply.code ?? "";
    if (reply.record) this.records.set(reply.tick, reply.record);
    for (const [i, { answer }] of joins.entries()) answer(reply.answers[i]);
    for (const [i, { answer }] of dials.entries()) answer(reply.admitted[i]);
    for (const { at, pipe, packet } of reply.arrived ?? []) {
      const bytes = packet ? new Uint8Array(Buffer.from(packet, "base64")) : undefined;
      this.largestPacket = Math.max(this.largestPacket, bytes?.length ?? 0);
      this.at(at, () => this.#ends[pipe](bytes));
    }
    return reply;
  }
}
