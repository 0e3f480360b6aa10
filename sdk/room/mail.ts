// What a script tells others: events, reports, metadata, and its shared and private data.

import { MAX_NAME } from "../field/field.ts";
import type { Output } from "../value/output.ts";
import { readMessage } from "../value/revive.ts";
import { byteLength } from "../value/text.ts";
import { MESSAGE_DEPTH } from "../value/value.ts";
import { ValueProblem } from "../value/write.ts";
import { NO_BYTES } from "../wire/bytes.ts";
import { isLonger } from "./args.ts";
import type { Seat } from "./players.ts";
import { quoted, quotedShort, refuse, refuseData, refuseLimit } from "./refuse.ts";
import type { Stage } from "./stage.ts";

/** What one player may be told in a tick. */
const MAX_EVENTS = 256;
const MAX_EVENT_BYTES = 64 << 10;
/** In a tick. */
const MAX_REPORTS = 256;
/** Bytes of the shared data, of a player's private data, and of a report. */
const MAX_DOCUMENT = 64 << 10;

/** The output is good until the next call. */
function encode({ messages }: Stage, data: unknown, limit: number): Output | ValueProblem {
  try {
    messages.begin(limit);
    messages.write(data, MESSAGE_DEPTH);
    return messages.finish();
  } catch (problem) {
    if (problem instanceof ValueProblem) return problem;
    throw problem;
  }
}

export function encodeWithin(stage: Stage, call: string, data: unknown, limit: number): Uint8Array {
  const out = encode(stage, data, limit);
  return out instanceof ValueProblem ? refuseData(`${call}: ${out}`) : out.take();
}

/** Tells these players something, or else everyone, if they can all take it. */
export function emit(stage: Stage, type: string, data: unknown, source: string, to?: Seat[]): void {
  stage.checkWritable("emit");
  if (type === "" || type.startsWith("$")) {
    refuse(`emit: the type ${quotedShort(type)} must be 1 to ${MAX_NAME} bytes long, and not start with $`);
  }
  const out = encode(stage, data, MAX_EVENT_BYTES);
  if (out instanceof ValueProblem) (out.tooLong ? refuseLimit : refuse)(`emit of ${quoted(type)}: ${out}`);
  const size = byteLength(type) + (out as Output).size;
  let events = 0;
  let bytes = 0;
  for (const seat of to ?? stage.players.seats) {
    events = Math.max(events, seat.heardEvents);
    bytes = Math.max(bytes, seat.heardBytes);
  }
  if (stage.toldEvents + events >= MAX_EVENTS || stage.toldBytes + bytes + size > MAX_EVENT_BYTES) {
    refuseLimit(`emit of ${quoted(type)}: a tick may tell a player ${MAX_EVENTS} events and ${MAX_EVENT_BYTES} bytes`);
  }
  if (to?.length === 0) return;
  const listeners = to && [...new Set(to)];
  for (const seat of listeners ?? []) {
    seat.heardEvents++;
    seat.heardBytes += size;
  }
  if (!listeners) {
    stage.toldEvents++;
    stage.toldBytes += size;
  }
  stage.outcome.events.push({ type, data: (out as Output).take(), to: listeners?.map(({ id }) => id), source });
}

export function report(stage: Stage, name: string, data: unknown): void {
  const { reports } = stage.outcome;
  stage.checkWritable("report");
  if (name === "" || isLonger(name, MAX_NAME)) {
    refuseData(`report: the name ${quotedShort(name)} must be 1 to ${MAX_NAME} bytes long`);
  }
  if (reports.length >= MAX_REPORTS) {
    refuseLimit(`report ${quoted(name)}: this tick already has ${MAX_REPORTS} reports`, true);
  }
  const encoded = encodeWithin(stage, `report ${name}`, data, MAX_DOCUMENT);
  reports.push({ number: ++stage.reports, name, data: encoded });
}

/**
 * Encodes the shared and private data. One that cannot be sent is put back as it was a tick ago. That counts against
 * nobody: players' commands can grow it. An encoding that has not changed stays the same object.
 */
export function share(stage: Stage, ctx: { shared: unknown }): void {
  const accept = (hook: string, player: string, data: unknown, was: Uint8Array): Uint8Array | undefined => {
    const out = encode(stage, data, MAX_DOCUMENT);
    if (!(out instanceof ValueProblem)) return out.equals(was) ? was : out.take();
    const message = `${hook} was put back as it was: ${out}`;
    stage.outcome.faults.push({ tick: stage.tick, hook, player, message, cause: undefined });
    return undefined;
  };
  const shared = accept("shared", "", ctx.shared, stage.shared);
  if (shared) stage.shared = shared;
  else ctx.shared = readMessage(stage.shared) ?? {};
  const { players } = stage;
  for (const seat of players.seats) {
    const data = players.private.get(seat.id);
    const accepted = data === undefined ? NO_BYTES : accept("private", seat.id, data, seat.private);
    if (accepted) seat.private = accepted;
    else players.setPrivate(seat.id, readMessage(seat.private));
  }
}
