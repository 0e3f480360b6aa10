import type { Added, GameTypes } from "../field/game.ts";
import type { Step } from "../netcode/authority/movement.ts";
import type { Play } from "../netcode/authority/play.ts";
import type { Body } from "../sim/body.ts";

/** A game's own movement. */
export interface Prediction<Game extends GameTypes = GameTypes> {
  /** The function that the game's `onInput` calls, or its twin. It runs only during `frame`. */
  step: Step<Game>;
  /** Those that the step writes. The default is all but `hp`, `flags` and `epoch`. */
  fields?: readonly (keyof Body | keyof Added<Game["fields"]>)[];
}

/** Whether the own body is predicted, and if not, why. */
export interface PredictionStatus {
  active: boolean;
  /** "disabled" is `predict: false`, and "no_preset" a room without a preset in a session without a step. */
  reason: "spectator" | "disabled" | "no_preset" | "world_loading" | "world_mismatch" | "no_body" | undefined;
  /** The hash of the session's world. */
  world: number;
  /** And of the room's. */
  roomWorld: number;
}

/** Throws a `TypeError` that names a field that the room lacks. */
export function setPrediction(play: Play, predict: Prediction | false | undefined): void {
  play.own.off = predict === false;
  if (predict) play.own.movement.choose(guarded(predict.step), predict.fields ?? []);
  play.enterWorld();
}

/** As in a room, a step that throws keeps what it wrote until then, and runs again for the next input. */
function guarded(step: Step): Step {
  let reported = false;
  return (...args) => {
    try {
      step(...args);
    } catch (error) {
      if (!reported) console.error("sametick: predict.step threw; this is reported once", error);
      reported = true;
    }
  };
}

export function statusOf(play: Play): PredictionStatus {
  const { world, roomHash } = play.copy;
  return { active: play.own.active(), reason: reasonOf(play), world: world.hash, roomWorld: roomHash };
}

function reasonOf(play: Play): PredictionStatus["reason"] {
  const { own, welcome } = play;
  if (own.active()) return undefined;
  if (welcome.spectator) return "spectator";
  if (own.off) return "disabled";
  if (own.otherWorld) return play.loading() ? "world_loading" : "world_mismatch";
  return own.movement.exists() ? "no_body" : "no_preset";
}

/** Returns what to call in each frame, so that the console says once why the wrong world is not predicted in. */
export function mismatchWatcher(play: Play): () => void {
  let told = false;
  return () => {
    const mismatch = reasonOf(play) === "world_mismatch";
    if (mismatch && !told) {
      const { world, roomHash } = play.copy;
      console.warn(
        `sametick: prediction is off, since the page's world (${world.hash}) is not the room's (${roomHash}). Give both the same, or the page none.`,
      );
    }
    told = mismatch;
  };
}
