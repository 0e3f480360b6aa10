import { AnimatorHandle } from "./animator.ts";
import * as check from "./check.ts";
import { ControllerHandle } from "./controller.ts";
import { markClass } from "./engine.ts";
import type { Animator, Controller, Entity, Target, Vec3 } from "./handles.ts";
import { reading, writing } from "./running.ts";
import { tagOf } from "./template.ts";

export function idOf(path: string, entity: unknown): string {
  if (typeof entity === "string") return entity;
  return entity instanceof EntityHandle ? entity.id : check.refuse(path, entity, "an entity or its id");
}

export function pointOf(path: string, target: unknown): Vec3 {
  return target instanceof EntityHandle ? target.position : check.point(path, target);
}

function numbersOf(id: string, name: string): Record<string, number> {
  const body = reading().body(id) as unknown as Record<string, number>;
  if (typeof body[name] === "number") return body;
  return check.unknownName(
    "the field",
    name,
    Object.keys(body).filter((key) => typeof body[key] === "number"),
  );
}

function retag(id: string, tag: string, wanted: boolean): void {
  const stage = writing();
  const node = stage?.byId.get(id);
  if (!stage || !node || node.tags.includes(tag) === wanted) return;
  node.record.tags = (wanted ? [...node.tags, tag] : node.tags.filter((other) => other !== tag)).join(" ");
  node.readTags();
  stage.tagged.delete(tag);
  stage.targets.delete(tag);
}

/** It stands for an id, so it is still good after a restore, and in another room. */
export class EntityHandle implements Entity {
  readonly id: string;

  constructor(id: string) {
    this.id = id;
    Object.freeze(this);
  }

  get alive(): boolean {
    return reading().byId.has(this.id);
  }

  get kind(): string {
    return reading().node(this.id).template.kind;
  }

  get tags(): string[] {
    return reading().node(this.id).tags.slice();
  }

  get player(): number {
    return reading().node(this.id).template.player;
  }

  get controller(): Controller | undefined {
    const node = reading().node(this.id);
    if (node.template.controller) node.controller ??= new ControllerHandle(this);
    return node.controller;
  }

  get animator(): Animator | undefined {
    const node = reading().node(this.id);
    if (node.template.animator) node.animator ??= new AnimatorHandle(this);
    return node.animator;
  }

  get position(): Vec3 {
    const body = reading().body(this.id);
    return [body.x, body.y, body.z];
  }

  set position(to: Readonly<Vec3>) {
    const point = check.point("position", to);
    const body = writing()?.body(this.id);
    if (!body) return;
    body.x = point[0];
    body.y = point[1];
    body.z = point[2];
  }

  get velocity(): Vec3 {
    const body = reading().body(this.id);
    return [body.vx, body.vy, body.vz];
  }

  set velocity(to: Readonly<Vec3>) {
    const rate = check.point("velocity", to);
    const body = writing()?.body(this.id);
    if (!body) return;
    body.vx = rate[0];
    body.vy = rate[1];
    body.vz = rate[2];
  }

  get yaw(): number {
    return reading().body(this.id).yaw;
  }

  set yaw(value: number) {
    this.setField("yaw", value);
  }

  get hp(): number {
    return reading().body(this.id).hp;
  }

  set hp(value: number) {
    this.setField("hp", value);
  }

  get flags(): number {
    return reading().body(this.id).flags;
  }

  set flags(value: number) {
    this.setField("flags", value);
  }

  get data(): string {
    return reading().body(this.id).data;
  }

  set data(value: string) {
    const body = writing()?.body(this.id);
    if (body) body.data = value;
  }

  field(name: string): number {
    return numbersOf(this.id, name)[name] as number;
  }

  setField(name: string, value: number): void {
    if (writing()) numbersOf(this.id, name)[name] = value;
  }

  hasTag(tag: string): boolean {
    return reading().node(this.id).tags.includes(tag);
  }

  addTag(tag: string): void {
    retag(this.id, tagOf("addTag: the tag", tag), true);
  }

  removeTag(tag: string): void {
    retag(this.id, tag, false);
  }

  moveToward(target: Target, distance: number): boolean {
    const to = pointOf("moveToward: the target", target);
    if (!(distance >= 0)) check.number("moveToward: the distance", distance, 0, Infinity);
    const body = writing()?.body(this.id);
    if (!body) return false;
    const { x, y, z } = body;
    const dx = to[0] - x;
    const dy = to[1] - y;
    const dz = to[2] - z;
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    const there = length <= distance;
    const part = distance / length;
    if (dx !== 0) body.x = there ? to[0] : x + dx * part;
    if (dy !== 0) body.y = there ? to[1] : y + dy * part;
    if (dz !== 0) body.z = there ? to[2] : z + dz * part;
    return there;
  }

  face(target: Target): void {
    const to = pointOf("face: the target", target);
    const body = writing()?.body(this.id);
    if (!body) return;
    const dx = to[0] - body.x;
    const dy = to[1] - body.y;
    if (dx !== 0 || dy !== 0) body.yaw = Math.atan2(dy, dx);
  }

  teleport(to: Target, yaw?: number): void {
    const [x, y, z] = pointOf("teleport: the place", to);
    if (yaw !== undefined) check.number("teleport: the yaw", yaw);
    const body = writing()?.body(this.id);
    if (body)
      Object.assign(body, { x, y, z, vx: 0, vy: 0, vz: 0, yaw: yaw ?? body.yaw, epoch: (body.epoch + 1) >>> 0 });
  }
}

markClass(EntityHandle, "an entity handle");
