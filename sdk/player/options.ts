import type { Vec3 } from "../behavior/handles.ts";
import { checkMembers, type Rule, TEXT } from "../client/options.ts";
import type { Entity } from "../field/entity.ts";
import { LONGEST_SECONDS, type Tone, WAVES } from "./tones.ts";

/** A file's address, a buffer, or tones that sound together. */
export type Sound = string | AudioBuffer | Tone | Tone[];

/** How the particles of one name are drawn. Lengths are in metres. */
export interface Look {
  /** The default is "sparks". A beam goes from `at` to `to`. */
  shape?: "sparks" | "ring" | "beam";
  /** 0.5 */
  seconds?: number;
  /** White, unless the scene gives one. */
  color?: string;
  /** Of sparks: 12, unless the scene gives one. */
  count?: number;
  /** How far sparks fly or a ring grows: 1.5, times the scene's `scale`. */
  reach?: number;
  /** A spark's or a line's width: 0.2. */
  size?: number;
  /** Whether it moves with its entities. Otherwise it stays where they were drawn when it began. */
  follow?: boolean;
}

/** Where the page draws a point, in CSS pixels, and how many of those a metre is there. Undefined is out of sight. */
export type Project = (point: Vec3) => { x: number; y: number; scale: number } | undefined;

/** Each may be left out. */
export interface PlayerOptions {
  /** A positioned element for the player to cover. The default is the window. */
  parent?: HTMLElement;
  /** By the names that the scene plays. Without it there is no sound. */
  sounds?: Record<string, Sound>;
  /** Metres from the own body at which a sound is half as loud. The default is 15. */
  hearing?: number;
  /** The page's camera. Without it there are no particles, and sounds are not panned. */
  project?: Project;
  /** By the names that the scene emits. Any other is drawn as sparks. */
  particles?: Record<string, Look>;
  /** The page's own, set to draw in CSS pixels at each `frame`. The default is a canvas of the player's. */
  pen?: CanvasRenderingContext2D;
  /** Where the page draws an entity's bone. Without an answer, an effect is at the simulated pose. */
  bone?: (entity: Entity, bone: string) => Vec3 | undefined;
  /** The save's name in `localStorage`. Without it the save ends with the page. */
  save?: string;
}

const CALL = "ScenePlayer";

const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];
const BY_NAME: Rule = ["an object", (value) => typeof value === "object" && !Array.isArray(value)];
const POSITIVE: Rule = ["a number above 0", (value) => Number.isFinite(value) && (value as number) > 0];

function between(least: number, most: number): Rule {
  return [`a number from ${least} to ${most}`, (value) => typeof value === "number" && value >= least && value <= most];
}

function oneOf(...names: string[]): Rule {
  return [`one of ${names.join(", ")}`, (value) => names.includes(value as string)];
}

const OPTIONS: Record<keyof PlayerOptions, Rule> = {
  parent: ["an element", (value) => value instanceof HTMLElement],
  sounds: BY_NAME,
  hearing: POSITIVE,
  project: FUNCTION,
  particles: BY_NAME,
  pen: ["a canvas's 2D context", (value) => value instanceof CanvasRenderingContext2D],
  bone: FUNCTION,
  save: TEXT,
};

const TONE: Record<keyof Tone, Rule> = {
  wave: oneOf(...Object.keys(WAVES), "noise"),
  hz: POSITIVE,
  toHz: POSITIVE,
  seconds: between(0.001, LONGEST_SECONDS),
  delay: between(0, LONGEST_SECONDS),
  volume: between(0, 1),
};

const LOOK: Record<keyof Look, Rule> = {
  shape: oneOf("sparks", "ring", "beam"),
  seconds: POSITIVE,
  color: TEXT,
  count: POSITIVE,
  reach: POSITIVE,
  size: POSITIVE,
  follow: ["true or false", (value) => typeof value === "boolean"],
};

export function checkOptions(options: PlayerOptions): void {
  checkMembers(CALL, options, OPTIONS);
  for (const [name, sound] of Object.entries(options.sounds ?? {})) {
    if (typeof sound === "string" || sound instanceof AudioBuffer) continue;
    const tones = [sound].flat();
    for (const tone of tones) checkMembers(CALL, Object(tone), TONE, `sounds.${name}.`);
    if (tones.length === 0 || !tones.every((tone) => tone?.hz && tone.seconds)) {
      throw new TypeError(
        `${CALL}: option "sounds.${name}" must be an address, a buffer, or tones with hz and seconds`,
      );
    }
  }
  for (const [name, look] of Object.entries(options.particles ?? {})) {
    checkMembers(CALL, look, LOOK, `particles.${name}.`);
  }
}
