import type { Vec3 } from "../behavior/handles.ts";
import type { Place } from "../behavior/view.ts";
import type { Session } from "../client/session.ts";
import type { Entity } from "../field/entity.ts";
import type { PlayerOptions } from "./options.ts";

/** Finds an effect's place in what the page draws. */
export class Places {
  readonly #session: Pick<Session, "entities">;
  readonly #bone: PlayerOptions["bone"];
  #drawn: Map<string, Entity> | undefined;

  constructor(session: Pick<Session, "entities">, bone: PlayerOptions["bone"]) {
    this.#session = session;
    this.#bone = bone;
  }

  /** The session's entities are good for one frame. */
  forget(): void {
    this.#drawn = undefined;
  }

  /** Undefined if it names no entity, or one that is not drawn, or a bone that the page does not know. */
  find({ entity: id, bone }: Place): Vec3 | undefined {
    if (id === undefined) return undefined;
    this.#drawn ??= new Map(this.#session.entities().map((entity) => [entity.id, entity]));
    const entity = this.#drawn.get(id);
    return entity && (bone === undefined ? [entity.x, entity.y, entity.z] : this.#bone?.(entity, bone));
  }
}
