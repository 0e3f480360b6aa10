import type { Entity } from "../field/entity.ts";
import { blend, EXACT, fly, ORIGIN } from "../field/field.ts";
import { named, type Schema } from "../field/schema.ts";

/** Draws a room between its last two ticks. */
export class Picture {
  readonly #schema: Schema;
  readonly #tickHz: number;
  #before = new Map<string, Entity>();
  #after: Entity[] = [];
  #tick = 0;

  constructor(schema: Schema, tickHz: number) {
    this.#schema = schema;
    this.#tickHz = tickHz;
  }

  /** Takes the next tick's entities. After a cut, such as a restart, nothing slides from the last. */
  show(tick: number, entities: Entity[], cut: boolean): void {
    this.#before = new Map(cut ? [] : this.#after.map((entity) => [entity.id, entity]));
    this.#after = entities;
    this.#tick = tick;
  }

  /** The entities a share of the way from the tick before the last to the last. */
  draw(share: number): Entity[] {
    return this.#after.map((entity) => (entity.t0 > 0 ? this.#flown(entity, share) : this.#blended(entity, share)));
  }

  #flown(launch: Entity, share: number): Entity {
    const seconds = Math.max(0, this.#tick - 1 + share - launch.t0) / this.#tickHz;
    return this.#schema.entityOf(launch.id, launch, fly(this.#schema.valuesOf(launch), launch.g, seconds, ORIGIN));
  }

  #blended(entity: Entity, share: number): Entity {
    const drawn = { ...entity };
    const before = this.#before.get(entity.id);
    if (before?.epoch !== entity.epoch || before.t0 > 0 || share >= 1) return drawn;
    for (const { name, unit } of this.#schema.fields) {
      if (unit < EXACT) named(drawn)[name] = blend(unit, named(before)[name] ?? 0, named(entity)[name] ?? 0, share);
    }
    return drawn;
  }
}
