import { expect } from "vitest";
import { bundle } from "../../sdk/testing/bundle.ts";
import { CHECKS } from "./subjects.ts";
import { readVectors } from "./vectors.ts";

/** Runs a script in some engine, and returns the text that it gave to the global function `print`. */
export type Engine = (script: string) => string | Promise<string>;

async function outcomes(engine: Engine, files: Record<string, unknown[]>): Promise<Record<string, unknown>> {
  const source = `import { checkAll } from "./conformance/testing/subjects.ts";
    print(JSON.stringify(checkAll(JSON.parse(${JSON.stringify(JSON.stringify(files))}))));`;
  return JSON.parse(await engine(bundle(source, "iife")));
}

/** Holds an engine to every vector of the simulation, and sees that it would have caught a wrong one. */
export async function expectSameBits(engine: Engine): Promise<void> {
  const chosen = Object.keys(CHECKS).filter((file) => process.env.SAMETICK_FULL || !file.endsWith("-full.json"));
  const files = chosen.map((file) => [file, readVectors<object>(file)] as const);
  const counts = Object.fromEntries(files.map(([file, cases]) => [file, cases.length]));
  expect(await outcomes(engine, Object.fromEntries(files))).toEqual(counts);

  const other = "3ff0000000000001";
  const planted = {
    result: other,
    psin: other,
    checksum: "0",
    hash: 0,
    message: "",
    defaults: {},
    want: -1,
    calls: 1,
    steps: 1,
    players: 1,
    jumps: 99,
  };
  const wrong = { ...planted, clean: { moveX: other }, after: { x: other } };
  const caught = await outcomes(
    engine,
    Object.fromEntries(files.map(([file, [first]]) => [file, [{ ...first, ...wrong }]])),
  );
  expect(caught).toEqual(Object.fromEntries(files.map(([file]) => [file, expect.stringMatching(/^Error: .* want /s)])));
}
