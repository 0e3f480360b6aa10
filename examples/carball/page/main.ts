import type { Session } from "sametick";
import { Controls } from "../../kit/controls.ts";
import { follower } from "../../kit/follow.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { View } from "../../kit/view.ts";
import { BOOST, type Carball, DRIFT, JUMP } from "../rules.ts";
import { ChaseCamera } from "./camera.ts";
import { createPanels } from "./panels.ts";
import { createScene } from "./scene.ts";

const view = new View("#0b1230", 20, 12000);
const controls = new Controls(view);
const hud = new Hud("Carball", {
  WASD: "Drive",
  Space: "Jump",
  "Shift / click": "Boost",
  X: "Drift",
  C: "Ball camera",
});

function play(session: Session<Carball>): void {
  const drawScene = createScene(view.scene, session);
  const showPanels = createPanels(hud, session);
  const camera = new ChaseCamera(view.camera);
  const followed = follower(session, view.canvas, hud);

  view.run((now, dt) => {
    const stick = controls.stick();
    session.input.moveX = stick.x;
    session.input.moveY = stick.y;
    session.input.buttons =
      (controls.held("Space") ? JUMP : 0) |
      (controls.held("ShiftLeft", "MouseLeft") ? BOOST : 0) |
      (controls.held("KeyX", "MouseRight") ? DRIFT : 0);
    if (controls.pressed("KeyC")) camera.onBall = !camera.onBall;
    controls.endFrame();

    session.frame(now);
    camera.follow(session, followed(), dt);
    drawScene(dt);
    showPanels();
  });
}

join<Carball>(hud).then((session) => session && play(session));
