const scratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Folds a 32-bit word into a hash. */
export function fold(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

export function foldNumber(hash: number, value: number): number {
  scratch.setFloat64(0, value);
  return fold(fold(hash, scratch.getInt32(0)), scratch.getInt32(4));
}
