import { MAX_ENTITIES, MAX_MAGNITUDE } from "../field/field.ts";
import { Schema } from "../field/schema.ts";
import type { Config, FullConfig } from "../module/config.ts";
import { createWorld, type World, type WorldSpec } from "../sim/collide.ts";
import { resolveFirstpersonParams } from "../sim/firstperson.ts";
import { createMath, type FixedMath } from "../sim/fixed.ts";
import { createPreset, type Preset } from "../sim/preset.ts";
import { hint } from "../sim/suggest.ts";
import { resolveTopdownParams } from "../sim/topdown.ts";
import { resolveVehicleParams } from "../sim/vehicle.ts";
import { classOf, describe } from "../value/classify.ts";
import { members } from "./args.ts";
import { shown } from "./refuse.ts";

/** How far a client may run ahead of the confirmed tick, in milliseconds. */
const LONGEST_PREDICTION = 400;

const KEYS = [
  "tickHz",
  "maxPlayers",
  "maxEntities",
  "maxSpectators",
  "reconnectSeconds",
  "precision",
  "preset",
  "lagComp",
  "viewRadius",
  "version",
  "inputs",
  "fields",
  "sync",
  "rollback",
  "fixedScale",
];

const RESOLVERS: Record<string, (params: Record<string, number>) => object> = {
  topdown: resolveTopdownParams,
  firstperson: resolveFirstpersonParams,
  vehicle: resolveVehicleParams,
};

/** What a room runs under until its next restart. Nothing changes it, so rooms may share one. */
export interface Round {
  readonly options: Uint8Array;
  /** As `ctx.config` reads, down to the order of its keys. */
  readonly config: FullConfig;
  readonly schema: Schema;
  readonly world: World;
  readonly math: FixedMath;
  readonly movement: Preset | undefined;
}

/** A world that a bundle made is of the bundle's own class. */
export function worldOf(given: WorldSpec | null | undefined): World {
  return createWorld(classOf(given) === "instance" ? { boxes: given?.boxes, ramps: given?.ramps } : (given ?? {}));
}

/** Checks a config and fills in its defaults, as under rollback, whatever its `sync`. That turns `lagComp` off. */
export function roundOf(given: Config, world: World, options: Uint8Array): Round {
  for (const [key] of members("config", given)) {
    if (!KEYS.includes(key)) throw new Error(`config.${key} is unknown; ${hint(key, KEYS)}`);
  }
  const problems: string[] = [];
  const setting = (name: string, value: unknown, fallback: number, low: number, high: number): number => {
    const n = value ?? fallback;
    const whole = name !== "precision";
    if (typeof n !== "number" || (whole && !Number.isInteger(n))) {
      throw new Error(`config.${name} is ${describe(n)}; it must be a ${whole ? "whole " : ""}number`);
    }
    const said = `config.${name} is ${whole ? n : shown(n)}; it must be`;
    if (n < 0 || (n === 0 && low > 0)) throw new Error(`${said} ${low > 0 ? "above 0" : "0 or more"}`);
    if (!(n >= low && n <= high)) problems.push(`${said} from ${low} to ${high}`);
    return n;
  };
  const tickHz = setting("tickHz", given.tickHz, 30, 10, 128);
  const maxPlayers = setting("maxPlayers", given.maxPlayers, 16, 1, 256);
  const maxSpectators = setting("maxSpectators", given.maxSpectators, 16, 0, 256);
  const maxEntities = setting("maxEntities", given.maxEntities, 1024, 1, MAX_ENTITIES);
  const reconnectSeconds = setting("reconnectSeconds", given.reconnectSeconds, 30, 0, 3600);
  const fixedScale = setting("fixedScale", given.fixedScale, 1000, 4, 1 << 24);
  const longest = Math.floor((LONGEST_PREDICTION * tickHz) / 1000);
  const rollback = problems.length === 0 && {
    inputDelay: setting("rollback.inputDelay", given.rollback?.inputDelay, 0, 0, longest),
    maxPrediction: setting("rollback.maxPrediction", given.rollback?.maxPrediction, longest, 1, longest),
  };
  const precision = setting("precision", given.precision, 1 / 256, 0, 1000);
  if (!rollback || problems.length > 0) throw new Error(problems.join("\n"));
  if (setting("viewRadius", Math.ceil(given.viewRadius ?? 0), 0, 0, MAX_MAGNITUDE) > 0) {
    throw new Error(
      "config.viewRadius is set, but under rollback every client has the whole room; leave it out, or use authority",
    );
  }
  const fields = Object.entries(given.fields ?? {}).map(([name, spec]) => {
    const { blend = false, ownerOnly = false, type = "f32" } = spec ?? {};
    if (type !== "f32" && type !== "i32") {
      throw new Error(`config.fields: "${name}" has the type "${type}"; choose from f32, i32`);
    }
    return [name, { blend, ownerOnly, type }] as const;
  });
  const inputs = [...(given.inputs ?? [])];
  const schema = new Schema(
    fields.map(([name, { type, blend }]) => ({ name, int: type === "i32", blend })),
    inputs,
  );
  const movement = given.preset?.name ? createPreset(given.preset.name, given.preset.params).in(world) : undefined;
  const config: FullConfig = {
    fixedScale,
    inputs,
    maxEntities,
    maxPlayers,
    maxSpectators,
    precision,
    ...(given.preset && movement && { preset: presetOf(given.preset, movement.usesWorld && world) }),
    reconnectSeconds,
    rollback,
    sync: "rollback",
    tickHz,
    version: given.version ?? "",
    fields: Object.fromEntries(fields),
  };
  return { options, config, schema, world, math: createMath(fixedScale), movement };
}

function presetOf({ name, params }: NonNullable<Config["preset"]>, world: World | false): FullConfig["preset"] {
  const { turnStick, ...own } = params ?? {};
  const resolved: Record<string, number> = { ...RESOLVERS[name]?.(own), ...(world && { world: world.hash }) };
  if (turnStick) resolved.turnStick = 1;
  return { name, params: Object.fromEntries(Object.entries(resolved).sort(([a], [b]) => (a < b ? -1 : 1))) };
}

/** Whether two rounds have the same added fields and axes. */
export function sameSchema(a: Round, b: Round): boolean {
  const spelled = ({ config }: Round): string => JSON.stringify([config.fields, config.inputs]);
  return a === b || spelled(a) === spelled(b);
}
