import type { Entity, Parts } from "../../field/entity.ts";
import { at, BITS, MAX_MAGNITUDE, MOVED, round, TABLE, type Values } from "../../field/field.ts";
import type { Added, GameTypes } from "../../field/game.ts";
import { named, type Schema } from "../../field/schema.ts";
import { createWorld, type World } from "../../sim/collide.ts";
import type { Input } from "../../sim/input.ts";
import type { Preset } from "../../sim/settled.ts";
import { hint } from "../../sim/suggest.ts";

/** The player's controls, with the axes that the game has added. */
export type Controls<Game extends GameTypes = GameTypes> = Input & Added<Game["inputs"]>;

/** An input as the game's `onInput` gets it. */
export type StepInput<Game extends GameTypes = GameTypes> = Controls<Game> & {
  /** Numbers the client's inputs from 1. */
  seq: number;
  /** How many of the player's inputs have been applied, this one included. */
  count: number;
};

/** A game's own movement, as its `onInput` runs it. It moves the body in place, and must be pure. `dt` is in seconds. */
export type Step<Game extends GameTypes = GameTypes> = (
  body: Entity<Game>,
  input: StepInput<Game>,
  dt: number,
  world: World,
) => void;

/** What one input does to a body in a room: the preset, and then the game's own step. */
export class Movement {
  preset: Preset | undefined;
  #step: Step | undefined;
  #world = createWorld();
  /** By the schema's order, whether the step writes a field. */
  #written: readonly boolean[] = [];
  readonly #schema: Schema;
  /** Seconds. */
  readonly dt: number;

  constructor(schema: Schema, tickHz: number) {
    this.#schema = schema;
    this.dt = 1 / tickHz;
  }

  /** Sets the step, and the names of the fields that it writes: all that it may, if there are none. */
  choose(step: Step, chosen: readonly string[] = []): void {
    const { fields, added } = this.#schema;
    const names = [...TABLE.slice(0, MOVED), ...added].map(({ name }) => name);
    for (const name of chosen) {
      if (!names.includes(name)) throw new TypeError(`unknown field "${name}"; ${hint(name, names)}`);
    }
    this.#step = step;
    this.#written = fields.map(({ name }) => (chosen.length > 0 ? chosen : names).includes(name));
  }

  enter(world: World): void {
    this.#world = world;
    this.preset = this.preset?.in(world);
  }

  /** A step is handed the world, and may read it. */
  usesWorld(): boolean {
    return this.#step !== undefined || this.preset?.usesWorld === true;
  }

  exists(): boolean {
    return this.preset !== undefined || this.#step !== undefined;
  }

  /** Says whether it settles the field at an index. */
  writes(i: number): boolean {
    return (i < MOVED && this.preset !== undefined) || this.#written[i] === true;
  }

  /** Returns the body after an input. The step may change the input, and what it stores elsewhere is dropped. */
  apply(id: string, parts: Parts, before: Values, input: StepInput): Values {
    const schema = this.#schema;
    const body = schema.entityOf(id, parts, before);
    this.preset?.step(body, input, this.dt);
    const moved = this.preset ? schema.valuesOf(body) : before;
    const step = this.#step;
    if (!step) return moved;
    step(body, input, this.dt, this.#world);
    return schema.fields.map(({ name, unit }, i) => {
      const value = named(body)[name];
      if (!this.writes(i) || typeof value !== "number" || !Number.isFinite(value)) return at(moved, i);
      // The room undoes a write that is past its limit, and so does this.
      return unit === BITS || Math.abs(Math.fround(value)) <= MAX_MAGNITUDE ? round(unit, value) : at(moved, i);
    });
  }
}
