import type { Event } from "../netcode/authority/authority.ts";

/** An event, or under rollback what has become of one. */
export interface News extends Event {
  /** It must be given with a fate, and be the same in all news of one event. */
  id?: string;
  /**
   * Without one, the event is new and already final. One that was "predicted" is later "confirmed", with its final data
   * and tick, or "withdrawn".
   */
  fate?: "predicted" | "confirmed" | "withdrawn";
}

export interface EventInfo {
  /** Different for each of the game's events that a session hears. */
  id: string;
  /** When the game emitted it, and 0 for news of the session itself. */
  tick: number;
}

export type Listener<Data> = (data: Data, info: EventInfo) => void;

export interface ListenOptions<Data = unknown> {
  /** "view" waits until the drawn bodies reach the event's tick. "confirmed" hears only final events, with final data. */
  at?: "view" | "confirmed";
  /** Called for an event that the listener heard and that was then withdrawn, with what it heard. */
  undo?: Listener<Data>;
}

interface Subscription {
  type: string;
  listener: Listener<never>;
  at: ListenOptions["at"];
  undo: Listener<never> | undefined;
  /** The predicted events that it may yet have to undo, by their ids. */
  heard: Map<string, Numbered>;
}

type Numbered = News & EventInfo;

export class Dispatcher {
  readonly #subscriptions = new Set<Subscription>();
  /** For the view. */
  readonly #waiting: Numbered[] = [];
  #lastTick = 0;
  /** Among that tick's events. */
  #ordinal = 0;
  #running = false;

  add<Data>(type: string, listener: Listener<Data>, { at, undo }: ListenOptions<Data> = {}): () => void {
    if (typeof listener !== "function") throw new TypeError(`on "${type}": the listener must be a function`);
    if (at !== undefined && at !== "view" && at !== "confirmed") {
      throw new TypeError(`on "${type}": "at" is "${at}"; choose from view, confirmed`);
    }
    if (undo !== undefined && typeof undo !== "function")
      throw new TypeError(`on "${type}": "undo" must be a function`);
    const subscription = { type, listener, at, undo, heard: new Map<string, Numbered>() };
    this.#subscriptions.add(subscription);
    return () => void this.#subscriptions.delete(subscription);
  }

  /** Tells the listeners what has arrived. If the view moves no more, its tick is infinite, and nothing waits for it. */
  run(take: () => News[], viewTick: number): void {
    if (this.#running) return; // a listener that calls frame() must not hear later events before the rest
    this.#running = true;
    for (const arrived of take()) {
      const event = this.#number(arrived);
      const { fate } = event;
      if (fate === "confirmed" || fate === "withdrawn") {
        this.#settle(event);
        continue;
      }
      if (this.#of(event).some(({ at }) => at === "view")) this.#waiting.push(event);
      if (viewTick === Infinity) this.#release(viewTick);
      this.#tell(event, (at) => (fate ? at === undefined : at !== "view"));
    }
    this.#release(viewTick);
    this.#running = false;
  }

  #settle(event: Numbered): void {
    const stands = event.fate === "confirmed";
    const unseen = this.#waiting.findIndex(({ id }) => id === event.id);
    if (unseen >= 0) this.#waiting.splice(unseen, 1, ...(stands ? [event] : []));
    for (const subscription of this.#of(event)) {
      const heard = subscription.heard.get(event.id);
      subscription.heard.delete(event.id);
      if (heard && !stands) this.#call(subscription, subscription.undo, heard);
    }
    if (stands) this.#tell(event, (at) => at === "confirmed");
  }

  #number(event: News): Numbered {
    if (event.id) return event as Numbered;
    if (event.tick === 0) return { ...event, id: "0.0" };
    this.#ordinal = event.tick === this.#lastTick ? this.#ordinal + 1 : 0;
    this.#lastTick = event.tick;
    return { ...event, id: `${event.tick}.${this.#ordinal}` };
  }

  #release(viewTick: number): void {
    for (let event = this.#waiting[0]; event && event.tick <= viewTick; event = this.#waiting[0]) {
      this.#waiting.shift();
      this.#tell(event, (at) => at === "view");
    }
  }

  #of({ type }: Event): Subscription[] {
    return [...this.#subscriptions].filter((subscription) => subscription.type === type);
  }

  #tell(event: Numbered, hears: (at: Subscription["at"]) => boolean): void {
    for (const subscription of this.#of(event)) {
      if (!hears(subscription.at)) continue;
      if (subscription.undo && event.fate === "predicted") subscription.heard.set(event.id, event);
      this.#call(subscription, subscription.listener, event);
    }
  }

  #call(subscription: Subscription, listener: Listener<never> | undefined, { type, data, id, tick }: Numbered): void {
    if (!this.#subscriptions.has(subscription)) return; // an earlier listener undid it
    try {
      listener?.(data as never, { id, tick });
    } catch (error) {
      console.error(`sametick: a listener of "${type}" threw`, error);
    }
  }
}
