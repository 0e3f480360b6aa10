import type { Event } from "../netcode/authority/authority.ts";

export interface EventInfo {
  /** Different for each of the game's events that a session hears. */
  id: string;
  /** When the game emitted it, and 0 for news of the session itself. */
  tick: number;
}

export type Listener<Data> = (data: Data, info: EventInfo) => void;

export interface ListenOptions<Data = unknown> {
  /** "view" waits until the drawn bodies reach the event's tick. Under authority every event is "confirmed". */
  at?: "view" | "confirmed";
  /** Called for an event that was withdrawn, which under authority none is. */
  undo?: Listener<Data>;
}

interface Subscription {
  type: string;
  listener: Listener<never>;
  atView: boolean;
}

type Numbered = Event & EventInfo;

export class Dispatcher {
  readonly #subscriptions = new Set<Subscription>();
  /** For the view. */
  readonly #waiting: Numbered[] = [];
  #lastTick = 0;
  /** Among that tick's events. */
  #ordinal = 0;
  #running = false;

  add<Data>(type: string, listener: Listener<Data>, { at }: ListenOptions<Data> = {}): () => void {
    if (typeof listener !== "function") throw new TypeError(`on "${type}": the listener must be a function`);
    if (at !== undefined && at !== "view" && at !== "confirmed") {
      throw new TypeError(`on "${type}": "at" is "${at}"; choose from view, confirmed`);
    }
    const subscription = { type, listener, atView: at === "view" };
    this.#subscriptions.add(subscription);
    return () => void this.#subscriptions.delete(subscription);
  }

  /** Tells the listeners what has arrived. If the view moves no more, its tick is infinite, and nothing waits for it. */
  run(take: () => Event[], viewTick: number): void {
    if (this.#running) return; // a listener that calls frame() must not hear later events before the rest
    this.#running = true;
    for (const arrived of take()) {
      const event = this.#number(arrived);
      if (this.#of(event, true).length > 0) this.#waiting.push(event);
      if (viewTick === Infinity) this.#release(viewTick);
      this.#tell(event, false);
    }
    this.#release(viewTick);
    this.#running = false;
  }

  #number(event: Event): Numbered {
    if (event.tick === 0) return { ...event, id: "0.0" };
    this.#ordinal = event.tick === this.#lastTick ? this.#ordinal + 1 : 0;
    this.#lastTick = event.tick;
    return { ...event, id: `${event.tick}.${this.#ordinal}` };
  }

  #release(viewTick: number): void {
    for (let event = this.#waiting[0]; event && event.tick <= viewTick; event = this.#waiting[0]) {
      this.#waiting.shift();
      this.#tell(event, true);
    }
  }

  #of({ type }: Event, atView: boolean): Subscription[] {
    return [...this.#subscriptions].filter((s) => s.type === type && s.atView === atView);
  }

  #tell(event: Numbered, atView: boolean): void {
    for (const subscription of this.#of(event, atView)) {
      if (!this.#subscriptions.has(subscription)) continue; // an earlier listener undid it
      try {
        subscription.listener(event.data as never, { id: event.id, tick: event.tick });
      } catch (error) {
        console.error(`sametick: a listener of "${event.type}" threw`, error);
      }
    }
  }
}
