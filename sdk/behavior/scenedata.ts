// A scene as its author writes it. The types are loose where a JSON file needs that, and loading checks the rest.

import type { Config } from "../module/config.ts";
import type { WorldSpec } from "../sim/collide.ts";
import type { Behavior } from "./behavior.ts";
import type { Screen } from "./view.ts";

/** One of some words, or the `string` that an imported JSON file has in its place. */
type Word<Known extends string> = Known | (string & Record<never, never>);

/** A part of an entity. Each member belongs to the types that its comment names. Lengths are in metres. */
export interface Component {
  type: Word<"spawn" | "controller" | "sphere" | "capsule" | "box" | "animator">;
  /** spawn */
  for?: Word<"player">;
  /** spawn: the seat, from 1, whose figure this is. */
  player?: number;
  /** controller: the default is "auto". */
  input?: Word<"auto" | "script">;
  /** controller */
  enabled?: boolean;
  /** controller, sphere, capsule */
  radius?: number;
  /** controller, capsule: from the position up. */
  height?: number;
  /** box: along x, y and z, around the position. It does not turn. */
  size?: readonly number[];
  /** sphere, capsule, box: moves the shape from the position. */
  offset?: readonly number[];
  /** animator */
  rig?: string;
  /** animator: what it starts with. */
  clip?: string;
}

/** What entities of one sort have in common. */
export interface PrefabData {
  /** What a page draws it as. The default is the prefab's name, or the first tag. */
  kind?: string;
  tags?: readonly string[];
  /** In attach order. An entity has each at most once. */
  behaviors?: readonly { use: string; props?: object }[];
  components?: readonly Component[];
  hp?: number;
  flags?: number;
  data?: string;
}

export interface EntityData extends PrefabData {
  id?: string;
  /** Its tags, behaviours and components come first, and then the entity's own. */
  prefab?: string;
  /** `[x, y, z]` */
  position?: readonly number[];
  velocity?: readonly number[];
  yaw?: number;
  /** Laid over the props of each of its behaviours. */
  props?: object;
}

export interface BoneData {
  name: string;
  /** A bone earlier in the list. Without one it hangs from the entity, whose forward is +x. */
  parent?: string;
  /** At rest, from its parent. */
  position?: readonly number[];
  /** `[x, y, z, w]` */
  rotation?: readonly number[];
}

export interface ClipData {
  /** Seconds. */
  duration: number;
  /** Otherwise it holds its last pose. */
  loop?: boolean;
  /** By bone, keys in order of time: `[seconds, x, y, z]`, and `[seconds, x, y, z, w]` for a rotation. */
  tracks: Readonly<
    Record<string, { position?: readonly (readonly number[])[]; rotation?: readonly (readonly number[])[] }>
  >;
}

export interface RigData {
  bones: readonly BoneData[];
  clips?: Readonly<Record<string, ClipData>>;
}

export interface SceneData {
  /** A room's. Here `tickHz` is 60, `maxPlayers` 4 and `preset` firstperson in metres, unless they are given. */
  config?: Config;
  /** By the names that entities `use`. */
  behaviors?: Readonly<Record<string, Behavior | object>>;
  entities?: readonly EntityData[];
  prefabs?: Readonly<Record<string, PrefabData>>;
  /** `max` is `config.maxPlayers`. With `join: "press"`, a seat fills at its first button or push of the stick. */
  players?: { max?: number; join?: Word<"auto" | "press"> };
  /** `strings` are the texts of the HUD and the screens, by key. The rest is the game's own. */
  meta?: { strings?: Readonly<Record<string, string>>; [key: string]: unknown };
  /** Without one, a scene whose entities or prefabs have a controller gets a floor at z = 0. */
  world?: WorldSpec;
  rigs?: Readonly<Record<string, RigData>>;
  /** Registered at the start of each round. */
  screens?: readonly Screen[];
}
