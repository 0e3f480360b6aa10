import type { Entity } from "../field/entity.ts";
import type { Schema } from "../field/schema.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Play } from "../netcode/authority/play.ts";
import type { Launch } from "../netcode/authority/shots.ts";
import type { Core } from "../session/session.ts";
import type { World } from "../sim/collide.ts";
import type { Input } from "../sim/input.ts";
import { Documents } from "./documents.ts";
import type { News } from "./events.ts";
import type { Confirmed, Model } from "./model.ts";
import { mismatchWatcher, type PredictionStatus, statusOf } from "./predict.ts";

/** A room that only the server simulates. */
export class Authority implements Model {
  readonly sync = "authority";
  readonly schema: Schema;
  readonly documents: Model["documents"];
  readonly #core: Core;
  readonly #play: Play;
  readonly #documents: Documents;
  readonly #watchWorld: () => void;

  constructor(core: Core, play: Play) {
    this.schema = play.schema;
    this.#core = core;
    this.#play = play;
    this.#documents = new Documents(core);
    this.documents = this.#documents.values;
    this.#watchWorld = mismatchWatcher(play);
    play.replay();
    core.authority.draw(play, performance.now(), 0);
  }

  frame(now: number, steady: number, input: Input): number {
    this.#watchWorld();
    return this.#core.authority.frame(this.#play, now, steady, input);
  }

  takeNews(): News[] {
    return [...this.#documents.takeNews(), ...this.#core.takeEvents()];
  }

  entities(): Entity[] {
    return this.#play.drawn;
  }

  me(): Entity | undefined {
    return this.#play.me;
  }

  predictProjectile(launch: Launch): string {
    return this.#play.predict(launch);
  }

  send(name: string, data: unknown, projectiles: readonly Launch[]): string[] {
    return this.#core.authority.send(this.#play, performance.now(), name, data, projectiles);
  }

  setWorld(world: World): void {
    this.#play.copy.set(world);
    this.#play.enterWorld();
  }

  get players(): readonly Player[] {
    return this.#core.authority.players();
  }

  get tick(): number {
    return this.#play.timeline.present;
  }

  get viewTick(): number {
    return this.#play.timeline.viewTick;
  }

  /** Nothing is taken back, so it is what is drawn. */
  get confirmed(): Confirmed {
    return { tick: Math.floor(this.viewTick), shared: this.documents.shared, entities: () => this.entities() };
  }

  get world(): World {
    return this.#play.copy.world;
  }

  get prediction(): PredictionStatus {
    return statusOf(this.#play);
  }
}
