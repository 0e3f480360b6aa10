import type { News } from "../client/events.ts";
import type { Model } from "../client/model.ts";
import type { PredictionStatus } from "../client/predict.ts";
import type { Entity } from "../field/entity.ts";
import type { Schema } from "../field/schema.ts";
import type { Player } from "../netcode/authority/authority.ts";
import type { Room } from "../room/room.ts";
import type { World } from "../sim/collide.ts";
import type { Picture } from "./picture.ts";
import { Roster } from "./roster.ts";

/** What a model shows of a room that runs in the page, with a server or without. */
export class LocalModel {
  readonly sync = "rollback";
  readonly schema: Schema;
  readonly documents: Model["documents"];
  /** As of the last capture. */
  world: World;

  protected readonly picture: Picture;
  readonly #roster = new Roster();
  /** Those that listeners have yet to hear. */
  readonly #changes: News[] = [];

  constructor(room: Room, picture: Picture) {
    this.schema = room.schema;
    this.documents = this.#roster.documents;
    this.world = room.world;
    this.picture = picture;
  }

  /** Brings the players, the data and the world up to date. */
  protected capture(room: Room, player: string, watching?: boolean): void {
    this.world = room.world;
    this.#changes.push(...this.#roster.capture(room, player, watching));
  }

  /** The same, and returns an event for each change since the last call. */
  protected takeChanges(room: Room, player: string, watching?: boolean): News[] {
    this.capture(room, player, watching);
    return this.#changes.splice(0);
  }

  protected unpredicted(): PredictionStatus["reason"] {
    return this.me() ? undefined : "no_body";
  }

  entities(): Entity[] {
    return this.picture.drawn;
  }

  me(): Entity | undefined {
    return this.picture.me;
  }

  /** The game is here, so its own world is the one. */
  setWorld(): void {}

  get players(): readonly Player[] {
    return this.#roster.players;
  }

  get prediction(): PredictionStatus {
    const { hash } = this.world;
    const reason = this.unpredicted();
    return { active: !reason, reason, world: hash, roomWorld: hash };
  }
}
