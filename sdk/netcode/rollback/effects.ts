import type { News } from "../../client/events.ts";
import { readMessage } from "../../value/revive.ts";
import type { Telemetry } from "../authority/telemetry.ts";

/** By how many ticks an effect may move, and be the same one. */
const MAX_SHIFT = 3;

/** An event of a tick. */
interface Emitted {
  type: string;
  source: string;
  data: Uint8Array;
  /** Those who hear it, unless everyone does. */
  to?: readonly string[] | undefined;
}

interface Effect {
  event: Emitted;
  tick: number;
  /** Among its tick's of the same source and type. */
  ordinal: number;
  id: string;
  /** In the run since the last rollback. */
  seen: boolean;
}

function alike({ event: a }: Effect, { event: b }: Effect): boolean {
  return a.source === b.source && a.type === b.type;
}

/** Makes each of the game's events be heard once, however often its tick runs. */
export class Effects {
  readonly #player: string;
  readonly #telemetry: Telemetry;
  readonly #hear: (news: News) => void;
  #played = 0;
  /** They have been heard, and are not final yet. */
  #guessed: Effect[] = [];
  /** Those of this run that have no place among them so far. */
  readonly #strays: Effect[] = [];

  constructor(player: string, telemetry: Telemetry, hear: (news: News) => void) {
    this.#player = player;
    this.#telemetry = telemetry;
    this.#hear = hear;
  }

  /** Says that the predicted room has been put back. */
  beginRun(): void {
    for (const guess of this.#guessed) guess.seen = false;
  }

  /** Takes the events of a predicted tick. */
  guess(tick: number, events: readonly Emitted[]): void {
    for (const next of this.#own(tick, events)) {
      const known = this.#exact(next);
      if (known && !known.seen) known.seen = true;
      else this.#strays.push(next);
    }
  }

  /** Plays what is new. It comes last, so that an effect which has stayed is never taken for one that moved. */
  endRun(): void {
    for (const next of this.#strays.splice(0)) {
      const known = this.#moved(next, false);
      if (known) {
        known.tick = next.tick;
        known.ordinal = next.ordinal;
        known.seen = true;
      } else {
        this.#guessed.push(next);
        this.#play(next, "predicted");
      }
    }
  }

  /** Takes the events of a confirmed tick, and withdraws the guesses that can no longer come true. */
  confirm(tick: number, events: readonly Emitted[]): void {
    for (const final of this.#own(tick, events)) {
      const known = this.#exact(final) ?? this.#moved(final, true);
      if (known) {
        this.#guessed.splice(this.#guessed.indexOf(known), 1);
        final.id = known.id;
        this.#tell(final, "confirmed");
      } else {
        this.#play(final, undefined);
      }
    }
    this.undoUpTo(tick - MAX_SHIFT);
  }

  undoUpTo(last: number): void {
    const undone = this.#guessed.filter(({ tick }) => tick <= last);
    if (undone.length > 0) this.#guessed = this.#guessed.filter(({ tick }) => tick > last);
    for (const guess of undone) this.#tell(guess, "withdrawn");
  }

  /** Those of a tick's events that are for this player. */
  #own(tick: number, events: readonly Emitted[]): Effect[] {
    const own: Effect[] = [];
    for (const event of events) {
      if (event.to && !event.to.includes(this.#player)) continue;
      const effect = { event, tick, ordinal: 0, id: "", seen: true };
      for (const earlier of own) if (alike(earlier, effect)) effect.ordinal++;
      own.push(effect);
    }
    return own;
  }

  /** The guess with an effect's key. */
  #exact(of: Effect): Effect | undefined {
    return this.#guessed.find((guess) => guess.tick === of.tick && guess.ordinal === of.ordinal && alike(guess, of));
  }

  /** The first guess that an effect may have moved from. */
  #moved(of: Effect, seenToo: boolean): Effect | undefined {
    const near = ({ tick }: Effect): boolean => Math.abs(tick - of.tick) <= MAX_SHIFT;
    return this.#guessed.find((guess) => (seenToo || !guess.seen) && near(guess) && alike(guess, of));
  }

  #play(effect: Effect, fate: News["fate"]): void {
    effect.id = String(++this.#played);
    this.#telemetry.events++;
    this.#tell(effect, fate);
  }

  #tell({ event: { type, data }, tick, id }: Effect, fate: News["fate"]): void {
    // As under authority, a restart does not tell its options.
    this.#hear({ type, data: type === "$restart" ? null : (readMessage(data) ?? null), tick, id, fate });
  }
}
