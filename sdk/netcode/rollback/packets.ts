import { bytesOf, textOf } from "../../wire/bytes.ts";
import { expand, Reader } from "../../wire/reader.ts";
import { Writer } from "../../wire/writer.ts";
import { type InputWords, writeInput } from "../authority/inputcodec.ts";
import { fail, isCount, readJson } from "../client.ts";
import { MAX_FRAME_BYTES, readSigned } from "./frames.ts";
import type { PastEvent, SnapshotHead } from "./rollback.ts";

/** They tell ticks apart through the longest outage that a seat survives. */
const TICK_BITS = 20;
const MAX_TICK = 2 ** 48;
/** Bytes. It is above the state of any script. */
const MAX_SNAPSHOT = 256 << 20;

// What a frame's flags may hold.
/** The frame stands alone, and so can follow a snapshot. */
export const STARTS_RUN = 1;
/** A script ran out of budget in it. It must not be stepped: a snapshot follows. */
export const HALTS = 2;

/** A frame as it travels. */
export interface Sealed {
  tick: number;
  flags: number;
  bytes: Uint8Array;
}

/** A sync payload from the host. */
export interface Down {
  /** The host's newest. */
  tick: number;
  /** By how many ticks the client's newest inputs were in time. It is below 0 for late ones. */
  early: number | undefined;
  /** The newest first. */
  frames: Sealed[];
}

/** A sync payload from a client. */
export interface Up {
  /** The client has every frame up to this tick, and has heard the events up to `told`. */
  received: number;
  told: number;
  /** An item for each tick after `received`. */
  missing: readonly boolean[];
  /** For the ticks up to `last`. */
  inputs: readonly InputWords[];
  last: number;
}

export function readSealed(r: Reader, tick: number): Sealed {
  return { tick, flags: r.uint(), bytes: r.bytes(MAX_FRAME_BYTES) };
}

/** Returns nothing for a payload that cannot be read. */
export function readDown(payload: Uint8Array, near: number): Down | undefined {
  const r = new Reader(payload);
  const tick = expand(r.low(TICK_BITS), TICK_BITS, near);
  const down: Down = { tick, early: r.bool() ? readSigned(r) : undefined, frames: [] };
  for (let next = tick; r.bool(); next--) {
    next -= r.uint();
    down.frames.push(readSealed(r, next));
  }
  return r.done() ? down : undefined;
}

export function writeUp({ received, told, missing, inputs, last }: Up): Uint8Array {
  const w = new Writer();
  w.low(received, TICK_BITS);
  w.uint(received - told);
  w.uint(missing.length);
  for (const lacking of missing) w.bool(lacking);
  w.uint(inputs.length);
  if (inputs.length > 0) w.low(last - inputs.length + 1, TICK_BITS);
  for (const [i, input] of inputs.entries()) writeInput(w, input, inputs[i - 1] ?? []);
  return w.bytes();
}

export function readHead(body: Uint8Array): SnapshotHead {
  const head = readJson(body, {
    number: 0,
    tick: 0,
    size: 0,
    past: 0,
    seed: "",
    options: "",
    commands: 0,
    mismatch: false,
  });
  const { number, tick, size, past, commands } = head;
  const counts = [number - 1, tick - 1, past, size - past - 1, commands].every(isCount);
  if (!counts || tick > MAX_TICK || size > MAX_SNAPSHOT) fail("a bad snapshot");
  return { ...head, seed: BigInt(head.seed), options: fromBase64(head.options) };
}

/** Reads the events that come before a snapshot's state, oldest first. */
export function readPast(past: Uint8Array): PastEvent[] {
  const given: unknown[] = past.length > 0 ? JSON.parse(textOf(past)) : [];
  const events = given.map((item) =>
    readJson(bytesOf(JSON.stringify(item)), { tick: 0, type: "", source: "", data: "" }),
  );
  if (events.some(({ tick }, i) => tick < (events[i - 1]?.tick ?? 0))) fail("a snapshot's bad events");
  return events.map((event) => ({ ...event, data: fromBase64(event.data) }));
}

function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
}
