import { at } from "../../field/field.ts";
import type { Input } from "../../sim/input.ts";
import { wordOf } from "../../wire/bytes.ts";
import type { Writer } from "../../wire/writer.ts";

/** An input's fields as bits: five float32s, then the buttons. */
export type InputWords = readonly number[];

export const NEUTRAL_WORDS: InputWords = [0, 0, 0, 0, 0, 0];

export function wordsOf({ moveX, moveY, moveZ, yaw, pitch, buttons }: Input): InputWords {
  return [wordOf(moveX), wordOf(moveY), wordOf(moveZ), wordOf(yaw), wordOf(pitch), buttons];
}

/** Writes an input as its difference from the one before. */
export function writeInput(w: Writer, input: InputWords, before: InputWords): void {
  input.forEach((word, i) => {
    if (w.bool(word !== before[i])) w.delta(word, at(before, i));
  });
}
