// Which sounds or particles are playing, when both their start and their end may be guesses.

import type { EffectHandle } from "../behavior/view.ts";
import type { EventInfo } from "../client/events.ts";
import type { Session } from "../client/session.ts";

type Request = { op: "play" | "emit"; handle?: EffectHandle } | { op: "stop"; handle: EffectHandle };

interface Cue<Voice> {
  voice: Voice;
  handle: EffectHandle | undefined;
  /** Whether its start is confirmed. */
  final: boolean;
  /** The stops and restarts that are still guesses. It is held while there are any, so that it can go on. */
  heldBy: Set<string>;
}

interface Voices<Start, Voice> {
  /** Undefined leaves it out. */
  start(request: Start): Voice | undefined;
  end(voice: Voice): void;
}

export class Cues<Start extends { op: "play" | "emit" }, Voice> {
  /** By the id of the event that started each. */
  readonly #cues = new Map<string, Cue<Voice>>();
  readonly #voices: Voices<Start, Voice>;
  readonly #deafen: (() => void)[];

  constructor(session: Pick<Session, "on">, type: string, voices: Voices<Start, Voice>) {
    this.#voices = voices;
    const undo = (_: unknown, { id }: EventInfo): void => this.#undo(id);
    this.#deafen = [
      session.on<Request>(type, (request, { id }) => this.#hear(request, id), { undo }),
      session.on<Request>(type, (request, { id }) => this.#confirm(request, id), { at: "confirmed" }),
      session.on("$restart", (_, { id }) => this.#hold(id), { undo }),
      session.on("$restart", (_, { id }) => this.#finish(id), { at: "confirmed" }),
    ];
  }

  get size(): number {
    return this.#cues.size;
  }

  /** Visits each, and ends those for which `goesOn` is false. */
  keep(goesOn: (voice: Voice, held: boolean) => boolean): void {
    for (const [id, { voice, heldBy }] of this.#cues) {
      if (!goesOn(voice, heldBy.size > 0)) this.#end(id);
    }
  }

  close(): void {
    for (const deafen of this.#deafen) deafen();
    this.keep(() => false);
  }

  #hear(request: Request, id: string): void {
    if (request.op === "stop") {
      this.#hold(id, request.handle);
      return;
    }
    const voice = this.#voices.start(request as Start);
    if (voice) this.#cues.set(id, { voice, handle: request.handle, final: false, heldBy: new Set() });
  }

  #confirm({ op, handle }: Request, id: string): void {
    const cue = this.#cues.get(id);
    if (op === "stop") this.#finish(id, handle);
    // A guess may have numbered its handle differently.
    else if (cue) Object.assign(cue, { handle, final: true });
  }

  #undo(id: string): void {
    this.#end(id);
    for (const { heldBy } of this.#cues.values()) heldBy.delete(id);
  }

  /** Without a handle, it is for all. */
  #hold(id: string, handle?: EffectHandle): void {
    for (const cue of this.#cues.values()) {
      if (handle === undefined || cue.handle === handle) cue.heldBy.add(id);
    }
  }

  /** Confirmations come in order, so a cue that is not final yet starts after this end. */
  #finish(id: string, handle?: EffectHandle): void {
    for (const [started, cue] of this.#cues) {
      cue.heldBy.delete(id);
      if (cue.final && (handle === undefined || cue.handle === handle)) this.#end(started);
    }
  }

  #end(id: string): void {
    const cue = this.#cues.get(id);
    this.#cues.delete(id);
    if (cue) this.#voices.end(cue.voice);
  }
}
