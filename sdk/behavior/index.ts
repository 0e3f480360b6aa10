// `sametick/behavior`: a game as entities with scripts attached, which runs as an ordinary room module.

export type { Batch, Behavior, BehaviorCtx, BehaviorEvent, CommandData, SeatInfo } from "./behavior.ts";
export type { Anchor, Animator, BonePose, Controller, Entity, Quat, Vec3 } from "./handles.ts";
export { defineScene } from "./scene.ts";
export type { BoneData, ClipData, Component, EntityData, PrefabData, RigData, SceneData } from "./scenedata.ts";
export type { Query, RayHit, RayOptions, SeatInput } from "./services.ts";
export type {
  AudioEffect,
  EffectHandle,
  Hud,
  ParticleEffect,
  Place,
  Playing,
  SaveEffect,
  SceneEvents,
  SceneShared,
  SceneTypes,
  Screen,
  UiNode,
} from "./view.ts";
