// Reads the frames of docs/recording-format.md. Each is written against the one before.

import { named } from "../../field/schema.ts";
import type { Command, Frame, FrameInput, Leave, Turn } from "../../room/frame.ts";
import { floatOf } from "../../wire/bytes.ts";
import { Reader } from "../../wire/reader.ts";
import { fail } from "../client.ts";

/** The longest frame. */
export const MAX_FRAME_BYTES = 32 << 20;
/** Bounds all of a frame's lists together, and so a decoder's memory. */
const MAX_ITEMS = 1 << 16;
const MAX_NUMBER = 2 ** 48;
const CONTROLS = 6;
const AXES = 8;

/** What a run remembers of a player who had a turn in its last frame. */
interface Track {
  player: string;
  seq: number;
  controls: Uint32Array;
  axes: Uint32Array;
}

/** Reads what was written as 0, -1, 1, -2 and so on. */
export function readSigned(r: Reader): number {
  const zigzag = r.uint();
  return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
}

export class FrameDecoder {
  readonly #axes: readonly string[];
  #r = new Reader(new Uint8Array());
  #tracks: Track[] = [];
  #items = 0;

  /** Takes the names of the game's added axes. */
  constructor(axes: readonly string[]) {
    this.#axes = axes;
  }

  /** Starts a new run. */
  reset(): void {
    this.#tracks = [];
  }

  /** Throws a `RangeError` for what is no frame, which ends the run. */
  decode(encoded: Uint8Array): Frame {
    const r = new Reader(encoded);
    this.#r = r;
    this.#items = 0;
    const frame = r.bool() ? this.#news() : {};
    if (r.bool()) this.#tracks = this.#list(r.uint(), () => this.#track());
    else this.#admit(this.#tracks.length);
    frame.turns = this.#tracks.map((track) => this.#turn(track));
    return r.done() ? frame : fail("a bad frame");
  }

  /** Counts more items, and returns how many to read. */
  #admit(count: number): number {
    this.#items += count;
    return this.#items > MAX_ITEMS ? this.#r.fail() : count;
  }

  /** It grows with what is there, and not with what the count claims. */
  #list<Item>(count: number, read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.#admit(count); left > 0 && this.#r.ok; left--) items.push(read());
    return items;
  }

  #number(expected: number): number {
    const n = expected + readSigned(this.#r);
    return Math.abs(n) > MAX_NUMBER ? this.#r.fail() : n;
  }

  #text(): string {
    return this.#r.text(MAX_FRAME_BYTES);
  }

  #data(): Uint8Array {
    return this.#r.bytes(MAX_FRAME_BYTES);
  }

  #news(): Frame {
    const r = this.#r;
    return {
      close: r.bool(),
      leaves: this.#list(r.uint(), () => ({
        player: this.#text(),
        reason: this.#text() as Leave["reason"],
        message: this.#text(),
      })),
      joins: this.#list(r.uint(), () => ({
        id: this.#text(),
        uid: this.#text(),
        name: this.#text(),
        guest: r.bool(),
        spectator: r.bool(),
        data: this.#data(),
      })),
      messages: this.#list(r.uint(), () => ({ name: this.#text(), data: this.#data() })),
    };
  }

  #track(): Track {
    const was = this.#r.uint();
    if (was === 0)
      return { player: this.#text(), seq: 0, controls: new Uint32Array(CONTROLS), axes: new Uint32Array(AXES) };
    const track = this.#tracks[was - 1] ?? fail("a bad frame");
    return { ...track, controls: track.controls.slice(), axes: track.axes.slice() };
  }

  #turn(track: Track): Turn {
    const r = this.#r;
    const [away, inputs, commands] = r.bool() ? [r.bool(), r.uint(), r.uint()] : [false, 1, 0];
    return {
      player: track.player,
      away,
      inputs: this.#list(inputs, () => this.#input(track)),
      commands: this.#list(commands, () => this.#command()),
    };
  }

  #input(track: Track): FrameInput {
    track.seq = this.#number(track.seq + 1);
    const { seq, controls, axes } = track;
    this.#words(controls);
    this.#words(axes);
    this.#skipView();
    const float = (i: number): number => floatOf(controls[i] as number);
    const [moveX, moveY, moveZ, yaw, pitch] = [float(0), float(1), float(2), float(3), float(4)];
    const input = { moveX, moveY, moveZ, yaw, pitch, buttons: controls[CONTROLS - 1], seq };
    for (const [i, axis] of this.#axes.entries()) named(input)[axis] = floatOf(axes[i] ?? 0);
    return input;
  }

  #command(): Command {
    const command = { name: this.#text(), data: this.#data(), skipped: this.#number(0) };
    this.#skipView();
    return command;
  }

  #words(words: Uint32Array): void {
    const r = this.#r;
    if (!r.bool()) return;
    for (const [i, word] of words.entries()) if (r.bool()) words[i] = word + r.delta();
  }

  /** Only a rewind reads what a player saw, and rollback has none. */
  #skipView(): void {
    const r = this.#r;
    if (!r.bool()) return;
    r.uint();
    r.uint();
    r.delta();
    r.delta();
  }
}
