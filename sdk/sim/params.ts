import { hint } from "./suggest.ts";

/** Says that a parameter must be above 0, and not merely 0 or more. */
export const ABOVE_ZERO = -1;

/**
 * A parameter's default and its most. Its least is 0, unless a third member is `ABOVE_ZERO`, or is the least of a
 * parameter that must be a whole number.
 */
export type Row = readonly [fallback: number, high: number, low?: number];

export type Table<Params> = Readonly<Record<keyof Params, Row>>;

/** Fills in the defaults. Throws a `RangeError` that names the subject, and the parameter that is unknown or out of range. */
export function resolveParams<Name extends string>(
  subject: string,
  table: Readonly<Record<Name, Row>>,
  given: Readonly<Partial<Record<Name, number>>>,
): Record<Name, number> {
  const names = Object.keys(table) as Name[];
  const entries = names.map((name) => {
    const [fallback, high, low] = table[name];
    const value: unknown = given[name] === undefined ? fallback : given[name];
    const whole = low !== undefined && low !== ABOVE_ZERO;
    if (
      typeof value !== "number" ||
      !((low === ABOVE_ZERO ? value > 0 : value >= (low ?? 0)) && value <= high) ||
      (whole && value % 1)
    ) {
      const shown = typeof value === "string" ? `"${value}"` : String(value);
      const span = whole ? `a whole number from ${low} to` : low ? "above 0 and at most" : "from 0 to";
      throw new RangeError(`${subject}: parameter "${name}" is ${shown}; it must be ${span} ${high}`);
    }
    return [name, value];
  });
  for (const name of Object.keys(given).sort()) {
    if (!Object.hasOwn(table, name)) {
      throw new RangeError(`${subject}: unknown parameter "${name}"; ${hint(name, names)}`);
    }
  }
  return Object.fromEntries(entries);
}
