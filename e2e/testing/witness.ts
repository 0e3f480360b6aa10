import { start } from "./program.ts";
import type { View, Viewer } from "./view.ts";

export const WITNESS = "./e2e/testing/witness";

interface Frame extends View {
  events: { type: string; data: unknown }[];
}

export interface Witness extends Viewer {
  /** Every frame that it has drawn. */
  frames: Frame[];
  /** The data of each event of a type so far. */
  heard<Data>(type: string): Data[];
}

/** Seats a Go client over UDP until the end of the test. It stands still, and listens for these events. */
export async function startWitness(url: string, room: string, name: string, events: string[] = []): Promise<Witness> {
  const { lines } = await start<Frame>(WITNESS, [url, room, name, ...events]);
  return {
    id: lines[0].id,
    frames: lines,
    view: async () => lines.at(-1) ?? lines[0],
    heard: <Data>(type: string) =>
      lines.flatMap((frame) => frame.events).flatMap((event) => (event.type === type ? [event.data as Data] : [])),
  };
}
