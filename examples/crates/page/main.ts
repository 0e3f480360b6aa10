// The page. With `?offline` it needs no server, and each gamepad gets a porter.

import type { Session } from "sametick";
import { playOffline } from "sametick/rollback";
import { Controls } from "../../kit/controls.ts";
import { follower } from "../../kit/follow.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { View } from "../../kit/view.ts";
import game from "../room.ts";
import { type Crates, JUMP } from "../rules.ts";
import { createPanels } from "./panels.ts";
import { createScene } from "./scene.ts";

const view = new View("#8fc7ee", 0.5, 200);
const controls = new Controls(view);
const hud = new Hud("Crates", { WASD: "Run, push, drive", Space: "Jump on or off" });

function play(session: Session<Crates>): void {
  const drawScene = createScene(view, session);
  const showPanels = createPanels(hud, session);
  const followed = follower(session, view.canvas, hud);

  view.run((now, dt) => {
    const stick = controls.stick();
    session.input.moveX = stick.x;
    session.input.moveY = stick.y;
    session.input.buttons = controls.held("Space") ? JUMP : 0;
    controls.endFrame();

    session.frame(now);
    drawScene(followed(), dt);
    showPanels();
  });
}

if (new URLSearchParams(location.search).has("offline")) play(playOffline(game));
else join<Crates>(hud).then((session) => session && play(session));
