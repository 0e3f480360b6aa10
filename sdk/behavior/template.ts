// Reads entities and prefabs into what spawning needs.

import type { EntityFields } from "../module/entities.ts";
import type { Hull } from "../sim/collide.ts";
import type { Behavior } from "./behavior.ts";
import * as check from "./check.ts";
import type { Rig } from "./rig.ts";
import { BOX, CAPSULE } from "./spatial.ts";

export interface Attachment {
  use: string;
  behavior: Behavior<object, object>;
  /** Frozen, since rooms share it. */
  props: object;
}

export interface Template {
  kind: string;
  tags: readonly string[];
  attachments: readonly Attachment[];
  fields: Partial<EntityFields>;
  /** The seat whose figure it is, or 0. */
  player: number;
  controller: { scripted: boolean; off: boolean; hull: Hull } | undefined;
  /** A row of shapes, as `castRays` takes them. */
  shape: readonly number[] | undefined;
  animator: { rig: Rig; clip: string } | undefined;
}

/** What a template may name. */
export interface Library {
  behaviors: ReadonlyMap<string, Behavior<object, object>>;
  prefabs: ReadonlyMap<string, Template>;
  rigs: ReadonlyMap<string, Rig>;
  maxPlayers: number;
  /** The preset's. */
  hull: Hull;
}

export const PREFAB_MEMBERS = ["kind", "tags", "behaviors", "components", "hp", "flags", "data"];
export const ENTITY_MEMBERS = [...PREFAB_MEMBERS, "id", "prefab", "position", "velocity", "yaw", "props"];

const COMPONENTS: Record<string, string[]> = {
  spawn: ["type", "for", "player"],
  controller: ["type", "input", "enabled", "radius", "height"],
  sphere: ["type", "radius", "offset"],
  capsule: ["type", "radius", "height", "offset"],
  box: ["type", "size", "offset"],
  animator: ["type", "rig", "clip"],
};

const BLANK: Template = {
  kind: "",
  tags: [],
  attachments: [],
  fields: {},
  player: 0,
  controller: undefined,
  shape: undefined,
  animator: undefined,
};

const NO_PROPS = {};

export function tagOf(path: string, value: unknown): string {
  return check.name(path, value).includes(" ") ? check.refuse(path, value, "one word") : (value as string);
}

export function propsOf(path: string, value: unknown, under: object): object {
  if (value === undefined) return Object.freeze(under);
  return Object.freeze({ ...under, ...check.deepFreeze(check.copy(path, check.object(path, value))) });
}

/** Reads the members that are the room entity's own. */
export function fieldsOf(path: string, data: check.Members, under: Partial<EntityFields>): Partial<EntityFields> {
  const fields = { ...under };
  if (data.position !== undefined) [fields.x, fields.y, fields.z] = check.point(`${path}.position`, data.position);
  if (data.velocity !== undefined) [fields.vx, fields.vy, fields.vz] = check.point(`${path}.velocity`, data.velocity);
  if (data.yaw !== undefined) fields.yaw = check.number(`${path}.yaw`, data.yaw);
  if (data.hp !== undefined) fields.hp = check.number(`${path}.hp`, data.hp);
  if (data.flags !== undefined) fields.flags = check.whole(`${path}.flags`, data.flags, -0x80000000, 0xffffffff);
  if (data.data !== undefined) fields.data = check.text(`${path}.data`, data.data);
  return fields;
}

/** `prefab` is the name of the one that is being read, if it is one. */
export function readTemplate(path: string, data: check.Members, library: Library, prefab = ""): Template {
  const base = data.prefab === undefined ? BLANK : check.among(`${path}.prefab`, data.prefab, library.prefabs);
  const template = { ...base, fields: fieldsOf(path, data, base.fields) };
  if (data.tags !== undefined) {
    const own = check.list(`${path}.tags`, data.tags).map((tag, i) => tagOf(`${path}.tags[${i}]`, tag));
    template.tags = [...new Set([...base.tags, ...own])];
  }
  template.kind =
    data.kind === undefined ? base.kind || prefab || (template.tags[0] ?? "") : check.name(`${path}.kind`, data.kind);
  template.attachments = attachmentsOf(path, data, base.attachments, library);
  if (data.components !== undefined) addComponents(`${path}.components`, data.components, template, library);
  return template;
}

