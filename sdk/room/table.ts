import { TABLE, VX, X } from "../field/field.ts";
import type { Flight } from "../module/shots.ts";
import { Strips } from "./strips.ts";

/** Who may see an entity, as a snapshot holds it. Under rollback it hides nothing. */
export interface Audience {
  /** Everyone, always, a team or some players, from 0. */
  readonly scope: number;
  readonly team: number;
  /** Each id between two NULs. */
  readonly players: string;
}

export const EVERYONE: Audience = { scope: 0, team: 0, players: "" };

/** So few entities are quicker measured than looked up. */
const FEW = 32;

/** An entity as its room holds it. */
export class Row {
  id = "";
  kind = "";
  owner = "";
  data = "";
  audience = EVERYONE;
  t0 = 0;
  g = 0;
  src = "";
  /** The field table's and then the game's own, each rounded as it is stored. */
  readonly numbers: Float64Array;
  /** A new kind or owner counts in look-ups from the next hook on. */
  filedKind = "";
  filedOwner = "";
  /** Its x when `Strips` last placed it. */
  sortedX = 0;
  removed = false;
  /** What scripts know it by, once one has asked. */
  handle: object | undefined = undefined;

  constructor(width: number) {
    this.numbers = new Float64Array(width);
    for (const [i, { initial }] of TABLE.entries()) this.numbers[i] = initial;
  }

  /** Takes all that a game writes. */
  assign(from: Row): this {
    this.kind = from.kind;
    this.owner = from.owner;
    this.data = from.data;
    this.audience = from.audience;
    const { numbers } = this;
    const theirs = from.numbers;
    for (let i = 0; i < numbers.length; i++) numbers[i] = theirs[i] as number;
    return this;
  }

  /** Where it is so many seconds after its launch. Any entity but a projectile is where it stands. */
  flight(seconds: number, into: Flight): Flight {
    const { numbers } = this;
    into.x = numbers[X] as number;
    into.y = numbers[X + 1] as number;
    into.z = numbers[X + 2] as number;
    into.vx = numbers[VX] as number;
    into.vy = numbers[VX + 1] as number;
    into.vz = numbers[VX + 2] as number;
    if (this.t0 === 0) return into;
    const fall = this.g * seconds;
    into.x += into.vx * seconds;
    into.y += into.vy * seconds;
    into.z += (into.vz - fall / 2) * seconds;
    into.vz -= fall;
    return into;
  }
}

export function newFlight(): Flight {
  return { x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: 0 };
}

/** A room's entities, in the order of their spawn. */
export class Table {
  /** An entity that sets no field. */
  readonly blank: Row;
  /** Whatever writes a row's x in a hook must tell it. */
  readonly strips = new Strips();
  readonly #byId = new Map<string, Row>();
  #rows: Row[] = [];
  /** Whether those still list one that has gone. */
  #stale = false;
  /** Answers that hold until the next change to what they are of. */
  readonly #byKind = new Map<string, Row[]>();
  readonly #byOwner = new Map<string, Row | undefined>();
  /** Those whose kind or owner the running hook may have changed. */
  readonly #unfiled: Row[] = [];
  /** Those that the running hook has removed. It can still read them. */
  readonly #gone: Row[] = [];
  readonly #spare: Row[] = [];

  constructor(width: number) {
    this.blank = new Row(width);
  }

  get count(): number {
    return this.#byId.size;
  }

  find(id: string): Row | undefined {
    return this.#byId.get(id);
  }

  /** Those of a kind, or all for "". The list is good until the next change. */
  list(kind: string = ""): readonly Row[] {
    if (this.#stale) this.#rows = this.#rows.filter((row) => !row.removed);
    this.#stale = false;
    if (kind === "") return this.#rows;
    let rows = this.#byKind.get(kind);
    if (!rows) {
      rows = this.#rows.filter((row) => row.filedKind === kind);
      const keptKinds = 256;
      if (this.#byKind.size >= keptKinds) this.#byKind.clear();
      this.#byKind.set(kind, rows);
    }
    return rows;
  }

  /** Those of a list that may be within a reach of an x, in no fixed order. Without `flying`, it may leave projectiles out. */
  around(kind: string, x: number, reach: number, flying: boolean): readonly Row[] {
    const rows = this.list(kind);
    const strip = rows.length > FEW && this.strips.around(this.list(), x, reach, flying ? kind : undefined);
    return strip ? strip.filter((row) => !row.removed && (kind === "" || row.filedKind === kind)) : rows;
  }

  ownedBy(player: string): Row | undefined {
    let owned = this.#byOwner.get(player);
    if (!owned && player !== "") {
      owned = this.#rows.find((row) => row.filedOwner === player && !row.removed);
      if (owned) this.#byOwner.set(player, owned);
    }
    return owned;
  }

  /** Takes a free id, and fields that have been checked. */
  add(id: string, fields: Row): Row {
    const row = this.#take(id).assign(fields);
    row.t0 = 0;
    row.g = 0;
    row.src = "";
    row.filedKind = row.kind;
    row.filedOwner = row.owner;
    this.#rows.push(row);
    this.strips.added(row);
    this.#byKind.get(row.kind)?.push(row);
    return row;
  }

  remove(row: Row): void {
    row.removed = true;
    this.#stale = true;
    this.#byId.delete(row.id);
    this.#byKind.delete(row.filedKind);
    this.#byOwner.delete(row.filedOwner);
    this.#gone.push(row);
  }

  clear(): void {
    for (const row of this.list()) this.remove(row);
    this.settle();
  }

  /** Says that a row's kind or owner may have changed. */
  refile(row: Row): void {
    if (row.kind !== row.filedKind || row.owner !== row.filedOwner) this.#unfiled.push(row);
  }

  /** Ends a hook. */
  settle(): void {
    this.strips.forget();
    for (let row = this.#unfiled.pop(); row; row = this.#unfiled.pop()) {
      if (row.t0 > 0) row.owner = "";
      row.filedKind = row.kind;
      row.filedOwner = row.owner;
      this.#forgetAnswers();
    }
    if (this.#gone.length === 0) return;
    this.list(); // a row must be out of the list before it is used again
    for (let row = this.#gone.pop(); row; row = this.#gone.pop()) this.#spare.push(row);
  }

  /** Becomes equal to another table of the same width. Rows that both have are kept, and with them their handles. */
  copyFrom(other: Table): void {
    this.strips.forget();
    const theirs = other.list();
    const rows = this.list() as Row[];
    let same = 0;
    while (same < rows.length && rows[same]?.id === theirs[same]?.id) same++;
    for (const row of rows.splice(same)) {
      if (other.find(row.id)) continue;
      this.#byId.delete(row.id);
      this.#spare.push(row);
    }
    for (let i = 0; i < theirs.length; i++) {
      const from = theirs[i] as Row;
      if (i >= same) rows.push(this.#byId.get(from.id) ?? this.#take(from.id));
      const row = (rows[i] as Row).assign(from);
      row.t0 = from.t0;
      row.g = from.g;
      row.src = from.src;
      row.filedKind = from.kind;
      row.filedOwner = from.owner;
    }
    this.#forgetAnswers();
  }

  #take(id: string): Row {
    const row = this.#spare.pop() ?? new Row(this.blank.numbers.length);
    row.id = id;
    row.removed = false;
    row.handle = undefined;
    this.#byId.set(id, row);
    return row;
  }

  #forgetAnswers(): void {
    if (this.#byKind.size > 0) this.#byKind.clear();
    if (this.#byOwner.size > 0) this.#byOwner.clear();
  }
}
