import type { Vec3 as Point } from "../sim/collide.ts";
import { cleanInput } from "../sim/input.ts";
import * as check from "./check.ts";
import { markClass } from "./engine.ts";
import { pointOf } from "./entity.ts";
import type { Controller, Entity, Target } from "./handles.ts";
import { reading, writing } from "./running.ts";
import { bindSeat, isOff, isScripted } from "./seats.ts";
import type { Node } from "./stage.ts";

const ON_GROUND = 1;
/** The faces that one move can slide along: a floor and a corner's two walls. */
const SLIDES = 3;

export class ControllerHandle implements Controller {
  readonly #entity: Entity;

  constructor(entity: Entity) {
    this.#entity = entity;
    Object.freeze(this);
  }

  get input(): "auto" | "script" {
    return isScripted(reading().node(this.#entity.id)) ? "script" : "auto";
  }

  set input(value: "auto" | "script") {
    this.#set("scripted", check.oneOf("controller.input", value, ["auto", "script"]) === "script");
  }

  get enabled(): boolean {
    return !isOff(reading().node(this.#entity.id));
  }

  set enabled(value: boolean) {
    this.#set("off", !check.flag("controller.enabled", value));
  }

  get grounded(): boolean {
    return (reading().body(this.#entity.id).mstate & ON_GROUND) !== 0;
  }

  #set(member: "scripted" | "off", value: boolean): void {
    const stage = writing();
    if (!stage) return;
    const { record, template } = stage.node(this.#entity.id);
    if (record[member] === value) return;
    record[member] = value;
    if (template.player) bindSeat(stage, template.player);
  }

  /** Its node, if it may move. */
  #movable(): Node | undefined {
    const node = writing()?.node(this.#entity.id);
    return node && !isOff(node) ? node : undefined;
  }

  move(input: Parameters<Controller["move"]>[0]): void {
    check.object("move: the input", input);
    const node = this.#movable();
    if (!node) return;
    if (node.template.player && !isScripted(node)) {
      throw new TypeError(`move: its seat drives "${node.id}"; give its controller input: "script"`);
    }
    const stage = reading();
    const body = stage.body(node.id);
    const { moveX, moveY, buttons, yaw = body.yaw, pitch = body.pitch } = input;
    stage.blueprint.movement().step(body, cleanInput({ moveX, moveY, buttons, yaw, pitch }), stage.room.dt);
  }

  moveToward(target: Target, distance: number): boolean {
    const to = pointOf("moveToward: the target", target);
    if (!(distance >= 0)) check.number("moveToward: the distance", distance, 0, Infinity);
    const hull = this.#movable()?.template.controller?.hull;
    if (!hull) return false;
    const stage = reading();
    const { world } = stage.room;
    const body = stage.body(this.#entity.id);
    let feet: Point = { x: body.x, y: body.y, z: body.z };
    let way: Point = { x: to[0] - feet.x, y: to[1] - feet.y, z: to[2] - feet.z };
    let there = lengthOf(way) <= distance;
    if (!there) way = scaled(way, distance / lengthOf(way));
    for (let i = 0; i < SLIDES; i++) {
      const length = lengthOf(way);
      const hit = world.sweepHull(hull, feet, way, length);
      if (!hit) {
        feet = { x: feet.x + way.x, y: feet.y + way.y, z: feet.z + way.z };
        break;
      }
      const { point, normal, dist } = hit;
      const rest = scaled(way, 1 - dist / length);
      const into = rest.x * normal.x + rest.y * normal.y + rest.z * normal.z;
      there &&= dist >= length;
      feet = point;
      way = { x: rest.x - normal.x * into, y: rest.y - normal.y * into, z: rest.z - normal.z * into };
    }
    body.x = feet.x;
    body.y = feet.y;
    body.z = feet.z;
    return there;
  }

  teleport(to: Target, yaw?: number): void {
    this.#entity.teleport(to, yaw);
  }
}

markClass(ControllerHandle, "a controller");

function lengthOf({ x, y, z }: Point): number {
  return Math.sqrt(x * x + y * y + z * z);
}

function scaled({ x, y, z }: Point, by: number): Point {
  return { x: x * by, y: y * by, z: z * by };
}
