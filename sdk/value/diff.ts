import { classOf } from "./classify.ts";
import { clip } from "./text.ts";

/** Bytes of a value that a difference shows. */
const MAX_BRIEF = 60;
const ABSENT = "nothing";

/** One field in which two snapshots differ. */
export interface Difference {
  /** Such as `room.entities["p1"].x` or `state.state.scores.red`. */
  path: string;
  /** Its values in the two, as short text. */
  a: string;
  b: string;
}

/** Lists each part in which two parsed values differ. Items that have an `id` are matched by it, and named by it. */
export function differences(a: unknown, b: unknown, path: string = "", found: Difference[] = []): Difference[] {
  const note = (first: string, second: string): number =>
    found.push({ path: path.replace(/^\./, ""), a: first, b: second });
  const kind = classOf(a);
  if (kind !== classOf(b) || kind === "other" || kind === "typed") {
    const same = Object.is(a, b) || (kind === "typed" && classOf(b) === kind && String(a) === String(b));
    if (!same) note(brief(a), brief(b));
    return found;
  }
  const ofA = partsOf(a as object);
  const ofB = partsOf(b as object);
  for (const [step, part] of ofA) differences(part, ofB.get(step), path + step, found);
  for (const [step, part] of ofB) if (!ofA.has(step)) differences(undefined, part, path + step, found);
  const inA = [...ofA.keys()].filter((step) => ofB.has(step));
  const inB = [...ofB.keys()].filter((step) => ofA.has(step));
  const i = inA.findIndex((step, at) => step !== inB[at]);
  if (i >= 0) note(`${inA[i]} before ${inB[i]}`, `${inB[i]} before ${inA[i]}`);
  return found;
}

/** What a value holds, each under a different step of a path. */
function partsOf(value: object): Map<string, unknown> {
  const parts = new Map<string, unknown>();
  const add = (step: string, part: unknown): unknown =>
    parts.set(parts.has(step) ? `${step}#${parts.size}` : step, part);
  if (Array.isArray(value)) {
    for (const [i, item] of value.entries()) add(`[${typeof item?.id === "string" ? json(item.id) : i}]`, item);
  } else if (value instanceof Map) {
    for (const [key, item] of value) add(`[${json(key)}]`, item);
  } else {
    for (const [name, member] of Object.entries(value)) add(`.${name}`, member);
  }
  return parts;
}

function json(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) =>
    part instanceof Map || part instanceof Uint8Array ? [...part] : part,
  );
}

function brief(value: unknown): string {
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : String(value);
  return value === undefined ? ABSENT : clip(json(value), MAX_BRIEF);
}
