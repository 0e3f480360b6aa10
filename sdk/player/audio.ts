// Plays `ctx.audio` with Web Audio.

import type { Vec3 } from "../behavior/handles.ts";
import type { AudioEffect } from "../behavior/view.ts";
import type { Session } from "../client/session.ts";
import { Cues } from "./cues.ts";
import type { PlayerOptions, Sound } from "./options.ts";
import type { Places } from "./places.ts";
import { mix, SAMPLE_RATE } from "./tones.ts";

/** Past these, a sound that does not loop is left out. */
const MOST_VOICES = 48;
const DEFAULT_HEARING = 15;
/** Of a sound at the window's edge. All in one ear is unpleasant. */
const WIDEST_PAN = 0.7;
/** A change of level takes about this long, so that it does not click. */
const FADE_SECONDS = 0.01;
const GESTURES = ["pointerdown", "pointerup", "keydown"];

type Play = Extract<AudioEffect, { op: "play" }>;

interface Voice {
  request: Play;
  /** Where it last was. */
  at: Vec3 | undefined;
  /** A loop waits for these until there is sound. */
  nodes?: { source: AudioBufferSourceNode; gain: GainNode; panner: StereoPannerNode };
  over?: boolean;
}

type Hearer = Pick<Session, "on" | "me">;

export class Speaker {
  volume = 1;

  readonly #session: Hearer;
  readonly #places: Places;
  readonly #options: PlayerOptions;
  readonly #cues: Cues<Play, Voice>;
  /** Undefined while it loads, or if it cannot be had. */
  readonly #buffers = new Map<string, AudioBuffer | undefined>();
  #output: { context: AudioContext; limiter: AudioNode } | undefined;

  constructor(session: Hearer, places: Places, options: PlayerOptions) {
    this.#session = session;
    this.#places = places;
    this.#options = options;
    this.#cues = new Cues(session, "scene:audio", { start: (request) => this.#start(request), end: fadeOut });
    for (const [name, sound] of Object.entries(options.sounds ?? {})) {
      this.#buffers.set(name, undefined);
      load(sound).then(
        (buffer) => this.#buffers.set(name, buffer),
        (error) => console.error(`sametick: the sound "${name}" did not load:`, error),
      );
    }
    for (const gesture of GESTURES) addEventListener(gesture, this.#wake, { capture: true });
    if (navigator.userActivation?.hasBeenActive) this.#wake();
  }

  frame(): void {
    this.#cues.keep((voice, held) => {
      if (voice.request.loop && !voice.nodes) this.#sound(voice);
      if (voice.request.at) voice.at = this.#places.find(voice.request.at) ?? voice.at;
      if (voice.nodes) {
        const { gain, panner } = voice.nodes;
        gain.gain.setTargetAtTime(held ? 0 : this.#levelOf(voice), gain.context.currentTime, FADE_SECONDS);
        panner.pan.value = this.#panOf(voice);
      }
      return !voice.over;
    });
  }

  close(): void {
    for (const gesture of GESTURES) removeEventListener(gesture, this.#wake, { capture: true });
    this.#cues.close();
    void this.#output?.context.close();
    this.#output = undefined;
  }

  /** Browsers allow sound only once the user has pressed something. */
  readonly #wake = (): void => {
    if (!this.#output) {
      const context = new AudioContext();
      const limiter = new DynamicsCompressorNode(context, { threshold: -6, knee: 6, ratio: 20 });
      limiter.connect(context.destination);
      this.#output = { context, limiter };
    }
    if (this.#output.context.state !== "running") void this.#output.context.resume();
  };

  #start(request: Play): Voice | undefined {
    const { name, loop, at } = request;
    if (!this.#buffers.has(name)) {
      this.#buffers.set(name, undefined);
      console.warn(`sametick: the scene plays "${name}", which is not among the player's sounds`);
    }
    const voice: Voice = { request, at: at?.position };
    if (loop) return voice;
    // Any other is now or never.
    if (this.volume === 0 || document.hidden) return undefined;
    this.#cues.keep(({ over }) => !over);
    if (this.#cues.size < MOST_VOICES) this.#sound(voice);
    if (voice.nodes) voice.nodes.gain.gain.value = this.#levelOf(voice);
    return voice.nodes && voice;
  }

  #sound(voice: Voice): void {
    const { name, loop = false, pitch = 1 } = voice.request;
    const buffer = this.#buffers.get(name);
    if (!buffer || this.#output?.context.state !== "running" || (pitch === 0 && !loop)) return;
    const { context, limiter } = this.#output;
    const source = new AudioBufferSourceNode(context, { buffer, loop, playbackRate: pitch });
    const gain = new GainNode(context, { gain: 0 });
    const panner = new StereoPannerNode(context, { pan: this.#panOf(voice) });
    source.connect(gain).connect(panner).connect(limiter);
    source.onended = (): void => {
      voice.over = true;
      panner.disconnect();
    };
    source.start();
    voice.nodes = { source, gain, panner };
  }

  #levelOf({ request, at }: Voice): number {
    const me = at && this.#session.me();
    const distance = me ? Math.hypot(at[0] - me.x, at[1] - me.y, at[2] - me.z) : 0;
    return (this.volume * (request.volume ?? 1)) / (1 + (distance / (this.#options.hearing ?? DEFAULT_HEARING)) ** 2);
  }

  #panOf({ at }: Voice): number {
    const spot = at && this.#options.project?.(at);
    const width = this.#options.parent?.clientWidth || innerWidth;
    return spot ? WIDEST_PAN * Math.max(-1, Math.min(1, (2 * spot.x) / width - 1)) || 0 : 0;
  }
}

function fadeOut({ nodes }: Voice): void {
  if (!nodes) return;
  const now = nodes.gain.context.currentTime;
  nodes.gain.gain.setTargetAtTime(0, now, FADE_SECONDS);
  nodes.source.stop(now + 5 * FADE_SECONDS);
}

async function load(sound: Sound): Promise<AudioBuffer> {
  if (sound instanceof AudioBuffer) return sound;
  if (typeof sound === "string") {
    const response = await fetch(sound);
    if (!response.ok) throw new Error(`${sound} answered ${response.status}`);
    return new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await response.arrayBuffer());
  }
  const samples = mix([sound].flat());
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
  buffer.copyToChannel(samples, 0);
  return buffer;
}
