import type { BodyProxy } from "../netcode/relay/proxies.ts";
import { AXES, type Body } from "../netcode/relay/state.ts";
import { MAX_INT, MAX_PLACE, MAX_SPEED, MAX_SPIN } from "../sim/physics/check.ts";
import type { BodySpec, Motion, Vec3 } from "../sim/physics/types.ts";
import type { PhysicsWorld3D } from "../sim/physics/world.ts";

/** Proxies pass through each other, since their owners settle that. */
const PROXY_GROUP = MAX_INT;

/** The wire allows more than a world does, and no peer may make a world throw. */
function within({ x, y, z }: Vec3, limit: number): Vec3 {
  const scale = limit / Math.max(limit, Math.abs(x), Math.abs(y), Math.abs(z));
  const clamp = (value: number): number => Math.min(Math.max(value * scale, -limit), limit);
  return { x: clamp(x), y: clamp(y), z: clamp(z) };
}

/** Copies the motion of a world's body into a state's. */
export function captureBody(world: PhysicsWorld3D, handle: number, body: Body): void {
  const { position, rotation, velocity, angularVelocity } = world.getBody(handle);
  Object.assign(body, { position, rotation, velocity, spin: angularVelocity });
}

/** Keeps a body in a physics world for each proxy. */
export class ProxyBodies {
  readonly #world: PhysicsWorld3D;
  readonly #parts: readonly BodySpec[];
  /** By the proxy's key. */
  readonly #held = new Map<number, { handle: number; proxy: BodyProxy }>();

  /**
   * `parts` describes each body of the layout. A dynamic one gives way by its mass, within a step; a kinematic one
   * yields to nothing. Its id, motion, group and gravity are not used.
   */
  constructor(world: PhysicsWorld3D, parts: readonly BodySpec[]) {
    this.#world = world;
    this.#parts = parts.map(({ angle: _, ...part }) => ({
      ...part,
      id: undefined,
      group: PROXY_GROUP,
      gravityScale: 0,
    }));
  }

  /** Call it before each step. It adds, moves and removes bodies until the world has just these proxies. */
  update(proxies: readonly BodyProxy[]): void {
    const missing = proxies.find(({ index }) => !this.#parts[index]);
    if (missing) throw new RangeError(`body ${missing.index} has no part; there are ${this.#parts.length}`);
    const placed = proxies.filter(({ position }) => AXES.every((axis) => Math.abs(position[axis]) <= MAX_PLACE));
    const owners = new Map(placed.map(({ key, id }) => [key, id]));
    for (const [key, { handle, proxy }] of this.#held) {
      if (owners.get(key) === proxy.id) continue;
      this.#held.delete(key);
      this.#world.removeBody(handle);
    }
    for (const proxy of placed) {
      const { key, index, position, rotation, velocity, spin } = proxy;
      const speeds = { velocity: within(velocity, MAX_SPEED), angularVelocity: within(spin, MAX_SPIN) };
      const motion: Motion = { position, rotation, ...speeds };
      let handle = this.#held.get(key)?.handle;
      if (handle) this.#world.setMotion(handle, motion);
      else handle = this.#world.addBody({ ...(this.#parts[index] as BodySpec), ...motion });
      this.#held.set(key, { handle, proxy });
    }
  }

  /** The proxy that a body of the world stands for, such as one in a contact event. */
  proxyOf(body: number): BodyProxy | undefined {
    for (const { handle, proxy } of this.#held.values()) if (handle === body) return proxy;
    return undefined;
  }
}
