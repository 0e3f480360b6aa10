// A page that draws nothing. It plays on a seeded path, and keeps the hash of each confirmed tick.

import { type ConnectOptions, connect } from "../../sdk/index.ts";
import { overhear, restless, spyOnRooms } from "../../sdk/testing/witness.ts";

const { steps } = spyOnRooms();

export async function play(options: ConnectOptions, seed: number) {
  const session = await connect(options);
  const first = { shared: session.shared, room: session.room.code };
  const heard = overhear(session, ["scene:audio", "scene:particles", "$restart"]);
  const steer = restless(session, seed);
  requestAnimationFrame(function frame(now) {
    steer();
    session.frame(now);
    requestAnimationFrame(frame);
  });
  Object.assign(globalThis, { report: () => ({ steps, heard, telemetry: session.telemetry }) });
  return first;
}
