// The client's end of the authoritative model. It sends inputs, predicts its own body and shots, and draws the rest a
// little in the past. It has no clock or socket. docs/protocol.md has the formats.

import type { Spec } from "../../field/schema.ts";
import type { Writer } from "../../wire/writer.ts";
import type { Welcome as Greeting } from "../client.ts";

/** The version of all that crosses the network. */
export const PROTOCOL = 1;

// The first byte of a reliable message from the host.
export const MESSAGE_WELCOME = 1;
export const MESSAGE_PLAYER = 2;
export const MESSAGE_GONE = 3;
export const MESSAGE_EVENT = 4;
export const MESSAGE_STATE = 5;
export const MESSAGE_CLOSE = 6;
export const MESSAGE_RULES = 7;
export const MESSAGE_READY = 8;
export const MESSAGE_SHARED = 9;
export const MESSAGE_PRIVATE = 10;
export const MESSAGE_VERDICT = 11;
export const MESSAGE_WORLD = 12;

// The first byte of a reliable message from a client.
export const MESSAGE_COMMAND = 1;
export const MESSAGE_LEAVE = 2;
export const MESSAGE_ASK_WORLD = 3;

/** The most inputs that a client has waiting, so that eight bits say which was applied last. */
export const MAX_UNAPPLIED = 120;
export const APPLIED_BITS = 8;
export const SEQ_BITS = 16;
export const TICK_BITS = 16;

/** The code of an ending for which the other end broke the protocol. */
export const CODE_PROTOCOL = "protocol";

/** Takes a packet toward the other end. */
export interface Sender {
  send(packet: Uint8Array<ArrayBuffer>): void;
}

/** The first message on every link. */
export interface Welcome extends Greeting {
  precision: number;
  fields: Spec[];
  /** The last input that the seat has had, over earlier links. */
  seq: number;
}

/** What a client must know of a round's config. A restart may change them. */
export interface Rules {
  preset: string;
  params: Record<string, number>;
  /** Whether commands carry views. */
  rewinds: boolean;
  /** The buttons whose inputs do. */
  rewound: number;
  /** Its hash. */
  world: number;
}

export const NO_RULES: Readonly<Rules> = { preset: "", params: {}, rewinds: false, rewound: 0, world: 0 };

/** What a client needs, besides its body, to predict an input as the room will run it. */
export interface Stance {
  frozen: boolean;
  /** An input's count less its number. Neutral inputs raise it, and shed ones lower it. */
  countOffset: number;
}

/** Names a launch: by the input or the command that made it, and its place among that one's launches. */
export interface Shot {
  command: boolean;
  number: number;
  index: number;
}

/** Someone who holds a seat in the room. */
export interface Player {
  readonly id: string;
  readonly seat: number;
  /** The player's own text. Show it as text. */
  readonly name: string;
  readonly guest: boolean;
  /** Their connection is silent or gone, and their seat is held. */
  readonly away: boolean;
  readonly team: number;
}

/** Why a seat ended. */
export interface Ending {
  code: string;
  message: string;
}

/** An event as it arrived. */
export interface Event {
  type: string;
  data: unknown;
  /** When the game emitted it, and 0 for news of the session itself. */
  tick: number;
}

/** What a frame showed: the two ticks that it blended, and how far the own body was behind an input. */
export interface View {
  from: number;
  to: number;
  share: number;
  own: number;
}

/** The id of the nth player to join a room. Such ids travel as numbers. */
export function playerId(n: number): string {
  return `p${n}`;
}

/** The id of a launch that an input or a command made. */
export function shotId(player: string, command: boolean, number: number, index: number): string {
  return `${player}.${command ? "c" : ""}${number}.${index}`;
}

const FRACTION_BITS = 8;
const SHARE_STEPS = 255;
/** To an input. */
const OWN_STEPS = 64;

export function writeView(w: Writer, view: View | undefined): void {
  w.bool(view !== undefined);
  if (!view) return;
  w.low(view.to, TICK_BITS);
  w.uint(view.to - view.from);
  w.low(Math.round(view.share * SHARE_STEPS), FRACTION_BITS);
  w.low(Math.min(Math.round(view.own * OWN_STEPS), SHARE_STEPS), FRACTION_BITS);
}
