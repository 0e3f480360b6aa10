import { MAX_NAME } from "../../field/field.ts";
import type { Handler } from "../../link/link.ts";
import { applyPatch } from "../../splice/splice.ts";
import { parse } from "../../value/parse.ts";
import { MESSAGE_DEPTH } from "../../value/value.ts";
import { NO_BYTES, textOf } from "../../wire/bytes.ts";
import { Reader } from "../../wire/reader.ts";
import { fail, isCount, type Listener, readJson, readWelcome, unreadable } from "../client.ts";
import {
  type Ending,
  MESSAGE_CLOSE,
  MESSAGE_EVENT,
  MESSAGE_GONE,
  MESSAGE_PLAYER,
  MESSAGE_PRIVATE,
  MESSAGE_READY,
  MESSAGE_RULES,
  MESSAGE_SHARED,
  MESSAGE_STATE,
  MESSAGE_VERDICT,
  MESSAGE_WELCOME,
  MESSAGE_WORLD,
  NO_RULES,
  type Player,
  type Welcome,
} from "./authority.ts";
import { readRecords } from "./decode.ts";
import { Play } from "./play.ts";
import type { Telemetry } from "./telemetry.ts";
import type { WorldCopy } from "./worlds.ts";

/** The longest shared or private data, in bytes. */
const MAX_DOCUMENT = 65_536;

/** A client as its link's handler. */
export class Arrivals implements Handler {
  /** From the welcome on. */
  play: Play | undefined;
  players: readonly Player[] = [];
  /** The rules, the players and the shared and private data have come. */
  ready = false;
  /** Encoded. Each is replaced when it changes, never written to. */
  readonly documents = { shared: NO_BYTES, private: NO_BYTES };
  readonly #listener: Listener;
  readonly #telemetry: Telemetry;
  readonly #copy: WorldCopy;
  readonly #welcomed: (welcome: Welcome) => void;

  constructor(listener: Listener, telemetry: Telemetry, copy: WorldCopy, welcomed: (welcome: Welcome) => void) {
    this.#listener = listener;
    this.#telemetry = telemetry;
    this.#copy = copy;
    this.#welcomed = welcomed;
  }

  fate(packet: number, delivered: boolean): void {
    this.play?.courier.fate(packet, delivered);
  }

  sync(payload: Uint8Array, now: number): boolean {
    return this.play?.takeState(now, payload) ?? false;
  }

  message(message: Uint8Array): void {
    try {
      this.#read(message[0], message.subarray(1));
    } catch (error) {
      this.#giveUp(error);
    }
  }

  #giveUp(error: unknown): void {
    this.#listener.ended(unreadable(error));
  }

  #read(kind: number | undefined, body: Uint8Array): void {
    const { play } = this;
    if ((kind === MESSAGE_WELCOME) === (play !== undefined)) fail("a link must start with one welcome");
    const r = new Reader(body);
    if (!play) {
      this.#readWelcome(body);
    } else if (kind === MESSAGE_PLAYER) {
      const player = readJson<Player>(body, { id: "", seat: 0, name: "", guest: false, away: false, team: 0 });
      this.#replacePlayer(player.id, player);
    } else if (kind === MESSAGE_GONE) {
      this.#replacePlayer(JSON.parse(textOf(body)));
    } else if (kind === MESSAGE_EVENT) {
      const tick = r.long();
      const type = r.text(MAX_NAME);
      if (!r.ok) fail("a bad event");
      this.#telemetry.events++;
      this.#listener.event({ type, data: parse(r.rest(), MESSAGE_DEPTH), tick });
    } else if (kind === MESSAGE_STATE) {
      const records = readRecords(r, r.long(), play.mirror);
      if (!r.done() || !play.mirror.apply(records)) fail("a bad state");
    } else if (kind === MESSAGE_RULES) {
      play.adopt(readJson(body, { ...NO_RULES })).catch((error) => this.#giveUp(error));
    } else if (kind === MESSAGE_WORLD) {
      this.#copy.read(body);
      if (!this.#copy.arriving) play.enterWorld();
    } else if (kind === MESSAGE_READY) {
      this.ready = true;
      this.#listener.players(this.players);
    } else if (kind === MESSAGE_SHARED || kind === MESSAGE_PRIVATE) {
      const name = kind === MESSAGE_SHARED ? "shared" : "private";
      this.documents[name] = applyPatch(this.documents[name], body, MAX_DOCUMENT);
    } else if (kind === MESSAGE_VERDICT) {
      const [tick, number, launches] = [r.long(), r.long(), r.uint()];
      if (!r.done() || tick === 0) fail("a bad verdict");
      play.shots.judgeCommand(tick, number, launches);
    } else if (kind === MESSAGE_CLOSE) {
      this.#listener.ended(readJson<Ending>(body, { code: "", message: "" }));
    } // any other kind is a later release's
  }

  #readWelcome(body: Uint8Array): void {
    const welcome: Welcome = readWelcome(body, { precision: 0, fields: [], seq: 0 });
    if (!isCount(welcome.seq)) fail("a bad welcome");
    this.play = new Play(welcome, this.#telemetry, this.#copy);
    this.#welcomed(welcome);
  }

  /** Makes a new list each time, since the listener may keep the last. */
  #replacePlayer(id: unknown, ...replacement: Player[]): void {
    this.players = [...this.players.filter((p) => p.id !== id), ...replacement].sort((a, b) => a.seat - b.seat);
    if (this.ready) this.#listener.players(this.players);
  }
}
