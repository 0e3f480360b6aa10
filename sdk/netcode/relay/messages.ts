// The messages of the reliable lane, as a guest writes and reads them.

import { concat } from "../../wire/bytes.ts";
import { Reader } from "../../wire/reader.ts";
import { Writer } from "../../wire/writer.ts";
import type { Layout } from "./state.ts";

export const PROTOCOL = 1;
export const MAX_CAPACITY = 64;
/** Bytes of a name, an outfit or a rig. */
export const MAX_NAME = 64;
/** Bytes that name the game, its map or its physics. */
export const MAX_DEFINITION = 128;
/** Bytes of a game's message. */
export const MAX_MESSAGE = 4096;
export const GENERATION_BITS = 4;
const MAX_ID = 2 ** 48;
const MAX_TEXT = 2048;

const HELLO = 0;
const GOODBYE = 1;
const WELCOME = 2;
const JOINED = 3;
const LEFT = 4;
const DATA = 5;

/** As they are numbered on the wire. */
const REASONS = [
  "left",
  "protocol_mismatch",
  "game_mismatch",
  "map_mismatch",
  "physics_mismatch",
  "lobby_full",
  "timeout",
  "dropped",
  "superseded",
  "revoked",
  "host_left",
  "moved",
  "protocol",
  "flood",
  "backlog",
] as const;

/** Why a connection was refused or has ended. */
export type Reason = (typeof REASONS)[number] | "unknown";

export interface Ending {
  reason: Reason;
  text: string;
}

/** What must be the host's, or a guest is refused. */
export interface Definition {
  game: string;
  map: string;
  physics: string;
  layout: Layout;
}

/** What a player says of themselves. */
export interface Profile {
  name: string;
  outfit: string;
  rig: string;
}

export interface Seat {
  id: number;
  slot: number;
  /** Tells its records from those of the slot's last holder. */
  generation: number;
}

export type Message =
  | { kind: "goodbye"; ending: Ending }
  | { kind: "welcome"; seat: Seat; hostId: number }
  | { kind: "joined"; seat: Seat; profile: Profile }
  | { kind: "left"; id: number; reason: Reason }
  | { kind: "data"; id: number; data: Uint8Array }
  | { kind: "later" };

function start(kind: number): Writer {
  const w = new Writer();
  w.uint(kind);
  return w;
}

export function encodeHello({ game, map, physics, layout }: Definition, { name, outfit, rig }: Profile): Uint8Array {
  const w = start(HELLO);
  w.uint(PROTOCOL);
  for (const text of [game, map, physics]) w.text(text);
  w.uint(layout.bodies);
  w.uint(layout.anchors);
  // The secret is empty, since the lobby vouches for the seat.
  for (const text of ["", name, outfit, rig]) w.text(text);
  return w.bytes();
}

export function encodeGoodbye({ reason, text }: Ending): Uint8Array {
  const w = start(GOODBYE);
  w.uint((REASONS as readonly Reason[]).indexOf(reason));
  w.text(text);
  return w.bytes();
}

export function encodeData(to: number, data: Uint8Array): Uint8Array {
  const w = start(DATA);
  w.long(to);
  return concat(w.bytes(), data);
}

const strict = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function readText(r: Reader, limit: number): string {
  const length = r.uint();
  try {
    return strict.decode(new Uint8Array(length > limit ? r.fail() : length).map(() => r.low(8)));
  } catch {
    r.fail();
    return "";
  }
}

function readSeat(r: Reader): Seat {
  const seat = { id: r.long(), slot: r.uint(), generation: r.low(GENERATION_BITS) };
  if (seat.id < 1 || seat.id > MAX_ID || seat.slot >= MAX_CAPACITY) r.fail();
  return seat;
}

const readReason = (r: Reader): Reason => REASONS[r.uint()] ?? "unknown";

function readMessage(r: Reader): Message | undefined {
  switch (r.uint()) {
    case HELLO:
      return undefined;
    case GOODBYE:
      return { kind: "goodbye", ending: { reason: readReason(r), text: readText(r, MAX_TEXT) } };
    case WELCOME:
      return { kind: "welcome", seat: readSeat(r), hostId: r.long() };
    case JOINED:
      return {
        kind: "joined",
        seat: readSeat(r),
        profile: { name: readText(r, MAX_NAME), outfit: readText(r, MAX_NAME), rig: readText(r, MAX_NAME) },
      };
    case LEFT:
      return { kind: "left", id: r.long(), reason: readReason(r) };
    case DATA:
      return { kind: "data", id: r.long(), data: r.rest().slice() };
  }
  return { kind: "later" };
}

/**
 * Returns nothing for a message that is malformed, or that no host sends. A later release may add kinds, and fields
 * at a message's end.
 */
export function decodeMessage(bytes: Uint8Array): Message | undefined {
  const r = new Reader(bytes);
  const message = readMessage(r);
  const sound = message?.kind !== "data" || (message.id <= MAX_ID && message.data.length <= MAX_MESSAGE);
  return r.ok && sound ? message : undefined;
}
