// Handles and the members of ctx hold no room. They act on the one whose hook is running, so rooms can share them.

import type { Actor, Stage } from "./stage.ts";

export const running: { stage: Stage | undefined } = { stage: undefined };

function outside(): never {
  throw new TypeError("ctx and its handles can be used only in a behaviour's hooks");
}

export function reading(): Stage {
  return running.stage ?? outside();
}

/** The stage, or nothing while a call must change nothing. */
export function writing(): Stage | undefined {
  const stage = running.stage ?? outside();
  return stage.muted ? undefined : stage;
}

export function caller(): Actor {
  return running.stage?.actor ?? outside();
}
