import * as check from "./check.ts";
import { markClass } from "./engine.ts";
import type { Anchor, Animator, BonePose, Entity } from "./handles.ts";
import { poseOf, type Rig } from "./rig.ts";
import { reading, writing } from "./running.ts";
import type { Place, Playing } from "./view.ts";

/** Nothing outside this file can read its members. */
class DrawnBone {
  readonly #entity: Entity;
  readonly #bone: string;

  constructor(entity: Entity, bone: string) {
    this.#entity = entity;
    this.#bone = bone;
    Object.freeze(this);
  }

  static placeOf(anchor: DrawnBone): Place {
    const entity = anchor.#entity;
    const position = entity.animator?.bone(anchor.#bone).position ?? entity.position;
    return { position, entity: entity.id, bone: anchor.#bone };
  }
}

markClass(DrawnBone, "a drawn bone");

export function placeOfAnchor(value: unknown): Place | undefined {
  return value instanceof DrawnBone ? DrawnBone.placeOf(value) : undefined;
}

/** A clip's time follows from the tick, so an animator costs nothing until it is asked. */
export class AnimatorHandle implements Animator {
  readonly #entity: Entity;

  constructor(entity: Entity) {
    this.#entity = entity;
    Object.freeze(this);
  }

  #playing(): Playing & { rig: Rig } {
    const stage = reading();
    const { id, record, template } = stage.node(this.#entity.id);
    if (!template.animator) throw new TypeError(`the entity "${id}" has no animator now`);
    const { rig, clip } = template.animator;
    const { animations } = stage.room.shared;
    return { rig, clip, start: record.born ?? 0, speed: 1, ...(Object.hasOwn(animations, id) && animations[id]) };
  }

  get clip(): string {
    return this.#playing().clip;
  }

  get time(): number {
    return timeIn(this.#playing());
  }

  play(clip: string, options: { speed?: number; restart?: boolean } = {}): void {
    const now = this.#playing();
    check.among("animator.play: the clip", clip, now.rig.clips);
    check.object("animator.play: the options", options, ["speed", "restart"]);
    const speed = check.number("animator.play: speed", options.speed ?? 1, 0);
    const room = writing()?.room;
    if (!room || !this.#entity.alive || (now.clip === clip && now.speed === speed && !options.restart)) return;
    room.shared.animations[this.#entity.id] = { clip, start: room.tick, speed };
  }

  bone(name: string, options?: { pose?: "sim" }): BonePose;
  bone(name: string, options: { pose: "drawn" }): Anchor;
  bone(name: string, options: { pose?: "sim" | "drawn" } = {}): BonePose | Anchor {
    const now = this.#playing();
    const bone = check.among("animator.bone: the bone", name, now.rig.bones);
    const { pose = "sim" } = check.object("animator.bone: the options", options, ["pose"]);
    if (check.oneOf("animator.bone: pose", pose, ["sim", "drawn"]) === "drawn") {
      return new DrawnBone(this.#entity, name) as unknown as Anchor;
    }
    const { position, yaw } = this.#entity;
    const root: BonePose = { position, rotation: [0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2)] };
    return poseOf(bone, now.rig.clips.get(now.clip), timeIn(now), root);
  }
}

markClass(AnimatorHandle, "an animator");

function timeIn({ rig, clip, start, speed }: Playing & { rig: Rig }): number {
  const { tick, dt } = reading().room;
  const { duration = 0, loop = false } = rig.clips.get(clip) ?? {};
  const time = ((tick - start) * speed) / Math.round(1 / dt);
  return loop ? time - duration * Math.floor(time / duration) : Math.min(time, duration);
}
