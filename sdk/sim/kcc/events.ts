/** A step keeps its events as bits, in this order, and lists them in it. */
const NAMES = [
  "platform-ride",
  "elevator-ride",
  "platform-contact",
  "elevator-contact",
  "coyote-jump",
  "buffered-jump",
  "slope",
  "step",
  "one-way",
  "one-way-drop",
  "wall-slide",
  "wall-contact",
  "ledge",
  "physics-contact",
  "physics-push",
  "physics-ride",
] as const;

export type DeterministicKccEvent3D = (typeof NAMES)[number];
export type DeterministicKccEvent = Exclude<DeterministicKccEvent3D, `physics-${string}`>;

export const PLATFORM_RIDE = 1;
export const ELEVATOR_RIDE = 2;
export const PLATFORM_CONTACT = 4;
export const ELEVATOR_CONTACT = 8;
export const COYOTE_JUMP = 16;
export const BUFFERED_JUMP = 32;
export const SLOPE = 64;
export const STEP = 128;
export const ONE_WAY = 256;
export const ONE_WAY_DROP = 512;
export const WALL_SLIDE = 1024;
export const WALL_CONTACT = 2048;
export const LEDGE = 4096;
export const PHYSICS_CONTACT = 8192;
export const PHYSICS_PUSH = 16384;
export const PHYSICS_RIDE = 32768;

export function namesOf(events: number): DeterministicKccEvent3D[] {
  const names: DeterministicKccEvent3D[] = [];
  for (let rest = events; rest !== 0; rest &= rest - 1) {
    names.push(NAMES[31 - Math.clz32(rest & -rest)] as DeterministicKccEvent3D);
  }
  return names;
}
