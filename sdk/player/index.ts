// `sametick/player`: plays a scene's sounds, particles, HUD, screens and save in a page. docs/player.md is its reference.

import type { SaveEffect, SceneShared } from "../behavior/view.ts";
import type { Session } from "../client/session.ts";
import { Speaker } from "./audio.ts";
import { checkOptions, type PlayerOptions } from "./options.ts";
import { Particles } from "./particles.ts";
import { Places } from "./places.ts";
import { Save } from "./save.ts";
import { Screens, STYLE } from "./screens.ts";

export type { Look, PlayerOptions, Project, Sound } from "./options.ts";
export type { Tone } from "./tones.ts";

/** What the player uses of a session. */
export type SceneSession = Pick<Session, "on" | "send" | "entities" | "me" | "shared" | "status" | "spectator">;

export class ScenePlayer {
  readonly #session: SceneSession;
  readonly #root = document.createElement("div");
  readonly #screens: Screens;
  readonly #places: Places;
  readonly #save: Save;
  readonly #speaker: Speaker | undefined;
  readonly #particles: Particles | undefined;
  readonly #pen: CanvasRenderingContext2D | undefined;
  readonly #deafen: (() => void)[];
  #volume = 1;

  /** Make it before the session's first frame. It throws a `TypeError` that names a bad option. */
  constructor(session: SceneSession, options: PlayerOptions = {}) {
    checkOptions(options);
    const { parent, sounds, project, particles, pen, bone, save } = options;
    this.#session = session;
    this.#places = new Places(session, bone);
    this.#save = new Save(save);
    this.#screens = new Screens((command) => session.send(command));
    if (sounds) this.#speaker = new Speaker(session, this.#places, options);
    if (project) {
      this.#particles = new Particles(session, this.#places, project, particles ?? {});
      this.#pen = pen ?? this.#root.appendChild(document.createElement("canvas")).getContext("2d") ?? undefined;
    }
    this.#deafen = [
      session.on<SaveEffect>("scene:save", (request) => this.#save.write(request), { at: "confirmed" }),
      session.on("$status", ({ status }) => status === "closed" && this.#silence()),
    ];
    const style = document.createElement("style");
    style.textContent = STYLE;
    this.#root.className = "sametick";
    this.#root.append(style, this.#screens.element);
    (parent ?? document.body).append(this.#root);
  }

  /** Call it after `session.frame`, once the page has moved its camera and drawn. */
  frame(): void {
    const { shared, status, spectator } = this.#session;
    this.#places.forget();
    this.#speaker?.frame();
    const pen = this.#pen;
    if (pen?.canvas.parentNode === this.#root) wipe(pen);
    if (pen) this.#particles?.draw(pen, performance.now());
    this.#screens.show(shared as Partial<SceneShared>, status !== "closed" && !spectator);
  }

  /** A factor on every sound, from 0 to 1. */
  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    if (!(volume >= 0 && volume <= 1)) throw new RangeError(`ScenePlayer: volume is ${volume}; it must be from 0 to 1`);
    this.#volume = volume;
    if (this.#speaker) this.#speaker.volume = volume;
  }

  /** What the scene last saved under a key, or undefined. */
  saved(key: string): unknown {
    return this.#save.read(key);
  }

  /** Ends every sound, and takes the player's elements away. The session goes on. */
  close(): void {
    for (const deafen of this.#deafen) deafen();
    this.#silence();
    this.#root.remove();
  }

  #silence(): void {
    this.#speaker?.close();
    this.#particles?.close();
  }
}

/** Clears a canvas, and makes it draw in CSS pixels at its present size. */
function wipe(pen: CanvasRenderingContext2D): void {
  const { canvas } = pen;
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width / devicePixelRatio, height / devicePixelRatio);
}
