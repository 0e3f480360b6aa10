import { cleanInput, hold, type Input } from "../sim/input.ts";
import { type Entity, NO_PARTS, type Parts } from "./entity.ts";
import { at, EXACT, type Field, INT, LENGTH, round, TABLE, type Values } from "./field.ts";

const MAX_ADDED_FIELDS = 32;
const MAX_AXES = 8;
const NAME = /^[A-Za-z]\w{0,63}$/;

/** A field that a game has added to its entities. */
export interface Spec {
  name: string;
  int: boolean;
  blend: boolean;
}

/** Views an entity or an input by names that only the schema knows. */
export function named(numbers: object): Record<string, number | undefined> {
  return numbers as Record<string, number | undefined>;
}

/** A room's fields and axes, with those that its game has added. */
export class Schema {
  /** The table's fields, and then the added ones. */
  readonly fields: readonly Field[];
  readonly added: readonly Field[];
  readonly axes: readonly string[];
  /** Copying one object gives every entity the same shape, which keeps a page's loop over them fast. */
  readonly #blank: Entity;

  /** Throws a `RangeError` for names that no room would take. */
  constructor(specs: readonly Spec[], axes: readonly string[]) {
    this.added = specs.map(({ name, int, blend }) => {
      const float = blend ? LENGTH : EXACT;
      return { name, unit: int ? INT : float, onArrival: int || !blend, initial: 0 };
    });
    this.fields = [...TABLE, ...this.added];
    this.axes = axes;
    const entries = [...Object.entries({ id: "", ...NO_PARTS }), ...this.fields.map((f) => [f.name, f.initial])];
    if (specs.length > MAX_ADDED_FIELDS || axes.length > MAX_AXES) throw new RangeError("too many fields or axes");
    checkNames(entries.map(([name]) => name));
    checkNames([...Object.keys(cleanInput({})), "seq", "count", ...axes]);
    this.#blank = Object.fromEntries(entries);
  }

  entityOf(id: string, parts: Parts, values: Values): Entity {
    const entity = { ...this.#blank };
    entity.id = id;
    entity.kind = parts.kind;
    entity.owner = parts.owner;
    entity.data = parts.data;
    entity.t0 = parts.t0;
    entity.g = parts.g;
    entity.src = parts.src;
    const { fields } = this;
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i] as Field;
      if (!Object.is(values[i], field.initial)) named(entity)[field.name] = at(values, i);
    }
    return entity;
  }

  /** Rounds fields as the server stores them. */
  valuesOf(fields: object): number[] {
    return this.fields.map(({ name, unit, initial }) => round(unit, named(fields)[name] ?? initial));
  }

  /** Returns an input as the game sees it. An added axis is held like the stick. */
  cleanInput(controls: Partial<Input>): Input {
    const input = cleanInput(controls);
    for (const axis of this.axes) named(input)[axis] = hold(named(controls)[axis], 1);
    return input;
  }
}

function checkNames(names: readonly unknown[]): void {
  if (names.some((name, i) => typeof name !== "string" || !NAME.test(name) || names.indexOf(name) < i)) {
    throw new RangeError("a bad name of a field or an axis");
  }
}
