// Each check takes one parsed case, and throws if the SDK differs. They need neither Node nor vitest.

import { decodeWorld } from "../../sdk/sim/collide.ts";
import {
  type Body,
  createWorld,
  FIRSTPERSON_DEFAULTS,
  type Input,
  TOPDOWN_DEFAULTS,
  VEHICLE_DEFAULTS,
  type WorldSpec,
} from "../../sdk/sim/index.ts";
import { cleanInput, createPreset } from "../../sdk/sim/preset.ts";
import { fieldsFromBits, fromHex, refusal, same } from "./bits.ts";
import { Checksum, drawInput, Stream } from "./stream.ts";

const DEFAULTS = { topdown: TOPDOWN_DEFAULTS, firstperson: FIRSTPERSON_DEFAULTS, vehicle: VEHICLE_DEFAULTS };

/** A case of params.json. */
export function checkParams(vector: {
  preset: keyof typeof DEFAULTS;
  defaults: Record<string, number>;
  refusals: Record<string, string>;
}): void {
  const list = (params: object): string => Object.entries(params).sort().join(" ");
  same(`${vector.preset}'s defaults`, list(DEFAULTS[vector.preset]), list(vector.defaults));
  for (const [name, message] of Object.entries(vector.refusals)) {
    same(
      `the answer to ${name}`,
      refusal(() => createPreset(vector.preset, { [name]: -1 })),
      `RangeError: ${message}`,
    );
  }
}

export interface Scene {
  name: string;
  world: WorldSpec;
  before: Record<keyof Body, string | number>;
  input: Record<keyof Input, string | number>;
  ticks: number;
  after: Record<keyof Body, string | number>;
  field: keyof Body;
  want: number;
  error: number;
}

/** A case of firstperson.json or vehicle.json. */
export function checkScene(name: string, scene: Scene): void {
  const preset = createPreset(name).in(createWorld(scene.world));
  const body = fieldsFromBits(scene.before);
  for (let i = 0; i < scene.ticks; i++) preset.step(body, fieldsFromBits(scene.input), 1 / 60);
  const got = body[scene.field];
  if (!(Math.abs(got - scene.want) <= scene.error)) same(`${scene.name}: ${scene.field}`, got, scene.want);
  for (const [field, want] of Object.entries(fieldsFromBits(scene.after))) {
    same(`${scene.name}: ${field}`, body[field as keyof Body], want);
  }
}

function disturb(stream: Stream, body: Body): void {
  const draw = (middle: number, limit: number): number => Math.fround(middle + stream.within(limit));
  const kind = stream.word() & 255;
  if (kind < 2) [body.x, body.y, body.z] = [draw(0, 512), draw(0, 512), draw(200, 230)];
  else if (kind < 4) [body.vx, body.vy, body.vz] = [draw(0, 7000), draw(0, 7000), draw(0, 7000)];
  else if (kind < 7) [body.cap, body.fuel] = [draw(2, 2.5), draw(0.5, 0.75)];
  else if (kind === 7) {
    [body.duck, body.spin, body.yaw, body.mstate] = [stream.anyF32(), draw(0, 20), stream.anyF32(), stream.word() % 8];
  }
}

export interface Run {
  params: Record<string, number>;
  encoded: string;
  seed: number;
  steps: number;
  checksum: string;
}

/** A case of firstperson-runs.json or vehicle-runs.json. */
export function checkRun(name: string, run: Run): void {
  const preset = createPreset(name, run.params).in(decodeWorld(fromHex(run.encoded)));
  const stream = new Stream(run.seed);
  const checksum = new Checksum();
  const b = { x: 0, y: 0, z: 400, vx: 0, vy: 0, vz: 0, yaw: 0, pitch: 0, duck: 0, cap: 1, spin: 0, fuel: 0, mstate: 0 };
  let input = cleanInput({});
  let dt = 0;
  for (let i = 0; i < run.steps; i++) {
    if ((stream.word() & 15) === 0) {
      input = drawInput(stream);
      dt = stream.word() % 8 === 0 ? 0.055 + stream.within(0.06) : 1 / 60;
    }
    disturb(stream, b);
    preset.step(b, input, dt);
    for (const x of [b.x, b.y, b.z, b.vx, b.vy, b.vz, b.yaw, b.pitch, b.duck, b.spin, b.fuel]) checksum.addF32(x);
    checksum.addWord(b.mstate);
  }
  same(`${name}'s checksum from seed ${run.seed}`, checksum.toString(), run.checksum);
}
