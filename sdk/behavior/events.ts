// The queue of events between behaviours, its timers and its listeners.

import type { BehaviorEvent } from "./behavior.ts";
import * as check from "./check.ts";
import { service } from "./engine.ts";
import { idOf } from "./entity.ts";
import { caller, reading, writing } from "./running.ts";
import type { Events, Time } from "./services.ts";
import type { Actor, Stage } from "./stage.ts";

/** How many times in a tick events may beget events. */
const ROUNDS = 8;
/** In ticks. It keeps 0.1 s at 60 Hz from being 7 of them. */
const ROUNDING = 1e-6;

function eventOf(what: string, name: string, data: unknown, to: string): BehaviorEvent {
  if (typeof name !== "string" || name === "") check.refuse(`${what}: the name`, name, "a string that is not empty");
  return { name, data, from: caller().node.id, to };
}

function addressOf(path: string, entity: unknown): string {
  return idOf(path, entity) || check.refuse(path, entity, "an entity or its id");
}

export const events = service<Events>("ctx.events", {
  emit(name, data) {
    writing()?.state.events.push(eventOf("emit", name, data, ""));
  },
  emitTo(entity, name, data) {
    const to = idOf("emitTo: the entity", entity);
    if (to) writing()?.state.events.push(eventOf("emitTo", name, data, to));
  },
  on(name, listener) {
    const actor = caller();
    const { record } = actor;
    if (reading().hook !== "init")
      throw new TypeError("events.on: add listeners in init, which a restore can run again");
    if (typeof listener !== "function") check.refuse("events.on: the listener", listener, "a function");
    check.name("events.on: the name", name);
    if (!record.listens || !actor.listeners) {
      record.listens = [];
      actor.listeners = { calls: [], state: record.state, props: record.props };
    }
    record.listens.push(name);
    actor.listeners.calls.push(listener);
  },
  off(name) {
    const { record } = caller();
    if (record.listens) record.listens = record.listens.map((own) => (own === name ? "" : own));
  },
});

export const time = service<Time>("ctx.time", {
  get now() {
    const { frame, dt } = reading().room;
    return frame / Math.round(1 / dt);
  },
  get frame() {
    return reading().room.frame;
  },
  get dt() {
    return reading().room.dt;
  },
  after(seconds, name, data, options = {}) {
    const stage = writing();
    if (!stage) return 0;
    const { state, room } = stage;
    const ticks = Math.max(1, Math.ceil(check.number("after: the seconds", seconds, 0) / room.dt - ROUNDING));
    const { to } = check.object("after: the options", options, ["to"]);
    const address = to === undefined ? "" : addressOf("after: to", to);
    const event = eventOf("after", name, check.copy("after: data", data), address);
    const timer = { id: ++state.lastTimer, due: room.frame + ticks, event };
    if (address && !stage.byId.has(address)) return timer.id;
    const { timers } = state;
    let low = 0;
    for (let high = timers.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((timers[middle]?.due ?? 0) > timer.due) high = middle;
      else low = middle + 1;
    }
    timers.splice(low, 0, timer);
    return timer.id;
  },
  cancel(timer) {
    const state = writing()?.state;
    if (state) state.timers = state.timers.filter(({ id }) => id !== timer);
  },
});

/** Queues the timers that are due, behind what the tick's updates sent. */
export function fireTimers({ state, room }: Stage): void {
  const { timers } = state;
  let due = 0;
  while (due < timers.length && (timers[due]?.due ?? 0) <= room.frame) due++;
  if (due > 0) for (const { event } of timers.splice(0, due)) state.events.push(event);
}

/** Empties the queue. What the last round sends waits for the next tick. */
export function deliverAll(stage: Stage): void {
  const { state } = stage;
  for (let round = 0; round < ROUNDS && state.events.length > 0; round++) {
    const queue = state.events;
    state.events = [];
    for (const event of queue) deliver(stage, event);
  }
  const [left] = state.events;
  if (left && !state.backlog) {
    const example = `"${left.name}" from "${left.from}"`;
    stage.room.log(`events still sent events after ${ROUNDS} rounds, such as ${example}; they wait for the next tick`);
  }
  state.backlog = left !== undefined;
}

/** Makes the events that wait for another tick fit to be state. One that cannot be is a fault. */
export function keepEvents(stage: Stage): void {
  const { state } = stage;
  if (state.events.length === 0) return;
  state.events = state.events.flatMap((event) => {
    try {
      return [{ ...event, data: check.copy("its data", event.data) }];
    } catch (thrown) {
      stage.fail(`the event "${event.name}" from entity "${event.from}" cannot wait for the next tick`, thrown);
      return [];
    }
  });
}

export function deliver(stage: Stage, event: BehaviorEvent): void {
  const actors = event.to ? stage.byId.get(event.to)?.actors : stage.actors;
  if (!actors) return;
  const { confirmed } = stage.room;
  for (let i = 0, count = actors.length; i < count; i++) {
    const actor = actors[i] as Actor;
    const { behavior, record } = actor;
    if (record.gone || (behavior.confirmedOnly && !confirmed)) continue;
    if (behavior.onEvent) stage.call(actor, "onEvent", behavior.onEvent, event, undefined);
    if (record.listens?.includes(event.name)) tellListeners(stage, actor, event);
  }
}

function tellListeners(stage: Stage, actor: Actor, event: BehaviorEvent): void {
  const { record, listeners } = actor;
  if (listeners?.state !== record.state || listeners.props !== record.props) {
    stage.call(actor, "init", () => rehearse(stage, actor), undefined, undefined);
  }
  const hook = `its listener for "${event.name}"`;
  actor.listeners?.calls.forEach((listener, i) => {
    if (record.gone || record.listens?.[i] !== event.name) return;
    stage.call(actor, hook, () => listener(event), undefined, undefined);
  });
}

/**
 * A closure cannot be restored, so `init` runs again to make it, with every change muted. The state then moves into
 * the object that this run saw, so that a listener which kept `ctx.state` in a constant has the real one.
 */
function rehearse(stage: Stage, actor: Actor): void {
  const { record, behavior } = actor;
  const { state, draws, listens = [] } = record;
  Object.assign(record, { state: {}, draws: 0, listens: [] });
  const listeners: Actor["listeners"] = { calls: [], state, props: record.props };
  actor.listeners = listeners;
  stage.muted = true;
  let cause = "";
  try {
    behavior.init?.(actor.ctx);
  } catch (thrown) {
    cause = `, and threw ${thrown}`; // no fault, if it got as far as its listeners
  }
  stage.muted = false;
  const made = record.listens ?? [];
  const home = Object.isFrozen(record.state) ? {} : (record.state as check.Members);
  for (const key of Object.keys(home)) delete home[key];
  listeners.state = Object.assign(home, state);
  Object.assign(record, { state: home, draws, listens });
  if (made.length !== listens.length || listens.some((name, i) => name && made[i] && name !== made[i])) {
    listeners.calls = [];
    throw new Error(`run again after a restore, it added other listeners${cause}; add the same ones, before all else`);
  }
}
