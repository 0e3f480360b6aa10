import type { Session } from "sametick";
import { Controls } from "../../kit/controls.ts";
import { Panels } from "../../kit/duel/panels.ts";
import { Scene } from "../../kit/duel/scene.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { drawBolt } from "../../kit/shapes.ts";
import { Stage } from "../../kit/stage.ts";
import { Trigger } from "../../kit/trigger.ts";
import * as rules from "./rules.ts";

/** Square world units on screen: 40 by 22.5 in a wide window. */
const VIEW_AREA = 900;

const stage = new Stage(VIEW_AREA);
const controls = new Controls(stage);
const hud = new Hud("Arena", { "WASD / arrows": "Move", "Left click": "Bolt", "Right click / Space": "Rifle" });
const bolt = new Trigger(rules.BOLT_COOLDOWN);
const rifle = new Trigger(rules.RIFLE_COOLDOWN);

function steer(session: Session): void {
  const me = session.me();
  if (!me) return;
  const { input } = session;
  const stick = controls.stick();
  input.moveX = stick.x;
  input.moveY = stick.y;
  // A predicted bolt is already flying, so the input that fires it keeps its aim.
  if (!bolt.armed) input.yaw = controls.aimFrom(me);

  if (session.status !== "connected") return;
  if (controls.held("MouseLeft") && bolt.pull()) {
    const vx = Math.cos(input.yaw) * rules.BOLT_SPEED;
    const vy = Math.sin(input.yaw) * rules.BOLT_SPEED;
    session.predictProjectile({ kind: "bolt", x: me.x, y: me.y, z: 0, vx, vy, vz: 0, g: 0 });
  }
  if (controls.held("MouseRight", "Space")) rifle.pull();
}

function play(session: Session): void {
  const scene = new Scene(stage, session, rules);
  const panels = new Panels(hud, session, rules);

  requestAnimationFrame(function frame(now: number): void {
    steer(session);
    controls.endFrame();
    session.input.buttons = (bolt.armed ? rules.FIRE : 0) | (rifle.armed ? rules.RIFLE : 0);

    const sent = session.frame(now);
    bolt.advance(sent);
    if (rifle.advance(sent)) scene.fireRifle();

    scene.draw(now, (entity, colour) => drawBolt(stage.pen, entity, colour));
    panels.show(bolt.charge, rifle.charge);
    requestAnimationFrame(frame);
  });
}

join(hud).then((session) => session && play(session));
