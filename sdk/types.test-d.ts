// Checked by tsc, and never run: what a page may and may not write, once it has told the compiler of its game.

import { connect, type Step } from "./index.ts";

interface Race {
  fields: "stamina" | "dashAt";
  inputs: "lean";
  shared: { laps: number };
  private: { gold: number };
  events: { lap: { ms: number } };
}

const step: Step<Race> = (body, input, dt): void => {
  body.stamina += input.lean * dt;
  body.dashAt = input.count;
  // @ts-expect-error: the game has no such field
  body.mana = 0;
  // @ts-expect-error: nor such an axis
  body.x += input.tilt;
};

const session = await connect<Race>({ predict: { step, fields: ["x", "stamina"] } });
session.input.lean = session.shared.laps + session.private.gold + (session.me()?.stamina ?? 0);
session.on("$shared", ({ laps }): number => laps);
session.on("lap", ({ ms }): number => ms, { undo: ({ ms }): number => ms });
session.on<{ by: string }>("horn", ({ by }): string => by);
// @ts-expect-error: an event has its declared data
session.on("lap", ({ by }): string => by);
// @ts-expect-error: an axis is a number
session.input.lean = "left";
// @ts-expect-error: private data has a type of its own
session.private.laps;
// @ts-expect-error: hit points are only ever the server's
await connect<Race>({ predict: { step, fields: ["hp"] } });
// @ts-expect-error: a game that names no axes has none
(await connect()).input.lean = 1;
