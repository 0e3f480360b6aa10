// What a page receives of a scene: `session.shared`, and the events that carry effects.

import type { Seat } from "./behavior.ts";
import type { Vec3 } from "./handles.ts";

/** The stock HUD, with its texts looked up. What is not shown is left out. */
export interface StockHud {
  score?: number;
  /** Seconds. It does not count by itself. */
  timer?: number;
  objective?: string;
  /** What `ctx.hud.set` wrote, by slot. */
  slots: Record<string, string | number>;
}

/** A part of a screen. */
export interface UiNode {
  /** "panel", "row" and "column" hold children. The others are "text", "button" and "bar". */
  type: "panel" | "row" | "column" | "text" | "button" | "bar" | (string & Record<never, never>);
  /** For `ctx.ui.set`. */
  id?: string;
  /** A key of `meta.strings`, unless `data.literal` is set. A page receives the text itself, and shows it as text. */
  text?: string;
  /** How full a bar is, from 0 to 1. */
  value?: number;
  /** The default is true. */
  visible?: boolean;
  disabled?: boolean;
  /** For the page's styles. */
  color?: string;
  class?: string;
  /** What a button has the page send: `session.send(command)`. */
  command?: string;
  data?: { literal?: boolean };
  children?: UiNode[];
}

export interface Screen {
  /** 1 */
  format: number;
  /** Its name. One named `hud` takes the stock HUD's place. */
  screen: string;
  /** It catches no input. */
  clickThrough?: boolean;
  root: UiNode;
}

/** A clip that `animator.play` started. */
export interface Playing {
  clip: string;
  /** The room's tick at its beginning. */
  start: number;
  speed: number;
}

/** A scene's `session.shared`. It is room state, so it rolls back, and a late joiner has it. */
export interface SceneShared {
  hud: StockHud;
  /** By name. */
  screens: Record<string, Screen>;
  /** The screens to show, from the bottom. The first is always `hud`. */
  stack: string[];
  seats: Seat[];
  /** By entity id. */
  animations: Record<string, Playing>;
  /** What `ctx.page.set` wrote. */
  data: Record<string, unknown>;
}

/** Names a sound or an emitter within a round. It is the same on every machine, so state may hold it. */
export type EffectHandle = string;

/** Where an effect is. A page that draws the entity, or that bone of it, puts the effect there instead. */
export interface Place {
  /** As simulated when it was asked for. */
  position: Vec3;
  entity?: string;
  bone?: string;
}

export type AudioEffect =
  | { op: "play"; handle: EffectHandle; name: string; at?: Place; volume?: number; pitch?: number; loop?: boolean }
  | { op: "stop"; handle: EffectHandle };

/** What a burst or an emitter asks for. */
export interface Spray {
  name: string;
  at: Place;
  to?: Place;
  count?: number;
  direction?: Vec3;
  color?: string;
  scale?: number;
}

export type ParticleEffect =
  ({ op: "emit" } & Spray) | ({ op: "play"; handle: EffectHandle } & Spray) | { op: "stop"; handle: EffectHandle };

export type SaveEffect = { op: "set"; key: string; value: unknown } | { op: "remove"; key: string };

/** The events that carry effects. On `$restart`, a page stops every sound and emitter. */
export interface SceneEvents {
  "scene:audio": AudioEffect;
  "scene:particles": ParticleEffect;
  "scene:save": SaveEffect;
}

/** For a page's `connect`. */
export interface SceneTypes {
  shared: SceneShared;
  events: SceneEvents;
}
