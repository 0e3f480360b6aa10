import { Body, checkId, LAST_USE, makeBody, SLOT_SHIFT, SPEC } from "./body.ts";
import * as check from "./check.ts";
import { Contact } from "./contact.ts";
import { Touch } from "./event.ts";
import { Joint, unjoin } from "./joint.ts";
import { Tree } from "./tree.ts";
import type { BodySpec, PhysicsOptions } from "./types.ts";
import { Pool, V } from "./vec.ts";

/** All that a world holds. */
export class State {
  planar: boolean;
  noSleep: boolean;
  tickRate: number;
  subSteps: number;
  dt: number;
  readonly gravity = new V().set(0, -9.81, 0);
  readonly bodies = new Pool(() => new Body());
  readonly joints = new Pool(() => new Joint());
  /** In the order of their bodies' handles. */
  contacts = new Pool(() => new Contact());
  readonly events = new Pool(() => new Touch());

  // Nothing below steers a step.
  previous = new Pool(() => new Contact());
  readonly ids = new Map<string, number>();
  /** No slot before it is free. */
  firstFree = 0;
  readonly tree = new Tree();

  constructor(planar: boolean, options: PhysicsOptions) {
    check.members("the options", options, ["tickRate", "subSteps", "gravity", "noSleep"]);
    this.planar = planar;
    this.noSleep = check.flag("noSleep", options.noSleep);
    this.tickRate = check.integer("tickRate", options.tickRate ?? 60, 10, 1000);
    this.subSteps = check.integer("subSteps", options.subSteps ?? Math.ceil(240 / this.tickRate), 1, 64);
    if (options.gravity !== undefined) check.vector(planar, "gravity", options.gravity, 1e4, this.gravity);
    this.dt = 1 / this.tickRate;
  }

  /** The steps of rest after which an island sleeps. */
  get sleepSteps(): number {
    return this.tickRate >> 1;
  }

  /** The body in a handle's slot. */
  slotOf(handle: number): Body {
    return this.bodies.at(handle >>> SLOT_SHIFT);
  }

  has(handle: number): boolean {
    return holds(this.bodies, handle);
  }

  find(handle: number): Body {
    if (!this.has(handle)) check.noHandle("body", handle);
    return this.slotOf(handle);
  }

  add(spec: BodySpec): number {
    check.members("a body", spec, SPEC);
    const id = checkId(spec.id ?? "", this.ids);
    const made = makeBody(this.planar, spec);
    const handle = nextHandle(this.bodies, this.firstFree, "bodies");
    made.name(handle, id);
    made.derive(this);
    this.slotOf(handle).copy(made);
    this.ids.set(made.traits.id, handle);
    this.firstFree = (handle >>> SLOT_SHIFT) + 1;
    this.tree.built = false;
    return handle;
  }

  remove(handle: number): void {
    const b = this.find(handle);
    for (const j of this.joints.list()) if (j.a === handle || j.b === handle) unjoin(this, j);
    this.ids.delete(b.traits.id);
    b.free();
    this.firstFree = Math.min(this.firstFree, handle >>> SLOT_SHIFT);
    this.tree.built = false;
  }

  /** The other may come from another evaluation of this module, so only its data is read. */
  copy(from: State): void {
    if (from === this) return;
    let same = this.bodies.count === from.bodies.count;
    for (let i = 0; same && i < this.bodies.count; i++) {
      const a = this.bodies.at(i);
      const b = from.bodies.items[i] as Body;
      same = a.handle === b.handle && a.traits.id === b.traits.id;
    }
    this.planar = from.planar;
    this.noSleep = from.noSleep;
    this.tickRate = from.tickRate;
    this.subSteps = from.subSteps;
    this.dt = from.dt;
    this.gravity.copy(from.gravity);
    this.firstFree = from.firstFree;
    copyPool(this.bodies, from.bodies);
    copyPool(this.joints, from.joints);
    copyPool(this.contacts, from.contacts);
    copyPool(this.events, from.events);
    this.tree.fitted = false;
    if (same) return;
    this.tree.built = false;
    this.ids.clear();
    for (const b of this.bodies.list()) if (b.live) this.ids.set(b.traits.id, b.handle);
  }
}

function copyPool<Item extends { copy(from: Item): void }>(to: Pool<Item>, from: Pool<Item>): void {
  to.count = 0;
  for (let i = 0; i < from.count; i++) to.next().copy(from.items[i] as Item);
}

interface Slot {
  handle: number;
  readonly live: boolean;
}

export function holds<Item extends Slot>(slots: Pool<Item>, handle: number): boolean {
  const slot = handle >>> SLOT_SHIFT;
  return slot < slots.count && slots.at(slot).handle === handle && slots.at(slot).live;
}

/** Returns the next handle of the first free slot, which it adds if there is none. */
export function nextHandle<Item extends Slot>(slots: Pool<Item>, first: number, things: string): number {
  let slot = first;
  while (slot < slots.count && (slots.at(slot).live || (slots.at(slot).handle & LAST_USE) === LAST_USE)) slot++;
  if (slot === check.MAX_SLOTS) check.refuse(`a world may have ${check.MAX_SLOTS} ${things}`);
  if (slot === slots.count) slots.next().handle = slot << SLOT_SHIFT;
  return slots.at(slot).handle + 1;
}
