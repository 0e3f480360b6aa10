/** Returns the float32 that a word of signed steps stands for. */
export function dequantise(word: number, step: number): number {
  return Math.fround((word | 0) * step);
}
