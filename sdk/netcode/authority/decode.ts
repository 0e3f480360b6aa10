import type { Parts } from "../../field/entity.ts";
import { type Field, INT, MAX_DATA, MAX_ENTITIES, MAX_NAME, TABLE, type Words } from "../../field/field.ts";
import { floatOf } from "../../wire/bytes.ts";
import { expand, type Reader } from "../../wire/reader.ts";
import { WORD_BITS } from "../../wire/writer.ts";
import { APPLIED_BITS, playerId, type Stance, shotId, TICK_BITS } from "./authority.ts";
import type { Mirror } from "./mirror.ts";
import {
  has,
  INITIAL_WORDS,
  MAX_KINDS,
  OP_BITS,
  OP_DELTA,
  OP_END,
  OP_FULL,
  PART_ADDED,
  PART_DATA,
  PART_KIND,
  PART_LAUNCH,
  PART_OWNER,
  readMask,
  readName,
  readSigned,
} from "./statecodec.ts";

/** Allows for a full room whose last entities' removals are all still on their way. */
const MAX_HANDLE = 4 * MAX_ENTITIES;

/** What a state packet says of the client's inputs. */
export interface Header {
  tick: number;
  /** The client has its body as of this tick, once it has this packet. */
  fresh: boolean;
  /** No other entity has changed, as far as it has not been sent before. */
  complete: boolean;
  /** Low bits. */
  applied: number;
  slack: number;
  /** It is repeated from a change until that is acknowledged. */
  stance: Stance | undefined;
  /** How many launches an input made, by how far it is before the last applied one. */
  shots: { before: number; count: number }[];
}

/** A packet's records as they were read, before any of them is believed. */
export interface Records {
  tick: number;
  updates: Update[];
  /** Spelled out in this packet. */
  kinds: string[];
}

/** One record. */
export interface Update {
  handle: number;
  op: number;
  /** A delta's tick. */
  baseline: number;
  /** A full record's generation. */
  born: number;
  exact: boolean;
  id: string;
  mask: number;
  /** A delta's are differences. */
  words: Words;
  /** The values of the added fields that the record has, by their index among those. */
  added: (number | undefined)[];
  /** Those that the record has. */
  parts: Partial<Parts>;
}

export function readHeader(r: Reader, nearTick: number): Header {
  const header: Header = {
    tick: r.bool() ? r.long() : expand(r.low(TICK_BITS), TICK_BITS, nearTick),
    fresh: r.bool(),
    complete: r.bool(),
    applied: r.low(APPLIED_BITS),
    slack: readSigned(r),
    stance: r.bool() ? { frozen: r.bool(), countOffset: readSigned(r) } : undefined,
    shots: [],
  };
  while (r.bool()) header.shots.push({ before: r.uint(), count: r.uint() + 1 });
  return header;
}

/** Reads to the end of a packet. Its format needs no baseline to be read. */
export function readRecords(r: Reader, tick: number, mirror: Mirror): Records {
  const records: Records = { tick, updates: [], kinds: [] };
  for (let handle = 0, age = 1, mask = 0; r.ok; handle++) {
    let op = OP_DELTA;
    if (!r.bool()) {
      op = r.low(OP_BITS);
      if (op === OP_END) break;
      handle += r.uint();
      if (op === OP_DELTA && r.bool()) age = r.uint() + 1;
      if (op === OP_DELTA && r.bool()) mask = readMask(r);
    }
    const u: Update = {
      handle,
      op,
      baseline: 0,
      born: 0,
      exact: false,
      id: "",
      mask: 0,
      words: [],
      added: [],
      parts: {},
    };
    if (op === OP_DELTA) {
      u.baseline = tick - age;
      u.mask = mask;
      u.words = TABLE.map((_, i) => (has(u.mask, i) ? r.delta() : 0));
    } else if (op === OP_FULL) {
      readFull(r, u, records, mirror);
    }
    readParts(r, u, tick);
    if (has(u.mask, PART_ADDED)) u.added = mirror.schema.added.map((field) => readAdded(r, field));
    if (handle > MAX_HANDLE) r.fail();
    records.updates.push(u);
  }
  return records;
}

function readFull(r: Reader, u: Update, records: Records, mirror: Mirror): void {
  u.born = records.tick - r.uint();
  u.exact = r.bool();
  u.parts.kind = readKind(r, records, mirror);
  u.id = r.bool() ? shotId(playerId(r.uint() + 1), r.bool(), r.long(), r.uint()) : readName(r);
  u.mask = readMask(r);
  const grid = mirror.gridFor(u.exact);
  u.words = INITIAL_WORDS.map((initial, i) => {
    if (!has(u.mask, i)) return initial;
    return grid.isRaw(i) ? r.low(WORD_BITS) : r.delta() >>> 0;
  });
}

function readKind(r: Reader, { kinds }: Records, mirror: Mirror): string {
  const number = r.uint();
  if (number > MAX_KINDS) r.fail();
  if (r.bool()) kinds[number] = r.text(MAX_NAME);
  return kinds[number] ?? mirror.kinds[number] ?? "";
}

function readParts(r: Reader, { mask, parts }: Update, tick: number): void {
  if (has(mask, PART_KIND)) parts.kind = r.text(MAX_NAME);
  if (has(mask, PART_OWNER)) parts.owner = readName(r);
  if (has(mask, PART_DATA)) parts.data = r.text(MAX_DATA);
  if (has(mask, PART_LAUNCH)) {
    parts.t0 = tick - r.uint();
    parts.g = r.bool() ? floatOf(r.low(WORD_BITS)) : 0;
    parts.src = readName(r);
  }
}

function readAdded(r: Reader, { unit }: Field): number | undefined {
  if (!r.bool()) return undefined;
  return unit === INT ? r.delta() : floatOf(r.low(WORD_BITS));
}
