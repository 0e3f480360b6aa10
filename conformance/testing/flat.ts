// The checks of detmath, of inputs and of topdown. Each takes one parsed case, and throws if the SDK differs.

import { detmath, type Input, stepTopdown } from "../../sdk/sim/index.ts";
import { cleanInput } from "../../sdk/sim/input.ts";
import { fieldsFromBits, fromBits, same } from "./bits.ts";
import { Checksum, drawInput, Stream } from "./stream.ts";

type Name = keyof typeof detmath;
const functions: Record<Name, (...values: number[]) => number> = detmath;
type Bits<Key extends string> = Record<Key, string | number>;

const LIMITS = [1e-9, 1, 1, 4, 30, 800, 4e6];

function drawArgument(stream: Stream): number {
  const limit = LIMITS[stream.word() % 8];
  return limit === undefined ? stream.anyF64() : stream.within(limit);
}

function sameFields<Key extends string>(what: string, got: Record<Key, number>, want: Bits<Key>): void {
  for (const [field, value] of Object.entries(fieldsFromBits(want)))
    same(`${what}: ${field}`, got[field as Key], value);
}

export function checkCall(vector: { function: Name; arguments: string[]; result: string }): void {
  const values = vector.arguments.map(fromBits);
  same(`${vector.function}(${values})`, functions[vector.function](...values), fromBits(vector.result));
}

export function checkCalls(run: {
  function: Name;
  arity: number;
  seed: number;
  calls: number;
  checksum: string;
}): void {
  const stream = new Stream(run.seed);
  const checksum = new Checksum();
  const call = functions[run.function];
  for (let i = 0; i < run.calls; i++) {
    checksum.addF64(call(...Array.from({ length: run.arity }, () => drawArgument(stream))));
  }
  same(`${run.function}'s checksum`, checksum.toString(), run.checksum);
}

export function checkInput({ input, clean }: Record<"input" | "clean", Bits<keyof Input>>): void {
  sameFields(JSON.stringify(input), cleanInput(fieldsFromBits(input)), clean);
}

type Params = Bits<"speed" | "arena">;
type Body = Bits<"x" | "y" | "vx" | "vy" | "yaw" | "cap">;

export function checkTopdown(vector: {
  name: string;
  params: Params;
  before: Body;
  input: Bits<keyof Input>;
  dt: string;
  after: Body;
}): void {
  const body = fieldsFromBits(vector.before);
  stepTopdown(body, fieldsFromBits(vector.input), fieldsFromBits(vector.params), fromBits(vector.dt));
  sameFields(vector.name, body, vector.after);
}

export function checkTopdownRun(run: { params: Params; seed: number; steps: number; checksum: string }): void {
  const stream = new Stream(run.seed);
  const checksum = new Checksum();
  const params = fieldsFromBits(run.params);
  const body = { x: 0, y: 0, vx: 0, vy: 0, yaw: 0, cap: 0 };
  for (let i = 0; i < run.steps; i++) {
    body.cap = 2 + stream.within(2.5);
    stepTopdown(body, drawInput(stream), params, 0.055 + stream.within(0.06));
    for (const x of [body.x, body.y, body.vx, body.vy, body.yaw]) checksum.addF32(x);
  }
  same(`topdown's checksum from seed ${run.seed}`, checksum.toString(), run.checksum);
}
