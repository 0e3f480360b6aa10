// Checks a scene's data, once for all the rooms that play it.

import type { Config } from "../module/config.ts";
import { createWorld, type WorldSpec } from "../sim/collide.ts";
import { createPreset, type Preset } from "../sim/preset.ts";
import { hint } from "../sim/suggest.ts";
import type { Behavior } from "./behavior.ts";
import * as check from "./check.ts";
import { EntityHandle } from "./entity.ts";
import type { Entity } from "./handles.ts";
import { type Rig, readRig } from "./rig.ts";
import { readScreen } from "./screen.ts";
import { ENTITY_MEMBERS, type Library, PREFAB_MEMBERS, readTemplate, type Template } from "./template.ts";
import type { Screen } from "./view.ts";

const MEMBERS = ["config", "behaviors", "entities", "prefabs", "players", "meta", "world", "rigs", "screens"];
const HOOKS = ["init", "update", "updateAll", "onEvent", "dispose"];

/** The preset's defaults, from inches. */
const FIRSTPERSON_IN_METRES = {
  maxSpeed: 6.35,
  airMaxWishSpeed: 0.76,
  stopSpeed: 2,
  gravity: 20,
  jumpImpulse: 7.6,
  maxVelocity: 90,
  radius: 0.4,
  standHeight: 1.8,
  crouchHeight: 1.35,
  stepHeight: 0.45,
  groundTrace: 0.06,
  groundSnap: 0.025,
  skin: 0.001,
};

const FLOOR = { boxes: [[-1000, -1000, -1, 1000, 1000, 0]] };

/** Room for what play spawns, besides the scene's own entities. */
const SPARE_ENTITIES = 1024;
const MAX_ENTITIES = 65536;
const REMEMBERED_TEMPLATES = 256;

export class Blueprint implements Library {
  readonly config: Config;
  readonly world: WorldSpec | undefined;
  readonly maxPlayers: number;
  readonly hull: Library["hull"];
  readonly joinByPress: boolean;
  readonly strings = new Map<string, string>();
  readonly screens: Screen[];
  readonly behaviors = new Map<string, Behavior<object, object>>();
  readonly rigs = new Map<string, Rig>();
  readonly prefabs = new Map<string, Template>();
  /** By id, in the scene's order. Each has one handle for good, so one that `init` left in a variable stays equal to it. */
  readonly entities = new Map<string, { template: Template; handle: Entity }>();
  readonly #inline = new Map<string, Template>();
  readonly #preset: Preset;
  #placed: Preset | undefined;

  constructor(given: unknown) {
    const scene = check.object("the scene", given, MEMBERS);
    const config: Config = check.object("config", scene.config ?? {});
    const players = check.object("players", scene.players ?? {}, ["max", "join"]);
    this.maxPlayers = seatsOf(config, players);
    this.joinByPress = check.oneOf("players.join", players.join ?? "auto", ["auto", "press"]) === "press";
    const preset = presetOf(config);
    this.#preset = createPreset(preset.name, preset.params);
    const hull = this.#preset.hull({ duck: 0 } as Parameters<Preset["hull"]>[0]);
    this.hull = hull ?? { radius: FIRSTPERSON_IN_METRES.radius, height: FIRSTPERSON_IN_METRES.standHeight };

    const meta = check.object("meta", scene.meta ?? {});
    if (meta.strings === undefined && meta.string !== undefined) check.object("meta", { string: 0 }, ["strings"]);
    readEach("meta.strings", meta.strings, this.strings, check.text);
    readEach("behaviors", scene.behaviors, this.behaviors, readBehavior);
    readEach("rigs", scene.rigs, this.rigs, readRig);
    readEach("prefabs", scene.prefabs, this.prefabs, (path, data, name) => {
      if (name.startsWith("{")) check.refuse("a prefab's name", name, "one that does not start with {");
      return readTemplate(path, check.object(path, data, PREFAB_MEMBERS), this, name);
    });
    this.#readEntities(scene.entities ?? []);
    this.screens = check
      .list("screens", scene.screens ?? [])
      .map((s, i) => readScreen(`screens[${i}]`, s, this.strings));

    const templates = [...this.prefabs.values(), ...[...this.entities.values()].map(({ template }) => template)];
    this.world = (scene.world as WorldSpec | undefined) ?? (templates.some((t) => t.controller) ? FLOOR : undefined);
    const maxEntities = Math.min(MAX_ENTITIES, this.entities.size + SPARE_ENTITIES);
    this.config = { tickHz: 60, maxEntities, ...config, maxPlayers: this.maxPlayers, preset };
  }

