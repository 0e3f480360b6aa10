import { GIVE_UP_AFTER } from "../../seats/protocol.ts";
import { Actor } from "./actor.ts";
import type { Profile, Reason, Seat } from "./messages.ts";
import type { Group } from "./words.ts";

/** Another player in the lobby. */
export interface Member {
  readonly id: number;
  /** From 0. It is used again after they leave. */
  readonly slot: number;
  /** Any text that they chose. Never write it into a page as markup. */
  readonly name: string;
  /** The outfit and the rig are always from this end's own lists, so they are safe to load by. */
  readonly outfit: string;
  readonly rig: string;
  /** Their rig is unknown here, so their anchors are the idle pose. */
  readonly foreignRig: boolean;
}

/** What a member did, by the event's name. */
export interface MemberEvents {
  joined: { member: Member };
  left: { member: Member; reason: Reason };
  message: { member: Member; data: Uint8Array };
}

export type MemberEvent = {
  [Type in keyof MemberEvents]: { type: Type; data: MemberEvents[Type] };
}[keyof MemberEvents];

/** A member during one connection to one host. */
export interface Fellow {
  readonly member: Member;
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
  readonly events: MemberEvent[] = [];
  readonly #groups: readonly Group[];
  readonly #wardrobe: Wardrobe;

  constructor(groups: readonly Group[], wardrobe: Wardrobe) {
    this.#groups = groups;
    this.#wardrobe = wardrobe;
  }

  /** Adds a member, or renews one who has connected again. */
  meet({ id, slot, generation }: Seat, profile: Profile): Fellow {
    const outfit = known(this.#wardrobe.outfits, profile.outfit);
    const rig = known(this.#wardrobe.rigs, profile.rig);
    const member = { id, slot, name: profile.name, outfit, rig, foreignRig: profile.rig !== "" && profile.rig !== rig };
    const earlier = this.fellows.get(id);
    const fellow = { member, generation, actor: new Actor(this.#groups), former: earlier && shown(earlier) };
    this.fellows.set(id, fellow);
    if (!earlier) this.events.push({ type: "joined", data: { member } });
    return fellow;
  }

  forget(id: number, reason: Reason): void {
    const member = this.fellows.get(id)?.member;
    this.fellows.delete(id);
    if (member) this.events.push({ type: "left", data: { member, reason } });
  }

  hear(id: number, data: Uint8Array): void {
    const member = this.fellows.get(id)?.member;
    if (member) this.events.push({ type: "message", data: { member, data } });
  }

  /** Keeps a member for a while, though no host names them, since most will be met again. */
  expect(now: number, id: number): void {
    const fellow = this.fellows.get(id);
    if (fellow) fellow.until ??= now + GIVE_UP_AFTER;
  }

  expire(now: number): void {
    for (const [id, { until }] of this.fellows) if (until !== undefined && now >= until) this.forget(id, "timeout");
  }
}
