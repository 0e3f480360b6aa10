import { GIVE_UP_AFTER } from "../../seats/protocol.ts";
import { Actor } from "./actor.ts";
import type { Profile, Reason, Seat } from "./messages.ts";
import type { Group } from "./words.ts";

/** Someone who holds a seat in the lobby. */
export interface Player {
  readonly id: number;
  /** From 0. It is used again after they leave. */
  readonly seat: number;
  /** The player's own text. Never write it into a page as markup. */
  readonly name: string;
  /** The outfit and the rig are always from this end's own lists, so they are safe to load by. */
  readonly outfit: string;
  readonly rig: string;
  /** Their rig is unknown here, so their anchors are the idle pose. */
  readonly foreignRig: boolean;
}

/** What another player did, by the event's name. */
export interface PlayerEvents {
  $joined: { player: Player };
  $left: { player: Player; reason: Reason };
  $message: { player: Player; data: Uint8Array };
}

export type PlayerEvent = {
  [Type in keyof PlayerEvents]: { type: Type; data: PlayerEvents[Type] };
}[keyof PlayerEvents];

/** A player during one connection to one host. */
export interface Fellow {
  readonly player: Player;
  readonly generation: number;
  readonly actor: Actor;
  /** Their actor from an earlier connection, drawn until this one has arrived. */
  former?: Actor;
  /** Set when only an earlier connection has named them: how long they are waited for. */
  until?: number;
}

/** The outfits and rigs that this end can draw. The first of each stands in for any other. */
export interface Wardrobe {
  outfits: readonly string[];
  rigs: readonly string[];
}

const known = (ours: readonly string[], theirs: string): string => ours.find((own) => own === theirs) ?? ours[0] ?? "";

/** The actor to draw. */
export function shown(fellow: Fellow): Actor {
  if (fellow.former && fellow.actor.whole()) fellow.former = undefined;
  return fellow.former ?? fellow.actor;
}

/** The other players, from connection to connection. */
export class Roster {
  /** By id, in the order in which they were met. */
  readonly fellows = new Map<number, Fellow>();
  /** What has happened and has not been taken. */
  readonly events: PlayerEvent[] = [];
  readonly #groups: readonly Group[];
  readonly #wardrobe: Wardrobe;

  constructor(groups: readonly Group[], wardrobe: Wardrobe) {
    this.#groups = groups;
    this.#wardrobe = wardrobe;
  }

  /** A player as this end shows them. */
  dress({ id, slot }: Seat, profile: Profile): Player {
    const outfit = known(this.#wardrobe.outfits, profile.outfit);
    const rig = known(this.#wardrobe.rigs, profile.rig);
    return { id, seat: slot, name: profile.name, outfit, rig, foreignRig: profile.rig !== "" && profile.rig !== rig };
  }

  /** Adds a player, or renews one who has connected again. */
  meet(seat: Seat, profile: Profile): Fellow {
    const { id, generation } = seat;
    const player = this.dress(seat, profile);
    const earlier = this.fellows.get(id);
    const fellow = { player, generation, actor: new Actor(this.#groups), former: earlier && shown(earlier) };
    this.fellows.set(id, fellow);
    if (!earlier) this.events.push({ type: "$joined", data: { player } });
    return fellow;
  }

  forget(id: number, reason: Reason): void {
    const player = this.fellows.get(id)?.player;
    this.fellows.delete(id);
    if (player) this.events.push({ type: "$left", data: { player, reason } });
  }

  hear(id: number, data: Uint8Array): void {
    const player = this.fellows.get(id)?.player;
    if (player) this.events.push({ type: "$message", data: { player, data } });
  }

  /** Keeps a player for a while, though no host names them, since most will be met again. */
  expect(now: number, id: number): void {
    const fellow = this.fellows.get(id);
    if (fellow) fellow.until ??= now + GIVE_UP_AFTER;
  }

  expire(now: number): void {
    for (const [id, { until }] of this.fellows) if (until !== undefined && now >= until) this.forget(id, "timeout");
  }
}
