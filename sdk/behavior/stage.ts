// One room's scene, as objects to work with. All of it is derived from the room's state. A restore gives no sign, and
// may put the state back into the same objects, so each hook begins by comparing the two.

import type { Entity as RoomEntity } from "../module/entities.ts";
import { host } from "../sim/host.ts";
import type { Behavior, BehaviorCtx, BehaviorEvent } from "./behavior.ts";
import type { Blueprint } from "./blueprint.ts";
import { Context } from "./context.ts";
import { EntityHandle } from "./entity.ts";
import type { Animator, Controller, Entity } from "./handles.ts";
import { returnRandom, takeRandom } from "./random.ts";
import { running } from "./running.ts";
import type { EntityRecord, InstanceRecord, Room, SceneState } from "./state.ts";
import type { Attachment, Template } from "./template.ts";

/** An entity. */
export class Node {
  readonly id: string;
  readonly from: string;
  readonly template: Template;
  readonly handle: Entity;
  record: EntityRecord;
  tags: readonly string[];
  /** The record's, which `tags` were made from. */
  tagText: string | undefined;
  actors: Actor[] = [];
  /** Good during the stage's hook of the number in `pass`. */
  body: RoomEntity | undefined;
  pass = 0;
  controller: Controller | undefined;
  animator: Animator | undefined;

  constructor(record: EntityRecord, blueprint: Blueprint) {
    this.id = record.id;
    this.from = record.from;
    this.record = record;
    this.template = blueprint.template(record.id, record.from);
    this.handle = blueprint.entities.get(record.id)?.handle ?? new EntityHandle(record.id);
    this.tags = this.template.tags;
  }

  readTags(): void {
    const text = this.record.tags;
    this.tagText = text;
    this.tags = text === undefined ? this.template.tags : text ? text.split(" ") : [];
  }
}

/** An instance of a behaviour. */
export class Actor {
  readonly node: Node;
  readonly use: string;
  readonly behavior: Behavior<object, object>;
  readonly attachment: Attachment;
  readonly ctx: BehaviorCtx<object, object>;
  record: InstanceRecord;
  /** The stage's `pass`, from its spawn until its `init` begins. */
  awaitsInit = 0;
  /** The closures of `record.listens`, and the state and props that they were made for. */
  listeners: { calls: ((event: BehaviorEvent) => void)[]; state: object; props: string | undefined } | undefined;

  constructor(record: InstanceRecord, node: Node) {
    const attachment = node.template.attachments.find(({ use }) => use === record.use);
    if (!attachment) throw new TypeError(`the state is another scene's: "${node.id}" has no behaviour "${record.use}"`);
    this.node = node;
    this.use = record.use;
    this.behavior = attachment.behavior;
    this.attachment = attachment;
    this.record = record;
    this.ctx = new Context(this);
  }
}

/** The entities that rays can hit, and a row of `castRays` for each. */
export interface Targets {
  entities: Entity[];
  shapes: Float64Array;
  indices: Map<string, number>;
}

type Hook<A, B> = (ctx: BehaviorCtx<object, object>, a: A, b: B) => void;

export class Stage {
  readonly blueprint: Blueprint;
  readonly room: Room;
  state: SceneState;
  /** These two match the state's lists item for item. */
  nodes: Node[] = [];
  actors: Actor[] = [];
  byId = new Map<string, Node>();
  /** Despawned in this hook. */
  readonly gone = new Map<string, Node>();
  /** By tag, once asked for. Every entity has the empty tag. */
  readonly tagged = new Map<string, Entity[]>();
  readonly targets = new Map<string, Targets>();
  /** Whose hook is running, and which. */
  actor: Actor | undefined;
  hook = "";
  /** An `init` is running again for its listeners alone. */
  muted = false;
  /** Counts the room's hooks. */
  pass = 0;
  /** Takes the seats that have yet to press through a restart, within its tick. */
  waiting: readonly number[] = [];
  #fault: { thrown: unknown } | undefined;

  constructor(blueprint: Blueprint, room: Room) {
    this.blueprint = blueprint;
    this.room = room;
    this.state = room.state;
  }

