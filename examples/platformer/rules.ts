// What the room, the page and the bots all know.

import type { DeterministicKccBody } from "sametick/movers";
import type { SectionName, Spot } from "./course.ts";

export const TICK_HZ = 60;
/** The button, as a bit of an input. */
export const JUMP = 1;
/** A racer's width and height. */
export const SIZE = 80;

/** For first place, second and so on. */
export const POINTS = [5, 3, 2, 1];
export const CUP_POINTS = 15;

/** A body's `mstate`. */
export const RUNNING = 0;
export const BOOSTED = 1;
export const DAZED = 2;

export interface Racer {
  body: DeterministicKccBody;
  /** Whether the last input held the button. */
  held: boolean;
  /** It is rising from a jump of its own, which letting go cuts short. */
  jumping: boolean;
  /** The ticks that are left of each. */
  boosted: number;
  dazed: number;
  /** The x that it comes back to after a fall. */
  checkpoint: number;
}

type Happening = Spot & { by: string };

/** What the compiler knows of the game. */
export interface Platformer {
  state: { racers: Record<string, Racer> };
  /** A place is 0 until its racer has finished. */
  fields: "points" | "place";
  shared: {
    phase: "ready" | "race" | "result";
    /** The tick on which the phase ends. */
    until: number;
    course: SectionName[];
    /** How many have finished this race. */
    finished: number;
    /** The id of who has just won the cup, or empty. */
    champion: string;
  };
  events: {
    landed: Happening;
    sprang: Happening;
    boosted: Happening;
    fell: Happening;
    stomped: Happening & { target: string };
    finished: Happening & { place: number };
  };
}
