import { assign, type Fields, initialFields, type Values } from "./field.ts";

/** What an entity has besides its id and its numeric fields. */
export interface Parts {
  kind: string;
  /** A player's id, or empty. */
  owner: string;
  /** The game's own text. */
  data: string;
  /** A projectile's launch tick, and 0 for any other entity. */
  t0: number;
  /** A projectile's pull along -z, in units a second squared. */
  g: number;
  /** The player who launched a projectile, or empty. */
  src: string;
}

/** An entity as it is drawn in a frame. A projectile has been moved to where it is now. */
export interface Entity extends Fields, Parts {
  id: string;
}

export const NO_PARTS: Readonly<Parts> = { kind: "", owner: "", data: "", t0: 0, g: 0, src: "" };

/** Copying one object gives every entity the same shape, which keeps a page's loop over them fast. */
const BLANK = Object.fromEntries(Object.entries({ id: "", ...NO_PARTS, ...initialFields() })) as unknown as Entity;

export function entityOf(id: string, parts: Parts, values: Values): Entity {
  const entity = { ...BLANK };
  entity.id = id;
  entity.kind = parts.kind;
  entity.owner = parts.owner;
  entity.data = parts.data;
  entity.t0 = parts.t0;
  entity.g = parts.g;
  entity.src = parts.src;
  return assign(entity, values);
}
