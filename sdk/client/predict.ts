import type { Added, GameTypes } from "../field/game.ts";
import type { Step } from "../netcode/authority/movement.ts";
import type { Play } from "../netcode/authority/play.ts";
import type { Body } from "../sim/body.ts";

/** A game's own movement. */
export interface Predict<Game extends GameTypes = GameTypes> {
  /** The function that the game's `onInput` calls, or its twin. It runs only during `frame`. */
  step: Step<Game>;
  /** Those that the step writes. The default is all but `hp`, `flags` and `epoch`. */
  fields?: readonly (keyof Body | keyof Added<Game["fields"]>)[];
}

/** Whether the own body is predicted, and if not, why. */
export interface PredictionStatus {
  active: boolean;
  /** "disabled" is `predict: false`, and "no_preset" a room without a preset in a session without a step. */
  reason: "spectator" | "disabled" | "no_preset" | "no_body" | undefined;
}

/** Throws a `TypeError` that names a field that the room lacks. */
export function setPrediction({ own }: Play, predict: Predict | false | undefined): void {
  own.off = predict === false;
  if (predict) own.movement.choose(guarded(predict.step), predict.fields ?? []);
}

/** As in a room, a step that throws keeps what it wrote until then, and runs again for the next input. */
function guarded(step: Step): Step {
  let reported = false;
  return (body, input, dt) => {
    try {
      step(body, input, dt);
    } catch (error) {
      if (!reported) console.error("sametick: predict.step threw; this is reported once", error);
      reported = true;
    }
  };
}

export function statusOf({ own, welcome }: Play): PredictionStatus {
  if (own.active()) return { active: true, reason: undefined };
  if (welcome.spectator) return { active: false, reason: "spectator" };
  if (own.off) return { active: false, reason: "disabled" };
  return { active: false, reason: own.movement.exists() ? "no_body" : "no_preset" };
}
