import { registerCodec } from "../../value/codec.ts";
import { host } from "../host.ts";
import { BoundWorld } from "./bound.ts";
import { PhysicsWorld } from "./solved.ts";
import type * as T from "./types.ts";

export type { PhysicsWorld };

const World = host?.physics ? (BoundWorld as unknown as typeof PhysicsWorld) : PhysicsWorld;

export class PhysicsWorld3D extends World {
  static {
    registerCodec("PhysicsWorld3D", PhysicsWorld3D);
  }

  constructor(options: T.PhysicsOptions = {}) {
    super(false, options);
  }

  /** Refuses bytes that `toBytes` did not write. */
  static fromBytes(bytes: Uint8Array): PhysicsWorld3D {
    return new PhysicsWorld3D().restore(bytes);
  }
}

/** The same solver, held to the x/y plane. Its points and directions have no z, and its bodies turn only about z. */
export class PhysicsWorld2D extends World {
  static {
    registerCodec("PhysicsWorld2D", PhysicsWorld2D);
  }

  constructor(options: T.PhysicsOptions = {}) {
    super(true, options);
  }

  /** Refuses bytes that `toBytes` did not write. */
  static fromBytes(bytes: Uint8Array): PhysicsWorld2D {
    return new PhysicsWorld2D().restore(bytes);
  }
}
