// The page: it reads the controls, gives them to the session, and draws what the session has.

import type { Entity, Session } from "sametick";
import { Controls } from "../../kit/controls.ts";
import { Panels } from "../../kit/duel/panels.ts";
import { Scene } from "../../kit/duel/scene.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { drawBolt } from "../../kit/shapes.ts";
import { Stage } from "../../kit/stage.ts";
import { Trigger } from "../../kit/trigger.ts";
import * as rules from "../rules.ts";

/** Square world units on screen: 40 by 22.5 in a wide window. */
const VIEW_AREA = 900;

const stage = new Stage(VIEW_AREA);
const controls = new Controls(stage);
const hud = new Hud("Bolts", { "WASD / arrows": "Move", "Left click": "Bolt", "Right click / Space": "Rifle" });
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
  if (controls.held("MouseLeft") && bolt.pull()) session.predictProjectile(rules.boltFrom(me, input.yaw));
  if (controls.held("MouseRight", "Space")) rifle.pull();
}

/** The scene draws the floor and the players. Draw your own kinds of entity here, in world units. */
function draw(entity: Entity, colour: string): void {
  if (entity.kind === "bolt") drawBolt(stage.pen, entity, colour);
}

function play(session: Session): void {
  const scene = new Scene(stage, session, rules);
  const panels = new Panels(hud, session, rules);

  requestAnimationFrame(function frame(now: number): void {
    steer(session);
    controls.endFrame();
    session.input.buttons = (bolt.armed ? rules.FIRE : 0) | (rifle.armed ? rules.RIFLE : 0);

    // This sends the inputs that are due, and moves the entities on to now.
    const sent = session.frame(now);
    bolt.advance(sent);
    if (rifle.advance(sent)) scene.fireRifle();

    scene.draw(now, draw);
    panels.show(bolt.charge, rifle.charge);
    requestAnimationFrame(frame);
  });
}

join(hud).then((session) => session && play(session));
