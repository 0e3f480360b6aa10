import { MAX_BOXES, MAX_RAMPS, refuse } from "./check.ts";
import { World } from "./world.ts";

const DAMAGED = "the encoding is damaged";
/** The weight of a varint's fifth byte, which must be its last. */
const LAST_WEIGHT = 0x1000_0000;

/** Builds the world that a server sent, in the form of docs/worlds.md. Throws a `WorldError` for anything else. */
export function decodeWorld(bytes: Uint8Array): World {
  let at = 0;
  const next = (): number => {
    for (let code = 0, weight = 1; weight <= LAST_WEIGHT; weight *= 128) {
      const byte = bytes[at++] ?? refuse(DAMAGED);
      code += (byte & 127) * weight;
      if (byte < 128) return code;
    }
    return refuse(DAMAGED);
  };
  const last: number[] = [];
  const float = new DataView(new ArrayBuffer(4));
  const number = (_: unknown, column: number): number => {
    const code = next();
    if (code % 2) {
      float.setUint32(0, (code - 1) / 2);
      return float.getFloat32(0);
    }
    const quarters = (last[column] ?? 0) + (code % 4 ? -(code + 2) : code) / 4;
    last[column] = quarters;
    return quarters / 4;
  };
  const rows = (count: number, width: number): number[][] =>
    Array.from({ length: count }, () => Array.from({ length: width }, number));
  const [boxes, ramps] = [next(), next()];
  if (boxes > MAX_BOXES || ramps > MAX_RAMPS) refuse(DAMAGED);
  const spec = { boxes: rows(boxes, 6), ramps: rows(ramps, 9) };
  return at < bytes.length ? refuse(DAMAGED) : new World(spec);
}
