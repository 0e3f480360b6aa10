/**
 * What a page tells the compiler of its game, as in `connect<{ fields: "dash"; shared: Score }>()`. Each key may be
 * left out. Nothing checks it against the server.
 */
export interface GameTypes {
  /** The names in the config's `fields`, as a union. */
  fields?: string;
  /** The names in the config's `inputs`, as a union. */
  inputs?: string;
  shared?: unknown;
  private?: unknown;
  /** Each event's data, by its type. */
  events?: object;
}

/** A number for each name of a union, and none for a union that was left out. */
export type Added<Names> = Record<string extends Names ? never : Extract<Names, string>, number>;
