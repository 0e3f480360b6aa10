import { Controls } from "../../kit/controls.ts";
import { element } from "../../kit/dom.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { Stage } from "../../kit/stage.ts";
import { VIEW_AREA } from "./camera.ts";
import { Panels } from "./panels.ts";
import { Round } from "./round.ts";
import type { Moba, Seat, Unit } from "./rules.ts";
import { Scene } from "./scene.ts";
import { Shop } from "./shop.ts";
import { DASH, PREDICT } from "./step.ts";
import { STYLE } from "./style.ts";
import { pickTarget, Weapons } from "./weapons.ts";

const stage = new Stage(VIEW_AREA);
const controls = new Controls(stage);
const hud = new Hud("MOBA", {
  "WASD / arrows": "Move",
  "Left click": "Shoot",
  "Right click / E": "Stun bolt",
  Space: "Dash",
  "1 2 3": "Buy",
});
document.head.append(element("style", "", STYLE));

function play(session: Seat): void {
  const weapons = new Weapons(session);
  const scene = new Scene(stage, session);
  const panels = new Panels(hud, session);
  const shop = session.spectator ? undefined : new Shop(hud, session);
  const round = new Round(hud, session);

  function act(me: Unit, target: Unit | undefined): void {
    const { input } = session;
    const stick = controls.stick();
    input.moveX = stick.x;
    input.moveY = stick.y;
    input.yaw = controls.aimFrom(me);
    input.buttons = controls.held("Space") ? DASH : 0;

    const shot = controls.held("MouseLeft") && weapons.shoot(me, target);
    if (shot) scene.showShot(shot);
    if (controls.held("MouseRight", "KeyE")) weapons.cast(me);
    if (controls.pressed("KeyR")) round.vote();
    shop?.read(controls);
  }

  requestAnimationFrame(function frame(now: number): void {
    const me = session.me();
    const target = me && pickTarget(me, session.entities(), controls.pointer());
    if (me) act(me, target);
    controls.endFrame();
    session.frame(now);

    scene.draw(now, target);
    panels.show(weapons);
    shop?.show();
    round.show();
    requestAnimationFrame(frame);
  });
}

join<Moba>(hud, { predict: PREDICT }).then((session) => session && play(session));
