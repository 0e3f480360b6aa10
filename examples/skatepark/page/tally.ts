import { type Landing, TRICKS } from "./rider.ts";

/** Seconds in which the next feat must come, for a combo to go on. */
const COMBO_WINDOW = 4;
const LONGEST_COMBO = 8;
const BIG_AIR = 1.3;

export interface Feat {
  name: string;
  points: number;
}

export const STAR: Feat = { name: "Star", points: 150 };
export const KNOCKDOWN: Feat = { name: "Knockdown", points: 300 };

/** A plain ollie is no feat. */
export function featOf({ tricks, halfTurns, seconds }: Landing): Feat | undefined {
  const feats: Feat[] = tricks.map((name) => ({ name, points: TRICKS[name].points }));
  if (halfTurns > 0) feats.unshift({ name: `${180 * halfTurns}°`, points: 60 * halfTurns });
  if (seconds > BIG_AIR) feats.push({ name: "Big air", points: 80 });
  const points = feats.reduce((sum, feat) => sum + feat.points, 0);
  return points > 0 ? { name: feats.map((feat) => feat.name).join(" + "), points } : undefined;
}

/** Each feat in a row counts once more than the last. Doing the same again keeps the combo, but does not raise it. */
export class Combo {
  #length = 0;
  #last = "";
  #until = 0;

  /** Returns what a feat's points are multiplied by. */
  add(seconds: number, { name }: Feat): number {
    if (seconds > this.#until) this.#length = 1;
    else if (name !== this.#last) this.#length = Math.min(this.#length + 1, LONGEST_COMBO);
    this.#last = name;
    this.#until = seconds + COMBO_WINDOW;
    return this.#length;
  }

  end(): void {
    this.#until = 0;
  }
}
