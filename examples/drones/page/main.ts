// The page. It is the same under rollback, under authority, and with `?offline`, where it runs the rules itself.

import type { Session } from "sametick";
import { ScenePlayer } from "sametick/player";
import { Controls } from "../../kit/controls.ts";
import { Gauge } from "../../kit/gauge.ts";
import { Hud } from "../../kit/hud.ts";
import { join } from "../../kit/join.ts";
import { Stage } from "../../kit/stage.ts";
import { DANGER, OWN_COLOUR } from "../../kit/theme.ts";
import { type Drones, HEARTS, type Phase, PULSE } from "../rules.ts";
import { LOOKS, SOUNDS } from "./effects.ts";
import { muzzleOf, Scene } from "./scene.ts";

/** Square metres on screen: 48 by 27 in a wide window. */
const VIEW_AREA = 1296;

const query = new URLSearchParams(location.search);
const stage = new Stage(VIEW_AREA);
const controls = new Controls(stage);
const hud = new Hud("Drones", { "WASD / arrows": "Move", Space: "Pulse", M: "Sound on or off" });
const hearts = new Gauge(hud.gauges);
const pulse = new Gauge(hud.gauges);

function steer({ input }: Session<Drones>): void {
  const { x, y } = controls.stick();
  input.moveX = x;
  input.moveY = y;
  if (x || y) input.yaw = Math.atan2(y, x);
  input.buttons = controls.held("Space") ? PULSE : 0;
}

function showGauges({ hp, charge }: { hp: number; charge: number }): void {
  hearts.show(hp > 0 ? "Health" : "Knocked out", hp / HEARTS, hp > 2 ? OWN_COLOUR : DANGER);
  pulse.showCharge("Pulse", charge);
}

function play(session: Session<Drones>): void {
  const scene = new Scene(stage, session);
  const player = new ScenePlayer(session, {
    sounds: SOUNDS,
    particles: LOOKS,
    pen: stage.pen,
    project: ([x, y]) => ({ ...stage.toPixels({ x, y }), scale: stage.scale }),
    bone: muzzleOf,
    save: "drones",
  });
  document.body.append(hud.root); // over the results

  let announced: Phase | undefined;
  function announce(phase: Phase): void {
    if (phase === announced || session.spectator) return;
    const last = player.saved("last-score");
    if (phase === "play" && announced) hud.announce("Go!");
    else if (phase !== "results")
      hud.announce(last ? `Beat your last score of ${last}` : "Your blaster fires by itself");
    announced = phase;
  }

  requestAnimationFrame(function frame(now: number): void {
    steer(session);
    if (controls.pressed("KeyM")) {
      player.volume = 1 - player.volume;
      hud.report(player.volume > 0 ? "Sound on" : "Sound off");
    }
    controls.endFrame();
    session.frame(now);

    scene.draw(now);
    player.frame();
    announce(session.shared.data.phase);
    const me = session.me();
    if (me) showGauges(me);
    requestAnimationFrame(frame);
  });
}

/** The address's `?drones=` and `?seconds=`, for a room that this page opens. The rules check them. */
function roomOptions(): object | undefined {
  const given = [...query].filter(([name]) => name === "drones" || name === "seconds");
  return given.length > 0
    ? Object.fromEntries(given.map(([name, text]) => [name, parseInt(text, 10) || text]))
    : undefined;
}

const offline = query.has("offline");
hud.offer(offline ? "Play online" : "Play offline", offline ? "?" : "?offline");
const options = roomOptions();
const session = offline
  ? (await import("./offline.ts")).playAlone(hud, query.get("name") || undefined, options)
  : await join<Drones>(hud, { options });
if (session) play(session);
