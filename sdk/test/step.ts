import { type Entity, NO_PARTS } from "../field/entity.ts";
import { at, type Values } from "../field/field.ts";
import { Schema, type Spec } from "../field/schema.ts";
import { Movement, type Step, type StepInput } from "../netcode/authority/movement.ts";
import { createWorld, type World, type WorldSpec } from "../sim/collide.ts";
import { createPreset } from "../sim/preset.ts";
import { floatOf } from "../wire/bytes.ts";

/** By name. A float32 is its bits in hex. */
type Numbers = Record<string, string | number>;

/** The file that `roomtest.Vectors` writes. */
interface Vectors {
  tickHz: number;
  preset: string;
  params: Record<string, number> | null;
  fields: Spec[] | null;
  axes: string[] | null;
  world?: WorldSpec;
  runs: Run[];
}

interface Run {
  name: string;
  /** Of the first input. */
  seq: number;
  id: string;
  kind: string;
  data: string;
  body: Numbers;
  /** What changed of each. */
  steps: [input: Numbers, body: Numbers][];
}

/**
 * Holds a step to the parsed file that `roomtest.Vectors` wrote from its Go twin. It runs the step as a session does,
 * and throws an error that names the first run, input and field that differ, by as little as a bit.
 */
export function checkStep<Body = Entity, Input = StepInput>(
  vectors: unknown,
  step: (body: Body, input: Input, dt: number, world: World) => void,
): void {
  const { tickHz, preset, params, fields, axes, world, runs } = (vectors ?? {}) as Vectors;
  if (!Array.isArray(runs) || runs.length === 0 || !runs.every((run) => run?.steps?.length > 0)) {
    throw new TypeError("checkStep: the vectors must be the parsed JSON of a file that roomtest.Vectors wrote");
  }
  if (typeof step !== "function") throw new TypeError("checkStep: the step must be a function");
  const schema = new Schema(fields ?? [], axes ?? []);
  const movement = new Movement(schema, tickHz);
  if (preset) movement.preset = createPreset(preset, params ?? {});
  movement.enter(createWorld(world));
  movement.choose(step as Step);
  for (const run of runs) checkRun(run, schema, movement);
}

function checkRun({ name, seq, id, kind, data, body: start, steps }: Run, schema: Schema, movement: Movement): void {
  const parts = { ...NO_PARTS, kind, data, owner: id };
  const controls = schema.cleanInput({});
  const body = decode(start);
  steps.forEach(([inputChanges, bodyChanges], i) => {
    const input = { ...Object.assign(controls, decode(inputChanges)), seq: seq + i, count: i + 1 };
    const before = schema.valuesOf(body);
    const wanted = schema.valuesOf(Object.assign(body, decode(bodyChanges)));
    const fail = (problem: string, cause?: unknown): never => {
      const given = `input: ${JSON.stringify(input)}\nbefore: ${JSON.stringify(schema.entityOf(id, parts, before))}`;
      throw new Error(`checkStep: run "${name}", input ${i + 1}: ${problem}\n${given}`, { cause });
    };
    let got: Values = before;
    try {
      got = movement.apply(id, parts, before, { ...input });
    } catch (error) {
      fail(`the step threw ${error}`, error);
    }
    schema.fields.forEach((field, f) => {
      if (!movement.writes(f) || Object.is(got[f], wanted[f])) return;
      fail(`field "${field.name}" is ${show(at(got, f))}, and Go's is ${show(at(wanted, f))}`);
    });
  });
}

function decode(numbers: Numbers): Record<string, number> {
  return Object.fromEntries(
    Object.entries(numbers).map(([name, n]) => [name, typeof n === "string" ? floatOf(Number(`0x${n}`)) : n]),
  );
}

function show(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value);
}
