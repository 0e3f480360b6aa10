const IEEE = /* @__PURE__ */ tableOf(0xedb88320);
const CASTAGNOLI = /* @__PURE__ */ tableOf(0x82f63b78);

function tableOf(polynomial: number): Int32Array {
  return Int32Array.from({ length: 256 }, (_, byte) => {
    let rest = byte;
    for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? polynomial : 0);
    return rest;
  });
}

/** Digests an encoding as 16 hex digits: its CRC-32, and then its CRC-32C. It finds accidents, not forgeries. */
export function hashOf(bytes: Uint8Array): string {
  let high = -1;
  let low = -1;
  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes[i] as number;
    high = (IEEE[(high ^ byte) & 0xff] as number) ^ (high >>> 8);
    low = (CASTAGNOLI[(low ^ byte) & 0xff] as number) ^ (low >>> 8);
  }
  return [high, low].map((sum) => (~sum >>> 0).toString(16).padStart(8, "0")).join("");
}