  /** Runs one of the room's hooks, and then throws the first fault of any behaviour in it. */
  enter(body: (stage: Stage) => void): void {
    this.#begin();
    running.stage = this;
    takeRandom();
    try {
      body(this);
    } finally {
      running.stage = undefined;
      returnRandom();
      this.#sweep();
    }
    if (this.#fault) throw this.#fault.thrown;
  }

  /** The last hook may have run out of steps, which stops it anywhere and runs no `finally`. */
  #begin(): void {
    this.state = this.room.state;
    this.pass++;
    this.actor = this.#fault = undefined;
    this.muted = false;
    this.#sweep();
    if (!this.#matches()) this.#rebuild();
  }

  /** Drops what was despawned. */
  #sweep(): void {
    const { state } = this;
    if (this.gone.size > 0) this.gone.clear();
    if (state.swept) return;
    state.entities = state.entities.filter((record) => !record.gone);
    state.behaviors = state.behaviors.filter((record) => !record.gone);
    this.nodes = this.nodes.filter((node) => !node.record.gone);
    this.actors = this.actors.filter((actor) => !actor.record.gone);
    state.swept = true;
  }

  /** Points each node and actor at its record, as long as they are still the same ones. */
  #matches(): boolean {
    const { nodes, actors } = this;
    const { entities, behaviors } = this.state;
    if (nodes.length !== entities.length || actors.length !== behaviors.length || nodes.length !== this.byId.size) {
      return false;
    }
    for (let i = nodes.length - 1; i >= 0; i--) {
      const node = nodes[i] as Node;
      const record = entities[i] as EntityRecord;
      if (node.id !== record.id || node.from !== record.from || node.tagText !== record.tags) return false;
      node.record = record;
    }
    // The same entities from the same templates have the same behaviours.
    for (let i = actors.length - 1; i >= 0; i--) (actors[i] as Actor).record = behaviors[i] as InstanceRecord;
    return true;
  }

  /** Keeps the nodes and actors that are still wanted. */
  #rebuild(): void {
    const before = this.byId;
    this.byId = new Map();
    this.tagged.clear();
    this.targets.clear();
    this.nodes = this.state.entities.map((record) => {
      const known = before.get(record.id);
      const node = known?.from === record.from ? known : new Node(record, this.blueprint);
      node.record = record;
      node.readTags();
      this.byId.set(record.id, node);
      return node;
    });
    this.actors = this.state.behaviors.map((record) => {
      const node = this.node(record.entity);
      let actor = node.actors.find(({ use }) => use === record.use);
      if (!actor) {
        actor = new Actor(record, node);
        node.actors.push(actor);
      }
      actor.record = record;
      return actor;
    });
  }

  node(id: string): Node {
    const node = this.byId.get(id) ?? this.gone.get(id);
    if (!node) throw new TypeError(`the entity "${id}" has been despawned; check alive, or ask ctx.world.find`);
    return node;
  }

  /** The room's entity. */
  body(id: string): RoomEntity {
    const node = this.byId.get(id) ?? this.node(id);
    if (node.pass !== this.pass) {
      node.body = this.room.entities.get(id);
      node.pass = this.pass;
    }
    return node.body as RoomEntity;
  }

  /** In the order of spawning. The list is the stage's own. */
  withTag(tag: string): Entity[] {
    let entities = this.tagged.get(tag);
    if (!entities) {
      entities = [];
      for (const node of this.nodes) {
        if (!node.record.gone && (tag === "" || node.tags.includes(tag))) entities.push(node.handle);
      }
      this.tagged.set(tag, entities);
    }
    return entities;
  }

  /** Runs a hook of a behaviour's. What it throws stops nothing else. */
  call<A, B>(actor: Actor, name: string, hook: Hook<A, B>, a: A, b: B): void {
    const { actor: outer, hook: outerName } = this;
    this.actor = actor;
    this.hook = name;
    try {
      hook.call(actor.behavior, actor.ctx, a, b);
    } catch (thrown) {
      this.fail(`behaviour "${actor.use}" of entity "${actor.node.id}", in ${name}`, thrown);
    }
    this.actor = outer;
    this.hook = outerName;
  }

  /** A room's hook has one fault at most, so the others go to the log. An error keeps its stack, and so its line. */
  fail(who: string, thrown: unknown): void {
    const source = host?.sourceOf?.(thrown);
    const isError = thrown instanceof Error;
    const words = isError ? thrown.message : typeof thrown === "string" ? thrown : "it threw what is no Error";
    if (this.#fault) {
      this.room.log(`${source ? `${source}: ` : ""}another fault: ${who}: ${words}`);
    } else if (isError && !words.startsWith("behaviour ") && Reflect.set(thrown, "message", `${who}: ${words}`)) {
      this.#fault = { thrown };
    } else {
      this.#fault = { thrown: new Error(`${who}${source ? `, at ${source}` : ""}: ${words}`) };
    }
  }
}
