import { named } from "../../field/schema.ts";
import type { Input } from "../../sim/input.ts";
import { wordOf } from "../../wire/bytes.ts";
import type { Writer } from "../../wire/writer.ts";

/** An input's fields as bits: five float32s, the buttons, and the game's own axes. */
export type InputWords = readonly number[];

export function wordsOf(input: Input, axes: readonly string[]): InputWords {
  const { moveX, moveY, moveZ, yaw, pitch, buttons } = input;
  const words = [wordOf(moveX), wordOf(moveY), wordOf(moveZ), wordOf(yaw), wordOf(pitch), buttons];
  for (const axis of axes) words.push(wordOf(named(input)[axis] ?? 0));
  return words;
}

/** Writes an input as its difference from the one before, in which a word that is missing is 0. */
export function writeInput(w: Writer, input: InputWords, before: InputWords): void {
  input.forEach((word, i) => {
    const base = before[i] ?? 0;
    if (w.bool(word !== base)) w.delta(word, base);
  });
}