  #readEntities(entities: unknown): void {
    const figures = new Map<number, string>();
    check.list("entities", entities).forEach((entry, i) => {
      const path = `entities[${i}]`;
      const data = check.object(path, entry, ENTITY_MEMBERS);
      const id = check.name(`${path}.id`, data.id);
      if (this.entities.has(id)) throw new TypeError(`${path}.id is "${id}", which an earlier entity has`);
      const template = readTemplate(path, data, this);
      const rival = figures.get(template.player);
      if (rival) throw new TypeError(`${path} is the figure of player ${template.player}, and so is "${rival}"`);
      if (template.player) figures.set(template.player, id);
      this.entities.set(id, { template, handle: new EntityHandle(id) });
    });
  }

  /** The template that an entity's record names. */
  template(id: string, from: string): Template {
    const known = from ? (this.prefabs.get(from) ?? this.#inline.get(from)) : this.entities.get(id)?.template;
    if (known) return known;
    if (!from.startsWith("{")) throw new TypeError(`the state is another scene's: this one has no "${from || id}"`);
    if (this.#inline.size === REMEMBERED_TEMPLATES) this.#inline.clear();
    const template = readTemplate("spawn: entity", JSON.parse(from), this);
    this.#inline.set(from, template);
    return template;
  }

  /** The room's preset in its world. Only a scene whose scripts step it pays for a second copy of that. */
  movement(): Preset {
    this.#placed ??= this.#preset.in(createWorld(this.world));
    return this.#placed;
  }
}

function readEach<Item>(
  path: string,
  given: unknown,
  into: Map<string, Item>,
  read: (path: string, data: unknown, name: string) => Item,
): void {
  for (const [name, data] of Object.entries(check.object(path, given ?? {}))) {
    into.set(check.name(`a name in ${path}`, name), read(`${path}.${name}`, data, name));
  }
}

function seatsOf(config: Config, players: check.Members): number {
  if (players.max === undefined) return check.whole("config.maxPlayers", config.maxPlayers ?? 4, 1, 256);
  const max = check.whole("players.max", players.max, 1, 256);
  if ((config.maxPlayers ?? max) === max) return max;
  throw new TypeError(`players.max is ${max} and config.maxPlayers is ${config.maxPlayers}; give only one of them`);
}

function presetOf({ preset = { name: "firstperson" } }: Config): NonNullable<Config["preset"]> {
  check.object("config.preset", preset, ["name", "params"]);
  check.oneOf("config.preset.name", preset.name, ["firstperson", "topdown", "vehicle"]);
  if (preset.name === "vehicle") return preset;
  return {
    ...preset,
    params: { ...(preset.name === "firstperson" && FIRSTPERSON_IN_METRES), turnStick: 1, ...preset.params },
  };
}

/** A behaviour may have members of its own, but not one that is a slip for the engine's. */
function readBehavior(path: string, given: unknown): Behavior<object, object> {
  const behavior = check.object(path, given);
  const known = [...HOOKS, "confirmedOnly"];
  for (const key of Object.keys(behavior)) {
    const meant = typeof behavior[key] === "function" ? HOOKS : ["confirmedOnly"];
    if (!known.includes(key) && meant.some((name) => isSlip(key, name))) {
      throw new TypeError(`${path} has the unknown member "${key}"; ${hint(key, known)}`);
    }
  }
  for (const hook of HOOKS) {
    const member = behavior[hook];
    if (member !== undefined && typeof member !== "function") check.refuse(`${path}.${hook}`, member, "a function");
  }
  check.flag(`${path}.confirmedOnly`, behavior.confirmedOnly ?? false);
  if (behavior.update && behavior.updateAll) throw new TypeError(`${path} has both update and updateAll; keep one`);
  return behavior;
}

/** Whether a key has a name's letters, in any order and case, but for one in four. */
function isSlip(key: string, name: string): boolean {
  let left = name.toLowerCase();
  let extra = 0;
  for (const letter of key.toLowerCase()) {
    if (left.includes(letter)) left = left.replace(letter, "");
    else extra++;
  }
  return extra + left.length <= name.length / 4 && hint(key, [name]).startsWith("did");
}
