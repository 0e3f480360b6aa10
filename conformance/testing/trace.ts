// Holds the SDK's room to what internal/matchtrace wrote down of Go's.

import type { Frame, Outcome } from "../../sdk/room/frame.ts";
import type { GameSource } from "../../sdk/room/game.ts";
import { diff, Room } from "../../sdk/room/room.ts";
import { hashOf } from "../../sdk/value/hash.ts";
import { byteLength, writeText } from "../../sdk/value/text.ts";
import { fromHex } from "./bits.ts";
import unruly from "./unruly.ts";

export interface Trace {
  seed: number;
  options: string;
  hash: string;
  ticks: { frame: Frame; hash: string; told: string; lines?: string[]; snapshot?: string }[];
}

const hexOf = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

function linesOf({ events, leaves, reports, faults, closed, faulted }: Outcome): string[] {
  return [
    ...events.map((e) => `event ${e.type} from ${e.source} to ${e.to ?? ""}: ${hexOf(e.data)}`),
    ...leaves.map((l) => `leave ${l.player} ${l.reason}: ${l.message ?? ""}`),
    ...reports.map((r) => `report ${r.number} ${r.name}: ${hexOf(r.data)}`),
    ...faults.map((f) => `fault in ${f.hook} by ${f.player}: ${f.message}`),
    `closed ${closed}, faulted ${faulted}`,
  ];
}

function step(room: Room, trace: Trace, who: string): void {
  const { frame, hash, told, lines: wanted, snapshot } = trace.ticks[room.tick];
  const lines = linesOf(room.step(JSON.parse(JSON.stringify(frame), (key, v) => (key === "data" ? fromHex(v) : v))));
  const where = `seed ${trace.seed}, tick ${room.tick}, ${who}`;
  if (room.hash() !== hash) {
    const fields = snapshot && JSON.stringify(diff(room.snapshot(), fromHex(snapshot)).slice(0, 5), null, 1);
    throw new Error(`${where}: the hash is ${room.hash()}, want ${hash} ${fields ?? ""}`);
  }
  const text = new Uint8Array(byteLength(lines.join("\n")));
  writeText(lines.join("\n"), text, 0);
  if (hashOf(text) !== told) {
    const i = lines.findIndex((line, at) => line !== wanted?.[at]);
    throw new Error(`${where}: it told ${lines[i]}, want ${wanted?.[i] ?? told}`);
  }
}

/** Plays a trace straight through. Meanwhile one room is restored, and one copied, and each runs on ahead. */
export function checkTrace(game: GameSource, trace: Trace): void {
  const header = { id: "r1", code: "CODE", seed: trace.seed, options: fromHex(trace.options) };
  const [straight, restored, copied] = [0, 1, 2].map(() => new Room(game, header));
  const runAhead = (room: Room, who: string) => {
    while (room.tick < Math.min(straight.tick + 5, trace.ticks.length)) step(room, trace, who);
  };
  for (const [i, { snapshot }] of trace.ticks.entries()) {
    step(straight, trace, "straight");
    if (i % 7 === 0) {
      restored.restore(snapshot ? fromHex(snapshot) : straight.snapshot());
      runAhead(restored, "restored");
    }
    if (i % 3 === 0) {
      copied.copyFrom(straight);
      runAhead(copied, "copied");
    }
  }
  if (straight.hash() !== trace.hash) throw new Error(`the last hash is ${straight.hash()}, want ${trace.hash}`);
}

export const checkUnruly = (trace: Trace) => checkTrace(unruly, trace);
