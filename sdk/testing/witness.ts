// Watches a session under rollback, in Node or in a browser.

import type { Session } from "../index.ts";
import type { Frame } from "../room/frame.ts";
import { Room } from "../room/room.ts";

export interface Spy {
  /** Each confirmed step, in the order of their running. */
  steps: [tick: number, hash: string][];
  /** Stands between the host's frames and the confirmed room. */
  tamper: (frame: Frame) => Frame;
}

/** Has every room of this load of the SDK report its confirmed steps. */
export function spyOnRooms(): Spy {
  const spy: Spy = { steps: [], tamper: (frame) => frame };
  const { step } = Room.prototype;
  Room.prototype.step = function (frame) {
    if (frame.predicted) return step.call(this, frame);
    const outcome = step.call(this, spy.tamper(frame));
    spy.steps.push([outcome.tick, this.hash()]);
    return outcome;
  };
  return spy;
}

/** What a session's listeners have heard. */
export interface Heard {
  /** The ids of those that were played, undone and confirmed. */
  played: string[];
  undone: string[];
  confirmed: { id: string; tick: number; type: string; data: unknown }[];
}

export function overhear(session: Session, types: readonly string[]): Heard {
  const heard: Heard = { played: [], undone: [], confirmed: [] };
  for (const type of types) {
    session.on(type, (_, { id }) => heard.played.push(id), { undo: (_, { id }) => heard.undone.push(id) });
    session.on(type, (data, { id, tick }) => heard.confirmed.push({ id, tick, type, data }), { at: "confirmed" });
  }
  return heard;
}

/** Returns what steers a session along a seeded path, a step for each input that it has made. */
export function restless(session: Session, seed: number): () => void {
  let state = seed;
  let turnAt = 0;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return () => {
    for (; turnAt <= session.telemetry.inputsSent; turnAt += 5 + Math.floor(20 * random())) {
      const [moveX, moveY, yaw] = [2 * random() - 1, 2 * random() - 1, 6 * random() - 3];
      Object.assign(session.input, { moveX, moveY, yaw, lean: moveX / 3, buttons: random() < 0.5 ? 1 : 0 });
    }
  };
}
