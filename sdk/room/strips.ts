import { X } from "../field/field.ts";
import type { Row } from "./table.ts";

/** A sort costs about as much as this many looks at every row. */
const LOOKS_A_SORT = 32;
/** Widens a strip by far more than rounding. */
const MARGIN = 1.001;

/** A table's rows in order of x, for a hook that often asks what is near. The order lasts until that hook ends. */
export class Strips {
  #sorted: Row[] | undefined;
  /** Projectiles by their kind, as of the sort. */
  readonly #flying = new Map<string, Row[]>();
  /** What has been spawned since the sort. */
  #others: Row[] = [];
  /** The farthest that a row has gone along x since the sort. */
  #drift = 0;
  #looks = 0;

  forget(): void {
    this.#sorted = undefined;
    this.#looks = 0;
  }

  added(row: Row): void {
    row.sortedX = row.numbers[X] as number;
    if (this.#sorted) this.#others.push(row);
  }

  /** Says that a row's x may have changed. */
  moved(row: Row): void {
    if (this.#sorted) this.#drift = Math.max(this.#drift, Math.abs((row.numbers[X] as number) - row.sortedX));
  }

  /**
   * Every row that is within a reach of an x, among some that are not or that have been removed. Projectiles
   * have no place in the order, so it gives all of a kind, or of any for "", and need give none without one.
   * It is undefined while a look at all of them is the quicker way.
   */
  around(all: readonly Row[], x: number, reach: number, flying?: string): Row[] | undefined {
    if (!(reach < Infinity)) return undefined;
    const fresh = this.#drift <= reach && this.#others.length <= all.length / 2 ? this.#sorted : undefined;
    if (!fresh && ++this.#looks < LOOKS_A_SORT) return undefined;
    const sorted = fresh ?? this.#sort(all);
    const width = (reach + this.#drift) * MARGIN;
    let low = 0;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] as Row).sortedX - x < -width) low = middle + 1;
      else high = middle;
    }
    const found = this.#others.concat((flying !== undefined && this.#flying.get(flying)) || []);
    for (let row = sorted[low]; row && row.sortedX - x <= width; row = sorted[++low]) found.push(row);
    return found;
  }

  #sort(all: readonly Row[]): Row[] {
    const sorted: Row[] = [];
    this.#others = [];
    this.#flying.clear();
    this.#drift = this.#looks = 0;
    for (const row of all) {
      row.sortedX = row.numbers[X] as number;
      if (row.t0 === 0) {
        (Number.isFinite(row.sortedX) ? sorted : this.#others).push(row);
        continue;
      }
      this.#flyingOf("").push(row);
      if (row.filedKind !== "") this.#flyingOf(row.filedKind).push(row);
    }
    this.#sorted = sorted.sort((a, b) => a.sortedX - b.sortedX);
    return sorted;
  }

  #flyingOf(kind: string): Row[] {
    const rows = this.#flying.get(kind) ?? [];
    this.#flying.set(kind, rows);
    return rows;
  }
}
