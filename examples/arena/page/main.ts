import type { Session } from "sametick";
import { Controls } from "../../kit/controls.ts";
import { Gunner, HELP } from "../../kit/duel/gunner.ts";
import { Panels } from "../../kit/duel/panels.ts";
import { Scene } from "../../kit/duel/scene.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { drawBolt } from "../../kit/shapes.ts";
import { Stage } from "../../kit/stage.ts";
import * as rules from "./rules.ts";

/** Square world units on screen: 40 by 22.5 in a wide window. */
const VIEW_AREA = 900;

const stage = new Stage(VIEW_AREA);
const controls = new Controls(stage);
const hud = new Hud("Arena", HELP);

function play(session: Session): void {
  const gunner = new Gunner(controls, session, rules);
  const scene = new Scene(stage, session, rules);
  const panels = new Panels(hud, session, rules);

  requestAnimationFrame(function frame(now: number): void {
    gunner.steer();
    controls.endFrame();
    const sent = session.frame(now);
    gunner.bolt.advance(sent);
    if (gunner.rifle.advance(sent)) scene.fireRifle();

    scene.draw(now, (entity, colour) => drawBolt(stage.pen, entity, colour));
    panels.show(gunner.bolt.charge, gunner.rifle.charge);
    requestAnimationFrame(frame);
  });
}

join(hud).then((session) => session && play(session));
