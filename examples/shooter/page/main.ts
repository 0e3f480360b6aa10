import type { Session } from "sametick";
import { Controls } from "../../kit/controls.ts";
import { follower } from "../../kit/follow.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { Trigger } from "../../kit/trigger.ts";
import { View } from "../../kit/view.ts";
import { aimOf, DUCK, eyeOf, FIRE, GRENADE, JUMP, lob, RIFLE, type Shooter, THROW } from "../rules.ts";
import { createPanels } from "./panels.ts";
import { Scene } from "./scene.ts";

/** Radians for each pixel that the mouse moves. */
const SENSITIVITY = 0.0022;
const PITCH_LIMIT = 1.55;

const view = new View("#8fc4f0", 2, 6000);
const controls = new Controls(view);
const hud = new Hud("Shooter", {
  WASD: "Move",
  Space: "Jump",
  C: "Duck",
  Click: "Rifle",
  "Right click / G": "Grenade",
});
const rifle = new Trigger(RIFLE.cooldown);
const grenade = new Trigger(GRENADE.cooldown);
let epoch = 0;

const aiming = (): boolean => document.pointerLockElement === view.canvas;

function steer(session: Session<Shooter>): void {
  const { input } = session;
  const me = session.me();
  // Each life starts facing the middle of the yard.
  if (me && me.epoch !== epoch) Object.assign(input, { yaw: Math.atan2(-me.y, -me.x), pitch: 0 });
  epoch = me?.epoch ?? 0;

  const { x: right, y: ahead } = controls.stick();
  input.moveX = ahead * Math.cos(input.yaw) + right * Math.sin(input.yaw);
  input.moveY = ahead * Math.sin(input.yaw) - right * Math.cos(input.yaw);
  if (me?.kind === "player" && aiming() && session.status === "connected") {
    if (controls.held("MouseLeft")) rifle.pull();
    if (controls.held("MouseRight", "KeyG") && grenade.pull()) {
      session.predictProjectile(lob(eyeOf(me, me.duck), aimOf(input)));
    }
  }
  input.buttons =
    (controls.held("Space") ? JUMP : 0) |
    (controls.held("KeyC") ? DUCK : 0) |
    (rifle.armed ? FIRE : 0) |
    (grenade.armed ? THROW : 0);
  controls.endFrame();
}

function play(session: Session<Shooter>): void {
  const scene = new Scene(view, session);
  const showPanels = createPanels(hud, session);
  const followed = follower(session, view.canvas, hud);

  view.canvas.addEventListener("click", () => {
    // A browser refuses the lock for a moment after Escape. The HUD goes on asking for a click.
    if (!aiming() && !session.spectator) view.canvas.requestPointerLock()?.catch(() => {});
  });
  addEventListener("mousemove", ({ movementX, movementY }) => {
    if (!aiming()) return;
    const { input } = session;
    input.yaw -= movementX * SENSITIVITY;
    input.pitch = Math.max(-PITCH_LIMIT, Math.min(PITCH_LIMIT, input.pitch - movementY * SENSITIVITY));
  });

  view.run((now, dt) => {
    steer(session);
    const sent = session.frame(now);
    grenade.advance(sent);
    scene.draw(followed(), dt, rifle.advance(sent));
    showPanels(grenade.charge, aiming() || session.spectator);
  });
}

join<Shooter>(hud).then((session) => session && play(session));
