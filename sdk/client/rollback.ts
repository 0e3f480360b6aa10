// All that `connect` fetches for a room under rollback, besides the game.

import type { Entity } from "../field/entity.ts";
import type { Schema } from "../field/schema.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Launch } from "../netcode/authority/shots.ts";
import { Client, type Ready } from "../netcode/rollback/client.ts";
import type { Prediction } from "../netcode/rollback/prediction.ts";
import { entitiesOf } from "../rollback/picture.ts";
import { Roster } from "../rollback/roster.ts";
import type { Request, Script } from "../seats/protocol.ts";
import type { World } from "../sim/collide.ts";
import type { Input } from "../sim/input.ts";
import { sessionOn } from "./connect.ts";
import type { News } from "./events.ts";
import type { Confirmed, Model } from "./model.ts";
import type { Network } from "./network.ts";
import type { PredictionStatus } from "./predict.ts";
import { fetchScript } from "./script.ts";
import { Seated } from "./seated.ts";
import type { Session } from "./session.ts";

/** A client that has its game. */
export interface Seater {
  readonly client: Client;
  /** Of the game's code. */
  readonly hash: string;
  /** Call it once the client is ready. */
  seat(asked: Request, predicts: boolean): Session;
}

export async function prepare(network: Network, address: string, script: Script, start: number): Promise<Seater> {
  const code = await fetchScript(address, script);
  const client = new Client(performance.now(), network.core.listener, code, start);
  return {
    client,
    hash: script.hash,
    seat: (asked, predicts) => sessionOn(new Rollback(network, client, asked, predicts)),
  };
}

/** A seat in a room that every machine simulates. */
class Rollback extends Seated implements Model {
  readonly schema: Schema;
  readonly #client: Client;
  readonly #play: Ready;
  readonly #prediction: Prediction;
  readonly #roster = new Roster();
  readonly #final = new Roster();
  /** The first list of players and the first data, which listeners hear in the first frame. */
  readonly #first: News[];
  #world: World;

  constructor(network: Network, client: Client, asked: Request, predicts: boolean) {
    const play = client.ready() as Ready;
    super(network, play.welcome, asked);
    this.schema = play.rooms.confirmed.room.schema;
    this.#client = client;
    this.#play = play;
    this.#prediction = play.rooms.prediction;
    this.#prediction.off ||= !predicts;
    this.#prediction.showConfirmed();
    this.#world = this.#prediction.newest.world;
    this.#first = this.#capture();
  }

  frame(now: number, steady: number, input: Input): number {
    return this.#client.frame(this.#play, now, steady, input);
  }

  takeNews(): News[] {
    return [...this.#first.splice(0), ...this.#capture(), ...this.core.takeEvents()];
  }

  #capture(): News[] {
    const room = this.#prediction.newest;
    this.#world = room.world;
    return this.#roster.capture(room, this.id, this.spectator && !this.error);
  }

  entities(): Entity[] {
    return this.#prediction.picture.drawn;
  }

  me(): Entity | undefined {
    return this.#prediction.picture.me;
  }

  predictProjectile(launch: Launch): string {
    return this.#client.predict(this.#play, launch);
  }

  send(name: string, data: unknown, projectiles: readonly Launch[]): string[] {
    return this.#client.send(this.#play, performance.now(), name, data, projectiles);
  }

  /** The game is here, so its own world is the one. */
  setWorld(): void {}

  get players(): readonly Player[] {
    return this.#roster.players;
  }

  get shared(): unknown {
    return this.#roster.documents.shared;
  }

  get private(): unknown {
    return this.#roster.documents.private;
  }

  get tick(): number {
    return this.#prediction.shown;
  }

  get viewTick(): number {
    return this.#prediction.shown - 1 + this.#prediction.share;
  }

  get confirmed(): Confirmed {
    const { room } = this.#play.rooms.confirmed;
    this.#final.capture(room, this.id, false);
    return { tick: room.tick, shared: this.#final.documents.shared, entities: () => entitiesOf(room) };
  }

  get world(): World {
    return this.#world;
  }

  get prediction(): PredictionStatus {
    const { hash } = this.world;
    const reason = this.#unpredicted();
    return { active: !reason, reason, world: hash, roomWorld: hash };
  }

  #unpredicted(): PredictionStatus["reason"] {
    if (this.spectator) return "spectator";
    if (this.#prediction.off) return "disabled";
    return this.me() ? undefined : "no_body";
  }
}
