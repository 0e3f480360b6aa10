import { hint } from "./suggest.ts";

/** The values that one parameter may take. */
export interface Span {
  low: number;
  high: number;
  /** `low` itself is out of range. */
  aboveLow?: boolean;
}

/** Fills in a preset's defaults. Throws a `RangeError` that names the parameter that is unknown or out of range. */
export function resolveParams<Name extends string>(
  preset: string,
  defaults: Readonly<Record<Name, number>>,
  spans: Readonly<Record<Name, Span>>,
  given: Readonly<Partial<Record<Name, number>>>,
): Record<Name, number> {
  const resolved: Record<Name, number> = { ...defaults };
  const names = Object.keys(spans) as Name[];
  for (const name of names) {
    const value: unknown = given[name] === undefined ? defaults[name] : given[name];
    const { low, high, aboveLow } = spans[name];
    if (typeof value !== "number" || !((aboveLow ? value > low : value >= low) && value <= high)) {
      const shown = typeof value === "string" ? `"${value}"` : String(value);
      const span = aboveLow ? `above ${low} and at most ${high}` : `from ${low} to ${high}`;
      throw new RangeError(`preset ${preset}: parameter "${name}" is ${shown}; it must be ${span}`);
    }
    resolved[name] = value;
  }
  for (const name of Object.keys(given).sort()) {
    if (!Object.hasOwn(spans, name)) {
      throw new RangeError(`preset ${preset}: unknown parameter "${name}"; ${hint(name, names)}`);
    }
  }
  return resolved;
}
