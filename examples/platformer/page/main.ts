// The page: it reads the controls, gives them to the session, and draws what the session has.
// With `?offline` it needs no server, and each gamepad gets a racer.

import type { Session } from "sametick";
import { playOffline } from "sametick/rollback";
import { Controls } from "../../kit/controls.ts";
import { follower } from "../../kit/follow.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { Stage } from "../../kit/stage.ts";
import game from "../room.ts";
import { JUMP, type Platformer } from "../rules.ts";
import { Panels } from "./panels.ts";
import { Scene } from "./scene.ts";

/** Square world units on screen: 26 tiles by 15 in a wide window. */
const VIEW_AREA = 2600 * 1500;

const stage = new Stage(VIEW_AREA);
const controls = new Controls(stage);
const hud = new Hud("Platformer", {
  "A D / ← →": "Run",
  "Space / W / ↑": "Jump; hold to go higher",
  "S / ↓": "Drop through a plank",
});

function play(session: Session<Platformer>): void {
  const scene = new Scene(stage, session);
  const panels = new Panels(hud, session);
  const followed = follower(session, stage.canvas, hud);

  requestAnimationFrame(function frame(now: number): void {
    const stick = controls.stick();
    session.input.moveX = stick.x;
    session.input.moveY = stick.y;
    session.input.buttons = controls.held("Space", "KeyW", "ArrowUp") ? JUMP : 0;
    controls.endFrame();
    session.frame(now);
    scene.draw(now, followed());
    panels.show();
    requestAnimationFrame(frame);
  });
}

if (new URLSearchParams(location.search).has("offline")) play(playOffline(game));
else join<Platformer>(hud).then((session) => session && play(session));
