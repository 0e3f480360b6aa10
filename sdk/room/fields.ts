// How a script reads and writes each member of an entity.

import { BITS, INT, MAX_DATA, MAX_MAGNITUDE, MAX_NAME, TABLE, type Unit } from "../field/field.ts";
import type { Schema } from "../field/schema.ts";
import type { Visibility } from "../module/entities.ts";
import { classOf, ownValue } from "../value/classify.ts";
import * as arg from "./args.ts";
import { unknownField } from "./live.ts";
import { shown } from "./refuse.ts";
import { type Audience, EVERYONE, type Row } from "./table.ts";

export const ADD_FIELDS = "Add your own numbers to config.fields";
const SEPARATOR = "\0";
const [ALWAYS, TEAM, PLAYERS] = [1, 2, 3];

/** Checks a value, and stores it. */
export type Write = (row: Row, value: unknown) => void;

/** Returns a number as a field of this unit stores it. */
export function stored(name: string, unit: Unit, value: unknown): number {
  const n = arg.number(name, value);
  if (unit === BITS) {
    // JavaScript's | gives the top bit as a sign.
    return n >= -0x8000_0000 && n <= 0xffff_ffff ? n >>> 0 : outOfRange(name, n, "a whole number of 32 bits");
  }
  if (!(Math.abs(n) <= MAX_MAGNITUDE)) outOfRange(name, n, "finite and within ±1e9");
  return unit === INT ? n | 0 : Math.fround(n);
}

function outOfRange(name: string, n: number, wanted: string): never {
  throw new RangeError(`${name} is ${shown(n)}; it must be ${wanted}`);
}

/** Those that are no numbers. */
export const WRITES = {
  kind(row: Row, value: unknown): void {
    row.kind = arg.text("kind", value, MAX_NAME);
  },
  owner(row: Row, value: unknown): void {
    row.owner = arg.text("owner", value, MAX_NAME);
  },
  data(row: Row, value: unknown): void {
    row.data = arg.text("data", value, MAX_DATA);
  },
  visibleTo(row: Row, value: unknown): void {
    row.audience = audienceOf(value);
  },
};

function audienceOf(value: unknown): Audience {
  if (classOf(value) === "array") {
    const ids = Array.from(arg.items("visibleTo", value), (one) => arg.id("a player in visibleTo", one, arg.A_PLAYER));
    return { scope: PLAYERS, team: 0, players: SEPARATOR + ids.join(SEPARATOR) + SEPARATOR };
  }
  if (classOf(value) === "plain") {
    return { scope: TEAM, team: arg.integer("visibleTo.team", ownValue(value as object, "team")), players: "" };
  }
  if (value === "always") return { ...EVERYONE, scope: ALWAYS };
  if (value === "everyone") return EVERYONE;
  throw new TypeError('visibleTo must be "everyone", "always", { team } or a list of player ids');
}

export function isRestricted({ audience }: Row): boolean {
  return audience.scope >= TEAM;
}

export function visibilityOf({ scope, team, players }: Audience): Visibility {
  if (scope === PLAYERS) return players.split(SEPARATOR).filter((id) => id !== "");
  return scope === TEAM ? { team } : scope === ALWAYS ? "always" : "everyone";
}

/** The members of a room's entities. */
export class Layout {
  /** In the order that a script lists them. Those that are read-only have no write. */
  readonly writes: ReadonlyMap<string, Write | undefined>;

  constructor({ fields }: Schema) {
    const numbers = fields.map(({ name, unit }, i): [string, Write] => [
      name,
      (row, value) => {
        row.numbers[i] = stored(name, unit, value);
      },
    ]);
    const named = (...names: string[]): [string, Write | undefined][] =>
      names.map((name) => [name, (WRITES as Record<string, Write>)[name]]);
    this.writes = new Map([
      ...named("id", "kind", "owner"),
      ...numbers.slice(0, TABLE.length),
      ...named("data", "visibleTo", "t0", "g", "src"),
      ...numbers.slice(TABLE.length),
    ]);
  }

  /** Writes an argument's members. The read-only ones are passed over, so that a spread entity will do. */
  assign(what: string, row: Row, from: unknown): Row {
    for (const [name, value] of arg.members(what, from)) {
      const write = this.writes.get(name);
      if (write) write(row, value);
      else if (!this.writes.has(name)) unknownField(name, [...this.writes.keys()], ADD_FIELDS);
    }
    return row;
  }
}
