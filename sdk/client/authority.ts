import type { Entity } from "../field/entity.ts";
import type { Schema } from "../field/schema.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Play } from "../netcode/authority/play.ts";
import type { Launch } from "../netcode/authority/shots.ts";
import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { Request, SessionError } from "../seats/protocol.ts";
import type { Core, Status } from "../session/session.ts";
import type { World } from "../sim/collide.ts";
import type { Input } from "../sim/input.ts";
import { Documents } from "./documents.ts";
import type { News } from "./events.ts";
import type { Confirmed, Model } from "./model.ts";
import type { Network } from "./network.ts";
import { mismatchWatcher, type PredictionStatus, statusOf } from "./predict.ts";
import { keep, type Room } from "./reload.ts";

/** A seat in a room that only the server simulates. */
export class Authority implements Model {
  readonly id: string;
  readonly room: Room;
  readonly spectator: boolean;
  readonly tickHz: number;
  readonly schema: Schema;

  readonly #network: Network;
  readonly #core: Core;
  readonly #play: Play;
  readonly #documents: Documents;
  readonly #watchWorld: () => void;
  readonly #forget: () => void;

  constructor(network: Network, play: Play, asked: Request) {
    const { core } = network;
    const { player, room, code, tickHz, spectator } = play.welcome;
    this.id = player;
    this.room = { id: room, code };
    this.tickHz = tickHz;
    this.spectator = spectator;
    this.schema = play.schema;
    this.#network = network;
    this.#core = core;
    this.#play = play;
    this.#documents = new Documents(core);
    this.#watchWorld = mismatchWatcher(play);
    this.#forget = keep(network.addresses[0] ?? "", asked, core.request, this.room);
    if (core.ending) this.#forget();
    play.replay();
    core.client.draw(play, performance.now(), 0);
  }

  playing(): boolean {
    return this.#core.playing();
  }

  frame(now: number, steady: number, input: Input): number {
    this.#watchWorld();
    return this.#core.client.frame(this.#play, now, steady, input);
  }

  takeNews(): News[] {
    return [...this.#documents.takeNews(), ...this.#core.takeEvents()];
  }

  watch(onChange: () => void): void {
    this.#network.onChange = (): void => {
      if (this.error) this.#forget();
      onChange();
    };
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
    return this.#core.client.send(this.#play, performance.now(), name, data, projectiles);
  }

  setWorld(world: World): void {
    this.#play.copy.set(world);
    this.#play.enterWorld();
  }

  leave(): void {
    this.#forget();
    this.#core.leave(performance.now());
  }

  get players(): readonly Player[] {
    return this.#core.client.players();
  }

  get shared(): unknown {
    return this.#documents.values.shared;
  }

  get private(): unknown {
    return this.#documents.values.private;
  }

  get tick(): number {
    return this.#play.timeline.present;
  }

  get viewTick(): number {
    return this.#play.timeline.viewTick;
  }

  /** Nothing is taken back, so it is what is drawn. */
  get confirmed(): Confirmed {
    return { tick: Math.floor(this.viewTick), shared: this.shared, entities: () => this.entities() };
  }

  get world(): World {
    return this.#play.copy.world;
  }

  get prediction(): PredictionStatus {
    return statusOf(this.#play);
  }

  get telemetry(): Telemetry {
    return this.#core.client.telemetry;
  }

  get status(): Status {
    return this.#core.status;
  }

  get error(): SessionError | undefined {
    return this.#core.ending;
  }
}
