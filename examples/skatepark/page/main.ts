import type { Relay } from "sametick/relay";
import * as THREE from "three";
import { Controls } from "../../kit/controls.ts";
import { Hud, type Phrase } from "../../kit/hud.ts";
import { Scoreboard } from "../../kit/scoreboard.ts";
import { Sparks } from "../../kit/sparks.ts";
import { WHITE } from "../../kit/theme.ts";
import { View } from "../../kit/view.ts";
import figure from "../figure.json";
import { FALLEN, WALKING } from "./game.ts";
import { LobbyBrowser } from "./lobbies.ts";
import { Others, phraseOf } from "./others.ts";
import { LobbyPanel } from "./panels.ts";
import { heightAt, TICK } from "./park.ts";
import type { Input } from "./rider.ts";
import { buildPark, colourOf, SKY, SkaterModel } from "./scene.ts";
import { Skater } from "./skater.ts";
import { GOLD, Stars } from "./stars.ts";
import { Combo, type Feat, featOf, KNOCKDOWN, STAR } from "./tally.ts";

const view = new View(SKY, 0.1, 200);
const controls = new Controls(view);
const hud = new Hud("Skatepark", {
  WASD: "Push, brake, steer; spin in the air",
  Space: "Ollie",
  "J K L": "Kickflip, shove-it, backflip",
  R: "Call a loose board back",
});
hud.gauges.remove();
const scoreboard = new Scoreboard(hud, ["Score"]);
const panel = new LobbyPanel(hud);
const sparks = new Sparks(view.scene);

// The view's z is up, and the physics' y is.
const root = new THREE.Group().rotateX(Math.PI / 2);
const inView = (point: THREE.Vector3): THREE.Vector3 => root.localToWorld(point.clone());
const outfit = figure.outfits[Math.floor(Math.random() * figure.outfits.length)] as string;
const you = { name: "You", colour: colourOf(outfit) };
const [skater, model, stars, combo] = [new Skater(), new SkaterModel("", you.colour), new Stars(), new Combo()];
const others = new Others(root);
view.scene.add(root.add(buildPark(), stars, model));
view.scene.fog = new THREE.Fog(SKY, 35, 130);
skater.spawn(0);

let relay: Relay | undefined;
/** Seconds of play. */
let clock = 0;

function reward(feat: Feat): void {
  const times = combo.add(clock, feat);
  skater.score += times * feat.points;
  hud.announce(`${feat.name} ${feat.points}${times > 1 ? ` × ${times}` : ""}`);
}

/** The one message is from a skater who fell: the id of whoever did it, in digits. */
function reportFall(fallen: Phrase, by: number): void {
  const culprit = relay?.players.find(({ id }) => id === by);
  if (culprit) hud.report(phraseOf(culprit), "floored", fallen);
  if (by !== relay?.id) return;
  hud.report(you, "floored", fallen);
  reward(KNOCKDOWN);
}

const browser: LobbyBrowser = new LobbyBrowser(hud, outfit, (joined, name) => {
  relay = joined;
  you.name = name;
  skater.score = 0;
  skater.spawn(joined.seat);
  panel.show(joined);
  joined.on("$joined", ({ player }) => hud.report(phraseOf(player), "is here"));
  joined.on("$left", ({ player }) => joined.status !== "closed" && hud.report(phraseOf(player), "left"));
  joined.on("$message", ({ player, data }) => reportFall(phraseOf(player), Number(new TextDecoder().decode(data))));
  joined.on("$status", ({ status, code, message }) => {
    if (status !== "closed") return;
    relay = undefined;
    panel.show(undefined);
    browser.open(code === "left" ? "" : message);
  });
});

function readInput(): Input {
  const { x, y } = controls.stick();
  const keys = [
    ["KeyJ", "Kickflip"],
    ["KeyK", "Shove-it"],
    ["KeyL", "Backflip"],
  ] as const;
  const trick = keys.find(([key]) => controls.pressed(key))?.[1];
  const input = { steer: x, push: y, ollie: controls.pressed("Space"), trick, recall: controls.pressed("KeyR") };
  controls.endFrame();
  return input;
}

function tick(): void {
  clock += TICK;
  const before = skater.mode;
  const outcome = skater.step(readInput(), (bodies) => relay?.proxies(bodies) ?? []);
  const feat = outcome && "landed" in outcome && featOf(outcome.landed);
  if (feat) reward(feat);
  if (outcome) sparks.burst(inView(skater.rider.position), WHITE, "fell" in outcome ? 24 : 6, 1.2, 0.4, 0.07);
  if (outcome && "fell" in outcome) {
    combo.end();
    hud.announce("Bailed!");
    if (outcome.by && relay?.send(new TextEncoder().encode(`${outcome.by}`))) reportFall(you, outcome.by);
  }
  if (before === FALLEN && skater.mode === WALKING) hud.announce("Fetch your board");
  const star = stars.collect(clock, skater.rider.position.clone().setY(skater.rider.position.y + 0.9));
  if (!star) return;
  sparks.burst(inView(star), GOLD, 16, 1.5, 0.5, 0.12);
  reward(STAR);
}

/** The camera's, which follows the rider's on the ground, and holds still while they spin. */
let yaw = 0;
const gaze = skater.rider.position.clone();

function follow(dt: number): void {
  const turn = skater.rider.yaw - yaw;
  if (skater.rider.airTime === 0) yaw += Math.atan2(Math.sin(turn), Math.cos(turn)) * (1 - Math.exp(-4 * dt));
  gaze.lerp(model.hips, 1 - Math.exp(-14 * dt));
  const eye = new THREE.Vector3(-3.8 * Math.sin(yaw), 1.9, -3.8 * Math.cos(yaw)).add(gaze);
  view.camera.position.copy(inView(eye.setY(Math.max(eye.y, heightAt(eye.x, eye.z) + 1))));
  view.camera.lookAt(inView(gaze.clone().setY(gaze.y + 0.6)));
}

/** Seconds that no tick has covered yet. */
let spare = 0;

view.run((now, dt) => {
  for (spare += dt; spare >= TICK; spare -= TICK) tick();
  if (clock > 0) relay?.publish(skater.state);
  model.show(skater.state, spare);
  follow(dt);
  sparks.advance(dt);
  const scores = [{ ...you, own: true, away: false, figures: [skater.score] }, ...others.show(relay, now)];
  scoreboard.show(scores.sort((a, b) => (b.figures[0] ?? 0) - (a.figures[0] ?? 0)));
});
