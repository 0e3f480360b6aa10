// `sametick/behavior`: a game as entities with scripts attached, which runs as an ordinary room module.

export type { Batch, Behavior, BehaviorCtx, BehaviorEvent, CommandData, MessageData, Seat } from "./behavior.ts";
export type { Anchor, Animator, BonePose, Controller, Entity, Quat, Target, Vec3 } from "./handles.ts";
export { defineScene } from "./scene.ts";
export type { BoneData, ClipData, Component, EntityData, PrefabData, RigData, SceneData } from "./scenedata.ts";
export type {
  Audio,
  EffectOptions,
  Events,
  Hud,
  Page,
  ParticleOptions,
  Particles,
  Players,
  Points,
  Query,
  RayHit,
  RayOptions,
  Save,
  SeatInput,
  Session,
  SoundOptions,
  Time,
  Ui,
  UiProperty,
  World,
} from "./services.ts";
export type {
  AudioEffect,
  EffectHandle,
  ParticleEffect,
  Place,
  Playing,
  SaveEffect,
  SceneEvents,
  SceneShared,
  SceneTypes,
  Screen,
  Spray,
  StockHud,
  UiNode,
} from "./view.ts";
