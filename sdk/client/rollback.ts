// All that `connect` fetches for a room under rollback, besides the game.

import type { Launch } from "../netcode/authority/shots.ts";
import { Client, type Ready } from "../netcode/rollback/client.ts";
import type { Prediction } from "../netcode/rollback/prediction.ts";
import { LocalModel } from "../rollback/model.ts";
import { entitiesOf } from "../rollback/picture.ts";
import { Roster } from "../rollback/roster.ts";
import type { Script } from "../seats/protocol.ts";
import type { Core } from "../session/session.ts";
import type { Input } from "../sim/input.ts";
import { sessionOn } from "./connect.ts";
import type { News } from "./events.ts";
import type { Confirmed, Model, Seat } from "./model.ts";
import type { Network } from "./network.ts";
import type { PredictionStatus } from "./predict.ts";
import { fetchScript } from "./script.ts";
import type { Session } from "./session.ts";

/** A client that has its game. */
export interface Prepared {
  readonly client: Client;
  /** Of the game's code. */
  readonly hash: string;
  /** Call it once the client is ready. */
  begin(seat: Seat, predicts: boolean): Session;
}

export async function prepare({ core }: Network, address: string, script: Script, start: number): Promise<Prepared> {
  const code = await fetchScript(address, script);
  const client = new Client(performance.now(), core.listener, code, start);
  return {
    client,
    hash: script.hash,
    begin: (seat, predicts) => sessionOn(seat, new Rollback(seat, core, client, predicts)),
  };
}

/** A room that every machine simulates. */
class Rollback extends LocalModel implements Model {
  readonly #seat: Seat;
  readonly #core: Core;
  readonly #client: Client;
  readonly #play: Ready;
  readonly #prediction: Prediction;
  readonly #final = new Roster();

  constructor(seat: Seat, core: Core, client: Client, predicts: boolean) {
    const play = client.ready() as Ready;
    const { confirmed, prediction } = play.rooms;
    super(confirmed.room, prediction.picture);
    this.#seat = seat;
    this.#core = core;
    this.#client = client;
    this.#play = play;
    this.#prediction = prediction;
    prediction.off ||= !predicts;
    prediction.showConfirmed();
    this.capture(prediction.newest, seat.id, seat.spectator && !seat.error);
  }

  frame(now: number, steady: number, input: Input): number {
    return this.#client.frame(this.#play, now, steady, input);
  }

  takeNews(): News[] {
    const { id, spectator, error } = this.#seat;
    return [...this.takeChanges(this.#prediction.newest, id, spectator && !error), ...this.#core.takeEvents()];
  }

  predictProjectile(launch: Launch): string {
    return this.#client.predict(this.#play, launch);
  }

  send(name: string, data: unknown, projectiles: readonly Launch[]): string[] {
    return this.#client.send(this.#play, performance.now(), name, data, projectiles);
  }

  get tick(): number {
    return this.#prediction.shown;
  }

  get viewTick(): number {
    return this.#prediction.shown - 1 + this.#prediction.share;
  }

  get confirmed(): Confirmed {
    const { room } = this.#play.rooms.confirmed;
    this.#final.capture(room, this.#seat.id, false);
    return { tick: room.tick, shared: this.#final.documents.shared, entities: () => entitiesOf(room) };
  }

  protected override unpredicted(): PredictionStatus["reason"] {
    if (this.#seat.spectator) return "spectator";
    return this.#prediction.off ? "disabled" : super.unpredicted();
  }
}
