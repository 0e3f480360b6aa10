// Each check takes one parsed case, and throws if the SDK differs. They need neither Node nor vitest.

import { decodeWorld, raycastHull } from "../../sdk/sim/collide.ts";
import { type Contact, createWorld, type Hit, pcos, psin, type Vec3, type WorldSpec } from "../../sdk/sim/index.ts";
import { fromBits, fromHex, refusal, same } from "./bits.ts";
import { Checksum, Stream } from "./stream.ts";

/** A case of trig.json. */
export function checkTrig(vector: Record<"angle" | "psin" | "pcos", string>): void {
  const angle = fromBits(vector.angle);
  same(`psin(${angle})`, psin(angle), fromBits(vector.psin));
  same(`pcos(${angle})`, pcos(angle), fromBits(vector.pcos));
}

/** A case of collide-refused.json. */
export function checkRefusedWorld({
  world,
  encoded,
  message,
}: {
  world?: WorldSpec;
  encoded?: string;
  message: string;
}): void {
  const got = refusal(() => (encoded === undefined ? createWorld(world) : decodeWorld(fromHex(encoded))));
  same(`the answer to ${encoded ?? JSON.stringify(world)}`, got, `WorldError: ${message}`);
}

function drawPoint(stream: Stream, limit: number): Vec3 {
  const onGrid = stream.word() % 2 === 0;
  const axis = (): number => (onGrid ? 16 * Math.floor(stream.within(limit) / 16) : stream.within(limit));
  return { x: axis(), y: axis(), z: axis() };
}

function addTouch(checksum: Checksum, amount: number, { point, normal, solid }: Hit | Contact): void {
  for (const x of [amount, point.x, point.y, point.z, normal.x, normal.y, normal.z]) checksum.addF64(x);
  checksum.addWord(solid);
}

function addHit(checksum: Checksum, hit: Hit | undefined): void {
  checksum.addWord(1);
  if (hit) addTouch(checksum, hit.dist, hit);
}

/** A case of collide.json. */
export function checkWorld(vector: {
  world: WorldSpec;
  hash: number;
  encoded: string;
  seed: number;
  queries: number;
  checksums: string[];
}): void {
  const world = createWorld(vector.world);
  const { boxes, ramps } = decodeWorld(fromHex(vector.encoded));
  same("the hash", world.hash, vector.hash);
  same("the decoded world", JSON.stringify({ boxes, ramps }), JSON.stringify(vector.world));
  const stream = new Stream(vector.seed);
  const sums = [new Checksum(), new Checksum(), new Checksum(), new Checksum(), new Checksum()] as const;
  for (let i = 0; i < vector.queries; i++) {
    const [from, dir, range] = [drawPoint(stream, 512), drawPoint(stream, 24), 500 + stream.within(520)];
    from.z = Math.abs(from.z) / 2;
    const hull = { radius: 16 * (stream.word() % 4), height: 48 };
    addHit(sums[0], world.raycast(from, dir, range));
    addHit(sums[1], world.sweepSphere(from, hull.radius, dir, range));
    addHit(sums[2], world.sweepHull(hull, from, dir, range));
    addHit(sums[3], raycastHull(hull, drawPoint(stream, 48), drawPoint(stream, 48), dir, range));
    for (const contact of world.sphereContacts(from, hull.radius)) addTouch(sums[4], contact.depth, contact);
  }
  same(`the checksums from seed ${vector.seed}`, sums.join(), vector.checksums.join());
}
