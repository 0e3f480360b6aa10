// What the room, the page and the bots all know. Lengths are in metres, and times in ticks.

import type { SceneTypes } from "sametick/behavior";

export const TICK_HZ = 60;
export const SEATS = [1, 2, 3, 4];
export const COLOURS = ["#4de1ff", "#ffd24d", "#7dff8a", "#c79bff"];

/** The button. */
export const PULSE = 1;
export const PULSE_RADIUS = 5;
export const PULSE_TICKS = 4 * TICK_HZ;
export const BLASTER_RANGE = 8;
export const HEARTS = 5;
/** Where shots start, ahead of a figure. */
export const MUZZLE = 0.7;

/** Bits of a figure's `flags`. Nothing can hurt it while it has any. */
export const BENCHED = 1;
export const KNOCKED_OUT = 2;
export const SHIELDED = 4;

/** A drone's `flags`. */
export const HUNTING = 0;
export const WRECKED = 1;
export const ARRIVING = 2;

export type Phase = "countdown" | "play" | "results";

export interface Drones extends SceneTypes {
  shared: SceneTypes["shared"] & {
    data: {
      phase: Phase;
      /** The floor reaches this far from the middle. */
      edge: number;
      /** By seat, from seat 1. */
      scores: number[];
    };
  };
  /** A figure's pulse, from 0 to 1. */
  fields: "charge";
}

/** The data of the event `hit`, which a drone is sent. */
export interface Hit {
  by: number;
  damage: number;
}

/** The data of the event `drone-down`, which the match is sent. */
export interface Kill {
  by: number;
  points: number;
}

export function colourOf(player: number): string {
  return COLOURS[player - 1] ?? "#ffffff";
}
