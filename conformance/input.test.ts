import { expect, test } from "vitest";
import { cleanInput, type Input } from "../sdk/sim/preset.ts";
import { fieldsFromBits, readVectors } from "./testing/vectors.ts";

type InputBits = Record<keyof Input, string | number>;

test("cleaning gives the vectors", () => {
  for (const { input, clean } of readVectors<{ input: InputBits; clean: InputBits }>("input.json")) {
    expect(cleanInput(fieldsFromBits(input)), JSON.stringify(input)).toEqual(fieldsFromBits(clean));
  }
});
