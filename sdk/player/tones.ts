// Sounds that need no file.

/** A note that fades away. */
export interface Tone {
  /** The default is "sine". Noise takes a new level `hz` times a second. */
  wave?: keyof typeof WAVES | "noise";
  hz: number;
  /** Where the pitch slides to. */
  toHz?: number;
  seconds: number;
  /** Seconds before it starts. */
  delay?: number;
  /** The default is 1. */
  volume?: number;
}

export const SAMPLE_RATE = 44_100;
export const LONGEST_SECONDS = 30;
/** A start that is any quicker clicks. */
const ATTACK_SECONDS = 0.004;

/** From a phase between 0 and 1, to a level between -1 and 1. */
export const WAVES = {
  sine: (phase: number): number => Math.sin(2 * Math.PI * phase),
  square: (phase: number): number => (phase < 0.5 ? 1 : -1),
  sawtooth: (phase: number): number => 2 * phase - 1,
  triangle: (phase: number): number => 1 - 4 * Math.abs(phase - 0.5),
};

export function mix(tones: readonly Tone[]): Float32Array<ArrayBuffer> {
  const end = Math.max(...tones.map(({ delay = 0, seconds }) => delay + seconds));
  const samples = new Float32Array(Math.ceil(end * SAMPLE_RATE));
  for (const { wave = "sine", hz, toHz = hz, seconds, delay = 0, volume = 1 } of tones) {
    const span = samples.subarray(Math.floor(delay * SAMPLE_RATE), Math.floor((delay + seconds) * SAMPLE_RATE));
    let phase = 0;
    let noise = 0;
    for (let i = 0; i < span.length; i++) {
      const age = i / span.length;
      phase += (hz * (toHz / hz) ** age) / SAMPLE_RATE;
      if (phase >= 1) noise = 2 * Math.random() - 1;
      phase %= 1;
      const loudness = volume * Math.min(1, i / SAMPLE_RATE / ATTACK_SECONDS) * (1 - age) ** 2;
      span[i] = (span[i] ?? 0) + loudness * (wave === "noise" ? noise : WAVES[wave](phase));
    }
  }
  return samples;
}
