import type { Vec3 } from "../../sim/physics/types.ts";
import type { Fellow } from "./roster.ts";
import { type Body, newBody, newVec, squaredDistance } from "./state.ts";
import { MAX_PREDICTION, predict } from "./view.ts";
import { BODIES, FLAGS_WORD, readBody, readPlace } from "./words.ts";

/** How long a body is solid after its last state came. It is short, so that nobody runs into a player long gone. */
const PROXY_EXPIRY = 500;
/** Metres. */
const NEAR_RANGE = 30;

/** Another player's body, for one step of the local solver: the newest, moved on toward the present by at most 50 ms. */
export interface BodyProxy extends Body {
  /** Its owner's. */
  id: number;
  /** In the layout. */
  index: number;
  /** Unique among the proxies, the same from step to step, and below 64 times the layout's bodies. */
  key: number;
  /** Of its bounding sphere, in metres. */
  radius: number;
  /** Its actor's. */
  flags: number;
}

/** A local body, and the radius of its bounding sphere. */
type Sphere = readonly [body: Body, radius: number];

const place = /* @__PURE__ */ newVec();
const remote = /* @__PURE__ */ newBody();

function mayTouch(body: Body, radius: number, [other, otherRadius]: Sphere): boolean {
  const closing = Math.sqrt(squaredDistance(body.velocity, other.velocity));
  return (
    squaredDistance(body.position, other.position) <= (radius + otherRadius + (closing * MAX_PREDICTION) / 1000) ** 2
  );
}

function isNear(position: Vec3, spheres: readonly Sphere[], reach: number): boolean {
  return spheres.some(([body]) => squaredDistance(position, body.position) <= reach * reach);
}

/** The remote bodies that may touch a local one within 50 ms: culled by distance, and then by bounding spheres. */
export function findProxies(
  now: number,
  fellows: Iterable<Fellow>,
  local: readonly Body[],
  radii: readonly number[],
): BodyProxy[] {
  const spheres = radii.flatMap((radius, i): Sphere[] => {
    const body = local[i];
    return body && !body.disabled ? [[body, radius]] : [];
  });
  const reach = NEAR_RANGE + 2 * Math.max(0, ...radii);
  const proxies: BodyProxy[] = [];
  for (const { player, actor, until } of fellows) {
    if (until !== undefined || now - actor.heardAt >= PROXY_EXPIRY) continue;
    for (const stream of actor.streams) {
      const { group } = stream;
      const revision = stream.latest();
      if (group.kind !== BODIES || !revision) continue;
      const ahead = Math.min(actor.age(now, revision), MAX_PREDICTION);
      for (let row = 0; row < group.rows; row++) {
        if (!readPlace(group, revision.words, row, place) || !isNear(place, spheres, reach)) continue;
        const index = group.first + row;
        const radius = radii[index] as number;
        readBody(group, revision.words, row, remote);
        predict(remote, ahead);
        if (!spheres.some((sphere) => mayTouch(remote, radius, sphere))) continue;
        const flags = (revision.words[FLAGS_WORD] as number) >>> 0;
        const proxy = { ...newBody(), id: player.id, index, key: player.seat * radii.length + index, radius, flags };
        readBody(group, revision.words, row, proxy);
        predict(proxy, ahead);
        proxies.push(proxy);
      }
    }
  }
  return proxies;
}
