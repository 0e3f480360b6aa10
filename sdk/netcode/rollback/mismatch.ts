// Names the part in which two snapshots of a tick differ, as the game's author would.

import { type Difference, differences } from "../../value/diff.ts";
import { readMarked } from "../../value/revive.ts";
import { byteLength, clip } from "../../value/text.ts";
import type { Mismatch } from "./rollback.ts";

/** The most bytes of each text. */
const MAX_DETAIL = 256;
const ENTITY_PATH = /^room\.entities\[("(?:[^"\\]|\\.)*")\]\.?(?:custom\.)?(.*)$/;
const KEYED_PATH = /\[("(?:[^"\\]|\\.)*")\]\.?(.*)$/;

type Cause = Omit<Mismatch, "player" | "tick">;
type Found = Difference & { behavior: string; entity: string };

/** One behaviour on one entity. */
interface Instance {
  use: string;
  entity: string;
}

/** Finds the instances by their members, wherever a scene keeps them. The key tells two of a kind apart. */
function instancesIn(value: unknown, found: Map<string, Instance> = new Map()): Map<string, Instance> {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return found;
  const { use, entity } = value as Partial<Instance>;
  if (typeof use === "string" && typeof entity === "string" && Object.hasOwn(value, "state")) {
    let key = JSON.stringify([use, entity]);
    while (found.has(key)) key += "+";
    return found.set(key, value as Instance);
  }
  for (const part of value instanceof Map ? value.values() : Object.values(value)) instancesIn(part, found);
  return found;
}

/** Those in the behaviours' own state come first. */
function ofInstances(servers: Map<string, Instance>, own: Map<string, Instance>): Found[] {
  const found = [...servers].flatMap(([key, instance]) =>
    differences(instance, own.get(key) ?? instance).map((d) => ({
      ...d,
      behavior: instance.use,
      entity: instance.entity,
    })),
  );
  return [...found.filter(({ path }) => path.startsWith("state")), ...found];
}

function placed(difference: Difference, instances: readonly Instance[]): Found {
  const ofRoom = ENTITY_PATH.exec(difference.path);
  const [, id = '""', path = ""] = ofRoom ?? KEYED_PATH.exec(difference.path) ?? [];
  const entity: string = JSON.parse(id);
  const behavior = [...new Set(instances.filter((on) => on.entity === entity).map(({ use }) => use))].join(", ");
  if (ofRoom || behavior) return { ...difference, path, behavior, entity };
  return { ...difference, path: difference.path.replace(/^state\./, ""), behavior: "", entity: "" };
}

/** Without the own snapshot, or without a difference, every text is empty. */
export function causeOf(servers: Uint8Array, own: Uint8Array | undefined): Cause {
  const [a, b] = [servers, own ?? servers].map((snapshot) => readMarked(snapshot) as { state: unknown });
  const [ofA, ofB] = [instancesIn(a?.state), instancesIn(b?.state)];
  const instances = [...ofA.values(), ...ofB.values()];
  // The random stream follows from the rest, and says least.
  const isEngines = ({ path }: Difference): boolean => path.startsWith("room.") && !ENTITY_PATH.test(path);
  const all = differences(a, b);
  const likeliest = all.find((difference) => !isEngines(difference)) ?? all[0];
  if (!likeliest) return { behavior: "", entity: "", field: "", detail: "" };
  const found = ofInstances(ofA, ofB)[0] ?? placed(likeliest, instances);
  const { behavior, entity, path } = found;
  const place = [entity && `entity ${JSON.stringify(entity)}`, path, behavior && `(behaviour ${behavior})`];
  const detail = `${place.filter(Boolean).join(" ")} was ${found.a}, and is now ${found.b}`;
  const short = (text: string): string => clip(text, MAX_DETAIL - byteLength("…"));
  return { behavior: short(behavior), entity: short(entity), field: short(path), detail: short(detail) };
}
