/** What runs a bundle gives it. Only the SDK's own code reads this. */
export interface Host {
  /** Real time, which differs between machines. */
  wallMs(): number;

  // Only the server has the rest.

  /** The author's file and line of what was just caught, or empty. */
  sourceOf?(thrown: unknown): string;
  /** Notes a mover's input that is too long for its world. `call` has the stack. */
  stride?(field: string, move: number, call: Error): void;
  /** Writes three numbers for each of the room's entities with these ids, or returns false if one is not there. */
  positions?(entities: readonly { readonly id: string }[], out: Float32Array): boolean;
  /** These two are those of behavior/spatial.ts. */
  nearestMany?(from: Float32Array, to: Float32Array, radius: number, out: Int32Array): void;
  castRays?(
    positions: Float32Array,
    shapes: Float64Array,
    origins: Float32Array,
    directions: Float32Array,
    range: number,
    hits: Int32Array,
    distances: Float64Array,
  ): void;
  /** physics/bound.ts describes these. */
  physics?: object;
}

declare const __sametick_host: Host | undefined;

/** Undefined outside a bundle. */
export const host: Host | undefined = typeof __sametick_host === "undefined" ? undefined : __sametick_host;