function attachmentsOf(path: string, data: check.Members, base: readonly Attachment[], library: Library): Attachment[] {
  const all = [...base];
  check.list(`${path}.behaviors`, data.behaviors ?? []).forEach((entry, i) => {
    const at = `${path}.behaviors[${i}]`;
    const { use, props } = check.object(at, entry, ["use", "props"]);
    const behavior = check.among(`${at}.use`, use, library.behaviors);
    if (all.some((other) => other.use === use)) {
      throw new TypeError(`${at}.use is "${use}", which the entity has already; give it other props with "props"`);
    }
    all.push({ use: use as string, behavior, props: propsOf(`${at}.props`, props, NO_PROPS) });
  });
  if (data.props === undefined) return all;
  return all.map((each) => ({ ...each, props: propsOf(`${path}.props`, data.props, each.props) }));
}

/** A component replaces the prefab's of its sort. */
function addComponents(path: string, components: unknown, template: Template, library: Library): void {
  const sorts = new Set<string>();
  check.list(path, components).forEach((entry, i) => {
    const at = `${path}[${i}]`;
    const type = check.oneOf(`${at}.type`, check.object(at, entry).type, Object.keys(COMPONENTS));
    const data = check.object(at, entry, COMPONENTS[type]);
    const sort = type === "spawn" || type === "controller" || type === "animator" ? type : "shape";
    if (sorts.has(sort)) throw new TypeError(`${at} is a second ${sort}; an entity has at most one`);
    sorts.add(sort);
    if (sort === "shape") {
      template.shape = shapeOf(at, type, data);
    } else if (sort === "controller") {
      template.controller = controllerOf(at, data, library.hull);
    } else if (sort === "spawn") {
      check.oneOf(`${at}.for`, data.for, ["player"]);
      template.player = check.whole(`${at}.player`, data.player, 1, library.maxPlayers);
    } else {
      const rig = check.among(`${at}.rig`, data.rig, library.rigs);
      if (data.clip !== undefined) check.among(`${at}.clip`, data.clip, rig.clips);
      template.animator = { rig, clip: (data.clip as string | undefined) ?? "" };
    }
  });
  if (template.player) template.controller ??= controllerOf(path, {}, library.hull);
}

function controllerOf(path: string, data: check.Members, hull: Hull): Template["controller"] {
  return {
    scripted: check.oneOf(`${path}.input`, data.input ?? "auto", ["auto", "script"]) === "script",
    off: !check.flag(`${path}.enabled`, data.enabled ?? true),
    hull: {
      radius: check.number(`${path}.radius`, data.radius ?? hull.radius, 0),
      height: check.number(`${path}.height`, data.height ?? hull.height, 0),
    },
  };
}

function shapeOf(path: string, type: string, data: check.Members): number[] {
  const [x, y, z] = check.point(`${path}.offset`, data.offset ?? [0, 0, 0]);
  if (type === "box") {
    const sides = check.point(`${path}.size`, data.size);
    return [BOX, x, y, z, ...sides.map((side, i) => check.number(`${path}.size[${i}]`, side, 0) / 2)];
  }
  const radius = check.number(`${path}.radius`, data.radius, 0);
  if (type === "sphere") return [CAPSULE, x, y, z, radius, radius, radius];
  const half = check.number(`${path}.height`, data.height, 2 * radius) / 2;
  return [CAPSULE, x, y, z + half, radius, radius, half];
}

/** A controller is a capsule, unless the entity has a shape of its own. */
export function shapeRow({ shape, controller }: Template): readonly number[] | undefined {
  if (shape || !controller) return shape;
  const { radius, height } = controller.hull;
  return [CAPSULE, 0, 0, height / 2, radius, radius, Math.max(radius, height / 2)];
}
