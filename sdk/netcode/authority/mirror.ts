import { NO_PARTS, type Parts } from "../../field/entity.ts";
import { at, TABLE, type Values, type Words } from "../../field/field.ts";
import type { Schema } from "../../field/schema.ts";
import type { Welcome } from "./authority.ts";
import type { Records, Update } from "./decode.ts";
import { Grid, has, MAX_SENDS_PAST_BASELINE, OP_DELTA, OP_FULL, OP_REMOVE, OWN_HANDLE } from "./statecodec.ts";
import { find, insert, nearest } from "./ticked.ts";

/** How many versions are kept of an entity. The few extra let a packet that was overtaken find its baseline too. */
const KEPT_SAMPLES = MAX_SENDS_PAST_BASELINE + 8;

interface Sample {
  tick: number;
  /** As they travelled. */
  words: Words;
  stored: Values;
}

/** An entity as the client has been told of it. */
export interface Remote {
  id: string;
  born: number;
  exact: boolean;
  /** A newer entity has had its id. This spares each frame a look-up. */
  shadowed: boolean;
  /** In the order of their ticks, and never empty. */
  samples: Sample[];
  /** As of the newest. */
  parts: Parts;
}

interface Slot {
  entity: Remote | undefined;
  /** The last tick that belongs to an earlier use of the handle. */
  floor: number;
}

export function newest({ samples }: Remote): Values {
  return nearest(samples, samples.length).stored;
}

/** The client's copy of the entities. What is stale is decided for each, so a packet that was overtaken still counts. */
export class Mirror {
  readonly schema: Schema;
  readonly kinds: string[] = [];
  /** By handle. */
  readonly slots: Slot[] = [];
  /** The newest entity of each id. An older one may still await its removal. */
  readonly byId = new Map<string, Remote>();
  readonly #tickHz: number;
  readonly #grid: Grid;
  readonly #whole = new Grid(0);

  constructor({ tickHz, precision }: Pick<Welcome, "tickHz" | "precision">, schema: Schema) {
    this.schema = schema;
    this.#tickHz = tickHz;
    this.#grid = new Grid(precision);
  }

  gridFor(exact: boolean): Grid {
    return exact ? this.#whole : this.#grid;
  }

  /** The client's own. */
  body(): Remote | undefined {
    return this.slots[OWN_HANDLE]?.entity;
  }

  /** Takes a packet's records: all of them, or none if a baseline is missing. */
  apply({ tick, updates, kinds }: Records): boolean {
    for (const u of updates) {
      const slot = this.slots[u.handle];
      if (u.op === OP_DELTA && tick > (slot?.floor ?? 0) && !this.#resolve(u, slot?.entity, tick)) return false;
    }
    Object.assign(this.kinds, kinds);
    for (const u of updates) {
      while (u.handle >= this.slots.length) this.slots.push({ entity: undefined, floor: 0 });
      const slot = nearest(this.slots, u.handle);
      if (tick <= slot.floor || (u.op === OP_FULL && u.born <= slot.floor)) continue;
      if (u.op === OP_REMOVE) this.#vacate(slot, tick);
      else if (u.op === OP_FULL && slot.entity?.born !== u.born) this.#create(slot, u);
      if (slot.entity) this.#add(slot.entity, u, tick);
    }
    return true;
  }

  /** Turns a delta's differences into values. */
  #resolve(u: Update, e: Remote | undefined, tick: number): boolean {
    const base = e?.samples[find(e.samples, u.baseline)];
    if (!e || base?.tick !== u.baseline) return false;
    const grid = this.gridFor(e.exact);
    u.added = this.schema.added.map((_, i) => u.added[i] ?? base.stored[TABLE.length + i]);
    const differences = u.words;
    u.words = base.words.map((word, i) =>
      has(u.mask, i)
        ? (grid.expected(i, base.words, tick - u.baseline, this.#tickHz) + at(differences, i)) >>> 0
        : word,
    );
    return true;
  }

  #vacate(slot: Slot, floor: number): void {
    if (slot.entity && !slot.entity.shadowed) this.byId.delete(slot.entity.id);
    slot.entity = undefined;
    slot.floor = floor;
  }

  #create(slot: Slot, { id, born, exact }: Update): void {
    this.#vacate(slot, born - 1);
    const other = this.byId.get(id);
    const shadowed = other !== undefined && other.born > born;
    slot.entity = { id, born, exact, shadowed, samples: [], parts: { ...NO_PARTS } };
    if (shadowed) return;
    if (other) other.shadowed = true;
    this.byId.set(id, slot.entity);
  }

  #add(e: Remote, u: Update, tick: number): void {
    const stored = this.gridFor(e.exact).stored(u.words);
    for (let i = 0; i < this.schema.added.length; i++) stored.push(u.added[i] ?? 0);
    const sample = { tick, words: u.words, stored };
    if (!insert(e.samples, sample, KEPT_SAMPLES) || e.samples.at(-1) !== sample) return;
    // A delta has each part that changed after its baseline, and so each that changed after any later sample.
    if (u.op === OP_FULL) Object.assign(e.parts, NO_PARTS);
    Object.assign(e.parts, u.parts);
  }
}
