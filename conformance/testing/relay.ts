import { decode, encode, valid } from "../../sdk/netcode/relay/changes.ts";
import { AXES, COMPONENTS, newState, type Pose, type State } from "../../sdk/netcode/relay/state.ts";
import { dequantise, groupsOf, quantise } from "../../sdk/netcode/relay/words.ts";
import { Reader } from "../../sdk/wire/reader.ts";
import { Writer } from "../../sdk/wire/writer.ts";
import { fromBits, fromHex, same } from "./bits.ts";

interface Vector {
  bodies: number;
  anchors: number;
  full: boolean;
  elapsed: number;
  state: string[];
  flags: number;
  jumps: number;
  disabled: boolean[];
  groups: { words: number[]; encoded: string }[];
  decoded: string[];
}

/** Each of a state's floats, in the file's order, as an object and its key. */
function floatsOf(state: State): [Record<string, number>, string][] {
  const vec = (v: object, keys: readonly string[] = AXES) => keys.map((key) => [v, key]);
  const pose = ({ position, rotation }: Pose) => [...vec(position), ...vec(rotation, COMPONENTS)];
  const bodies = state.bodies.flatMap((body) => [...pose(body), ...vec(body.velocity), ...vec(body.spin)]);
  return [...pose(state.root), ...bodies, ...state.anchors.flatMap(pose)] as never;
}

/** The words of the case before, which are the next one's baseline. */
let bases: Int32Array[] = [];

/** A case of relay.json. They must come in order. */
export function checkRelay(vector: Vector): void {
  const [state, decoded] = [{ ...newState(vector), flags: vector.flags, jumps: vector.jumps }, newState(vector)];
  for (const [i, [owner, key]] of floatsOf(state).entries()) owner[key] = fromBits(vector.state[i]);
  for (const [i, body] of state.bodies.entries()) body.disabled = vector.disabled[i];
  const groups = groupsOf(vector);
  same("the number of groups", groups.length, vector.groups.length);
  bases = groups.map((group, i) => {
    const [words, read, w] = [new Int32Array(group.size), new Int32Array(group.size), new Writer()];
    const base = vector.full ? new Int32Array(group.size) : bases[i];
    const encoded = fromHex(vector.groups[i].encoded);
    quantise(group, state, words);
    same(`the words of group ${i}`, words.join(), vector.groups[i].words.join());
    encode(w, group, words, base, vector.elapsed);
    same(`the bytes of group ${i}`, w.bytes().join(), encoded.join());
    const r = new Reader(encoded);
    decode(r, group, read, base, vector.elapsed);
    same(`the decoding of group ${i}`, r.done() && valid(group, read) && read.join(), words.join());
    dequantise(group, read, decoded);
    return words;
  });
  for (const [i, [owner, key]] of floatsOf(decoded).entries())
    same(`float ${i}`, owner[key], fromBits(vector.decoded[i]));
  const rest = ({ flags, jumps, bodies }: State) => [flags, jumps, bodies.map((body) => body.disabled)].join();
  same("the flags, the jumps and the disabled bodies", rest(decoded), rest(state));
}
