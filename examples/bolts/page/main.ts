// The page: it reads the controls, gives them to the session, and draws what the session has.

import type { Entity, Session } from "sametick";
import { Controls } from "../../kit/controls.ts";
import { Gunner, HELP } from "../../kit/duel/gunner.ts";
import { Panels } from "../../kit/duel/panels.ts";
import { Scene } from "../../kit/duel/scene.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { drawBolt } from "../../kit/shapes.ts";
import { Stage } from "../../kit/stage.ts";
import * as rules from "../rules.ts";

/** Square world units on screen: 40 by 22.5 in a wide window. */
const VIEW_AREA = 900;

const stage = new Stage(VIEW_AREA);
const controls = new Controls(stage);
const hud = new Hud("Bolts", HELP);

/** The scene draws the floor and the players. Draw your own kinds of entity here, in world units. */
function draw(entity: Entity, colour: string): void {
  if (entity.kind === "bolt") drawBolt(stage.pen, entity, colour);
}

function play(session: Session): void {
  const gunner = new Gunner(controls, session, rules);
  const scene = new Scene(stage, session, rules);
  const panels = new Panels(hud, session, rules);

  requestAnimationFrame(function frame(now: number): void {
    // This sets session.input. Read controls of your own after it, and add their buttons.
    gunner.steer();
    controls.endFrame();

    // This sends the inputs that are due, and moves the entities on to now.
    const sent = session.frame(now);
    gunner.bolt.advance(sent);
    if (gunner.rifle.advance(sent)) scene.fireRifle();

    scene.draw(now, draw);
    panels.show(gunner.bolt.charge, gunner.rifle.charge);
    requestAnimationFrame(frame);
  });
}

join(hud).then((session) => session && play(session));
