import { readFileSync } from "node:fs";

/** Reads one of this folder's vector files. An empty one is an error, since a test of it could not fail. */
export function readVectors<Case>(file: string): Case[] {
  const cases: Case[] = JSON.parse(readFileSync(new URL(`../${file}`, import.meta.url), "utf8"));
  if (cases.length === 0) throw new Error(`${file} holds no vectors`);
  return cases;
}
