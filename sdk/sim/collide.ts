// What the rest of the SDK uses of the collision world.

export { decodeWorld } from "./collide/binary.ts";
export { WorldError, type WorldSpec } from "./collide/check.ts";
export { type Hit, raycastHull } from "./collide/ray.ts";
export type { Hull } from "./collide/solid.ts";
export type { Contact } from "./collide/sphere.ts";
export type { Vec3 } from "./collide/vec.ts";
export { createWorld, type World } from "./collide/world.ts";
