// Entities as a script holds them.

import { type Field, X } from "../field/field.ts";
import type { Schema } from "../field/schema.ts";
import { AN_ENTITY } from "./args.ts";
import { ADD_FIELDS, Layout, stored, visibilityOf, WRITES, type Write } from "./fields.ts";
import { makeLive } from "./live.ts";
import { quoted } from "./refuse.ts";
import type { Row, Table } from "./table.ts";

/** Numbers the hook that is running, from 1. It is 0 while none is. */
interface Clock {
  readonly run: number;
}

/** It stands for an id, so it is still good in a later hook, and after a restore. */
class Entity {
  readonly #id: string;
  readonly #handles: Handles;
  readonly #clock: Clock;
  /** Good in the hook of that number. */
  #row: Row;
  #run = -1;

  /** Every room takes its accessors from here, which gives all of a game's entities one shape. */
  static readonly #accessors = new Map<string, PropertyDescriptor>([
    ["id", Entity.#readOnly("id", (entity) => entity.#id)],
    ["kind", Entity.#writable((entity) => entity.#live().kind, WRITES.kind)],
    ["owner", Entity.#writable((entity) => entity.#live().owner, WRITES.owner)],
    ["data", Entity.#writable((entity) => entity.#live().data, WRITES.data)],
    ["visibleTo", Entity.#writable((entity) => visibilityOf(entity.#live().audience), WRITES.visibleTo)],
    ["t0", Entity.#readOnly("t0", (entity) => entity.#live().t0)],
    ["g", Entity.#readOnly("g", (entity) => entity.#live().g)],
    ["src", Entity.#readOnly("src", (entity) => entity.#live().src)],
  ]);

  constructor(row: Row, handles: Handles, clock: Clock) {
    this.#id = row.id;
    this.#row = row;
    this.#handles = handles;
    this.#clock = clock;
  }

  static bind(entity: Entity, row: Row): void {
    entity.#row = row;
    entity.#run = entity.#clock.run;
  }

  static accessor(name: string, fields: readonly Field[]): PropertyDescriptor {
    const i = fields.findIndex((field) => field.name === name);
    const field = fields[i];
    const key = field ? `${name} ${i} ${field.unit}` : name;
    if (field && !Entity.#accessors.has(key)) Entity.#accessors.set(key, Entity.#numeric(field, i));
    return Entity.#accessors.get(key) as PropertyDescriptor;
  }

  static #numeric({ name, unit }: Field, i: number): PropertyDescriptor {
    return {
      enumerable: true,
      get(this: Entity): unknown {
        return this.#live().numbers[i];
      },
      set(this: Entity, value: unknown): void {
        this.#live().numbers[i] = stored(name, unit, value);
        if (i === X) this.#handles.table.strips.moved(this.#row);
      },
    };
  }

  static #writable(read: (entity: Entity) => unknown, write: Write): PropertyDescriptor {
    return {
      enumerable: true,
      get(this: Entity): unknown {
        return read(this);
      },
      set(this: Entity, value: unknown): void {
        write(this.#live(), value);
        this.#handles.table.refile(this.#row);
      },
    };
  }

  static #readOnly(name: string, read: (entity: Entity) => unknown): PropertyDescriptor {
    return Entity.#writable(read, () => {
      throw new TypeError(`an entity's ${name} is read-only`);
    });
  }

  /** One that this hook removed can still be read. */
  #live(): Row {
    if (this.#run !== this.#clock.run) Entity.bind(this, this.#handles.need(this.#id));
    return this.#row;
  }
}

makeLive(Entity.prototype, AN_ENTITY, ADD_FIELDS);

/** Gives each id one object, so that === works and none is made twice. */
export class Handles {
  readonly table: Table;
  readonly layout: Layout;
  readonly #clock: Clock;
  readonly #accessors: [string, PropertyDescriptor][];
  readonly #byId = new Map<string, Entity>();

  constructor(table: Table, schema: Schema, clock: Clock) {
    this.table = table;
    this.layout = new Layout(schema);
    this.#clock = clock;
    this.#accessors = [...this.layout.writes.keys()].map((name) => [name, Entity.accessor(name, schema.fields)]);
  }

  hand(row: Row | undefined): object | undefined {
    if (!row) return undefined;
    row.handle ??= this.#byId.get(row.id) ?? this.#make(row);
    Entity.bind(row.handle as Entity, row);
    return row.handle;
  }

  need(id: string): Row {
    if (this.#clock.run === 0)
      throw new TypeError(`the entity ${quoted(id)} can be used only in hooks that are given ctx`);
    const row = this.table.find(id);
    if (row) return row;
    throw new TypeError(
      `the entity ${quoted(id)} has been removed; keep its id, and ask ctx.entities.get in each hook`,
    );
  }

  /** Now and then drops those of entities that have gone. Until then a tick that runs again finds them made. */
  sweep(): void {
    const keptGone = 1024;
    if (this.#byId.size < keptGone + 2 * this.table.count) return;
    for (const id of this.#byId.keys()) if (!this.table.find(id)) this.#byId.delete(id);
  }

  #make(row: Row): Entity {
    const entity = new Entity(row, this, this.#clock);
    for (const [name, accessor] of this.#accessors) Object.defineProperty(entity, name, accessor);
    this.#byId.set(row.id, entity);
    return entity;
  }
}
