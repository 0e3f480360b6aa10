// Spawning, updating and despawning.

import type { EntityFields } from "../module/entities.ts";
import type { Batch } from "./behavior.ts";
import * as check from "./check.ts";
import { EntityHandle } from "./entity.ts";
import type { Entity } from "./handles.ts";
import { seedOf } from "./random.ts";
import { bindSeat } from "./seats.ts";
import { Actor, Node, type Stage } from "./stage.ts";
import type { EntityRecord, InstanceRecord } from "./state.ts";
import { ENTITY_MEMBERS, fieldsOf } from "./template.ts";

/** Adds an entity and its instances, which have yet to `init`. Whatever can throw comes before any change. */
function add(stage: Stage, record: EntityRecord, fields: Partial<EntityFields>, props?: string): Node {
  const { state, room } = stage;
  const node = new Node(record, stage.blueprint);
  const { id, template } = node;
  const rival = template.player && state.figures[template.player - 1];
  if (rival) throw new TypeError(`spawn: player ${template.player} has the figure "${rival}"; despawn that first`);
  node.body = room.entities.spawn({ ...template.fields, ...fields, id, kind: template.kind });
  node.pass = stage.pass;
  if (template.animator) record.born = room.tick;
  state.entities.push(record);
  for (const { use } of template.attachments) {
    const instance: InstanceRecord = {
      use,
      entity: id,
      state: {},
      seed: seedOf(state.seed, room.frame, id, use),
      draws: 0,
    };
    if (props !== undefined) instance.props = props;
    const actor = new Actor(instance, node);
    actor.awaitsInit = stage.pass;
    state.behaviors.push(instance);
    stage.actors.push(actor);
    node.actors.push(actor);
  }
  stage.nodes.push(node);
  stage.byId.set(id, node);
  stage.tagged.get("")?.push(node.handle);
  for (const tag of node.tags) stage.tagged.get(tag)?.push(node.handle);
  if (template.shape || template.controller) stage.targets.clear();
  if (template.player) {
    state.figures[template.player - 1] = id;
    bindSeat(stage, template.player);
  }
  return node;
}

function start(stage: Stage, actors: readonly Actor[]): void {
  for (const actor of actors) {
    const { behavior, record } = actor;
    actor.awaitsInit = 0;
    if (!behavior.init || record.gone) continue;
    stage.call(actor, "init", behavior.init, undefined, undefined);
    record.state = check.thaw(record.state) as object;
    if (actor.listeners) actor.listeners.state = record.state;
  }
}

/** Spawns the scene's own entities. */
export function populate(stage: Stage): void {
  for (const id of stage.blueprint.entities.keys()) add(stage, { id, from: "" }, {});
  start(stage, stage.actors.slice());
}

export function spawn(stage: Stage, given: unknown): Entity {
  const path = "spawn: entity";
  const data = check.object(path, given, ENTITY_MEMBERS);
  const { prefab, kind, tags, behaviors, components } = data;
  const json = (at: string, value: unknown): string => JSON.stringify(check.copy(at, check.object(at, value), true));
  if (prefab !== undefined) check.among(`${path}.prefab`, prefab, stage.blueprint.prefabs);
  const isPrefab = prefab !== undefined && (kind ?? tags ?? behaviors ?? components) === undefined;
  const from = isPrefab ? (prefab as string) : json(path, { prefab, kind, tags, behaviors, components });
  const stem = (prefab as string | undefined) ?? (stage.blueprint.template("", from).kind || "entity");
  const fields = fieldsOf(path, data, {});
  const props = data.props === undefined ? undefined : json(`${path}.props`, data.props);
  const chosen = data.id === undefined ? undefined : check.name(`${path}.id`, data.id);
  if (stage.muted) return new EntityHandle(chosen ?? stem);
  const node = add(stage, { id: chosen ?? nextId(stage, stem), from }, fields, props);
  start(stage, node.actors);
  return node.handle;
}

/** Each stem counts on its own, so that a wrong guess about one sort of entity renames no other. */
function nextId({ state, byId, blueprint }: Stage, stem: string): string {
  const key = `${stem}#`;
  let serial = state.serials[key] ?? 0;
  do serial++;
  while (byId.has(key + serial) || blueprint.entities.has(key + serial));
  state.serials[key] = serial;
  return key + serial;
}

/** Marks instances as gone, and returns those that were not already. */
function end(stage: Stage, actors: readonly Actor[]): Actor[] {
  const living = actors.filter((actor) => !actor.record.gone);
  stage.state.swept = false;
  for (const actor of living) actor.record.gone = true;
  return living;
}

/** One whose `init` has not begun has nothing to dispose of. */
function dispose(stage: Stage, actors: readonly Actor[]): void {
  for (const actor of actors) {
    const hook = actor.behavior.dispose;
    if (hook && actor.awaitsInit !== stage.pass) stage.call(actor, "dispose", hook, undefined, undefined);
  }
}

/** The entity goes first, so that a `dispose` that runs out of steps leaves the state whole. */
export function despawn(stage: Stage, id: string): void {
  const { state, room } = stage;
  const node = stage.byId.get(id);
  if (!node) return;
  const { template, record, actors } = node;
  room.entities.remove(stage.body(id));
  const living = end(stage, actors);
  record.gone = true;
  stage.byId.delete(id);
  stage.gone.set(id, node);
  for (const tag of ["", ...node.tags]) {
    const entities = stage.tagged.get(tag);
    entities?.splice(entities.indexOf(node.handle), 1);
  }
  if (template.shape || template.controller) stage.targets.clear();
  if (template.animator) delete room.shared.animations[id];
  if (template.player) {
    state.figures[template.player - 1] = "";
    bindSeat(stage, template.player);
  }
  if (state.timers.length > 0) state.timers = state.timers.filter(({ event }) => event.to !== id);
  dispose(stage, living);
}

/** Ends every instance, with the entities still in place. */
export function disposeAll(stage: Stage): void {
  dispose(stage, end(stage, stage.actors));
}

/** What is spawned meanwhile has its first update in the next tick. */
export function updateAll(stage: Stage): void {
  const { actors } = stage;
  const { confirmed, dt } = stage.room;
  const count = actors.length;
  const batched: string[] = [];
  let last = "";
  for (let i = 0; i < count; i++) {
    const actor = actors[i] as Actor;
    if (actor.use === last) continue;
    const { behavior } = actor;
    if (actor.record.gone || (behavior.confirmedOnly && !confirmed)) continue;
    if (behavior.update) {
      stage.call(actor, "update", behavior.update, dt, undefined);
    } else if (behavior.updateAll) {
      last = actor.use;
      if (batched.includes(last)) continue;
      batched.push(last);
      stage.call(actor, "updateAll", behavior.updateAll, dt, batchFrom(actors, i, count));
    }
  }
}

function batchFrom(actors: readonly Actor[], first: number, before: number): Batch<object> {
  const { use } = actors[first] as Actor;
  const entities: Entity[] = [];
  const states: object[] = [];
  let count = 0;
  for (let i = first; i < before; i++) {
    const actor = actors[i] as Actor;
    if (actor.use !== use || actor.record.gone) continue;
    entities[count] = actor.node.handle;
    states[count++] = actor.record.state;
  }
  return Object.freeze({ count, entities, states });
}
