// What the names that the rules play sound like, and look like.

import type { Look, Sound, Tone } from "sametick/player";

function tune(pitches: number[], gap: number): Tone[] {
  return pitches.map((hz, n) => ({ wave: "triangle", hz, seconds: 3 * gap, delay: n * gap, volume: 0.3 }));
}

export const SOUNDS: Record<string, Sound> = {
  shot: { wave: "triangle", hz: 1100, toHz: 350, seconds: 0.07, volume: 0.1 },
  pop: [
    { wave: "noise", hz: 5000, toHz: 900, seconds: 0.12, volume: 0.14 },
    { hz: 420, toHz: 140, seconds: 0.1, volume: 0.2 },
  ],
  boom: [
    { wave: "noise", hz: 1800, toHz: 120, seconds: 0.5, volume: 0.35 },
    { hz: 140, toHz: 40, seconds: 0.4, volume: 0.5 },
  ],
  pulse: [
    { wave: "sawtooth", hz: 70, toHz: 700, seconds: 0.35, volume: 0.2 },
    { hz: 180, toHz: 45, seconds: 0.5, volume: 0.5 },
  ],
  hurt: { wave: "square", hz: 200, toHz: 90, seconds: 0.2, volume: 0.2 },
  knockout: { wave: "sawtooth", hz: 400, toHz: 35, seconds: 0.9, volume: 0.3 },
  revive: tune([330, 440, 660], 0.06),
  count: { hz: 660, seconds: 0.15, volume: 0.3 },
  start: { hz: 1320, seconds: 0.5, volume: 0.3 },
  finish: tune([523, 659, 784, 1047], 0.13),
};

export const LOOKS: Record<string, Look> = {
  beam: { shape: "beam", seconds: 0.13, size: 0.16, follow: true },
  burst: { seconds: 0.55, reach: 2.2, size: 0.28 },
  hurt: { seconds: 0.6, reach: 3, size: 0.3 },
  pulse: { shape: "ring", seconds: 0.45, reach: 1, size: 0.7 },
};
