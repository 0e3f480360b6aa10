// What goes into a room, and what comes out. Data is in the canonical encoding, as it travels.

import type { LeaveReason } from "../module/ctx.ts";
import type { Input } from "../sim/input.ts";

/** All that a match starts from, besides its game. */
export interface Header {
  id?: string;
  code?: string;
  /** Up to 64 bits. */
  seed?: number | bigint;
  /** For the game's `setup`, in up to 4 KiB. */
  options?: Uint8Array;
}

/**
 * All that reaches one tick from outside. It takes effect in the order of its members, with the turns in seat order.
 * What it says of a player who is not in the room is passed over.
 */
export interface Frame {
  leaves?: readonly Leave[];
  joins?: readonly Join[];
  messages?: readonly Message[];
  turns?: readonly Turn[];
  /** Ends the room with this tick. */
  close?: boolean;
  /** The frame is a client's guess, so its tick will run again. */
  predicted?: boolean;
}

/** Seats a player. The id must not have been used in the room before. */
export interface Join {
  id: string;
  uid?: string;
  name?: string;
  guest?: boolean;
  data?: Uint8Array;
  /** Asks only to watch. The game hears of it in `onAdmit`, and nowhere else. */
  spectator?: boolean;
}

export interface Leave {
  player: string;
  /** Only an outcome says "refused", of one who was not admitted. */
  reason: LeaveReason | "refused";
  /** What the player is told. */
  message?: string;
}

export interface Message {
  name: string;
  data?: Uint8Array;
}

export interface Command extends Message {
  /** How many of the player's commands were dropped just before this one. */
  skipped?: number;
}

/** One player's part of a frame. */
export interface Turn {
  player: string;
  away?: boolean;
  inputs?: readonly FrameInput[];
  commands?: readonly Command[];
}

/** The game's added axes are members of it, by their names. */
export interface FrameInput extends Partial<Input> {
  /** Numbers the client's inputs from 1. One that stands in for a silent client repeats the last. */
  seq?: number;
}

export interface RoomEvent {
  type: string;
  data: Uint8Array;
  /** The ids of those who hear it, or undefined for everyone. */
  to: string[] | undefined;
  /** What `ctx.effect` was given, or else the id of the player whose hook emitted it, if any. */
  source: string;
}

/** A hook that threw, or data that was put back. */
export interface Fault {
  tick: number;
  /** Such as "onInput". */
  hook: string;
  /** Whom it counts against, or empty for the room. */
  player: string;
  message: string;
  /** What was thrown, for its stack. */
  cause: unknown;
}

export interface Report {
  /** Counts the room's reports from 1. */
  number: number;
  name: string;
  data: Uint8Array;
}

/** What one tick gave. */
export class Outcome {
  readonly tick: number;
  readonly events: RoomEvent[] = [];
  /** All who left, by the frame, by a kick or with the room's end, and all who were refused. */
  readonly leaves: Leave[] = [];
  readonly reports: Report[] = [];
  readonly faults: Fault[] = [];
  /** This was the room's last tick. */
  closed = false;
  /** Its faults closed it. */
  faulted = false;

  constructor(tick: number) {
    this.tick = tick;
  }
}
