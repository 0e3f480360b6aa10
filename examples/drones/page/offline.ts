// A file of its own, so that only a page that plays offline loads the rules with it.

import type { Session } from "sametick";
import { playOffline } from "sametick/rollback";
import { element } from "../../kit/dom.ts";
import type { Hud } from "../../kit/hud.ts";
import game from "../room.ts";
import type { Drones } from "../rules.ts";

/** After a refusal, which it shows, it returns undefined. */
export function playAlone(hud: Hud, name: string | undefined, options: unknown): Session<Drones> | undefined {
  try {
    const session = playOffline(game, { name, options });
    hud.report("Press a gamepad's button to join in");
    return session as Session<Drones>;
  } catch (error) {
    hud.root.append(element("div", "banner panel closed", element("p", "", (error as Error).message)));
    return undefined;
  }
}
