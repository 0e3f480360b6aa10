// What behaviours ask of pages: sounds, particles, the save and the game's own events.

import { placeOfAnchor } from "./animator.ts";
import * as check from "./check.ts";
import { service } from "./engine.ts";
import { EntityHandle } from "./entity.ts";
import { caller, writing } from "./running.ts";
import { seatOf } from "./seats.ts";
import type { Audio, Page, Particles, Save } from "./services.ts";
import type { Stage } from "./stage.ts";
import type { Request } from "./state.ts";
import type { EffectHandle, Place, SceneEvents } from "./view.ts";

/** Sounds and particles in a tick. The rest of a room's 256 events is kept for what must not be lost. */
const MAX_EFFECTS = 192;
/** A source of this many characters fits a room's 256 bytes. */
const MAX_SOURCE = 85;
const SAVE = "scene:save";

type Check = (path: string, value: unknown) => unknown;

const factor: Check = (path, value) => check.number(path, value, 0);
const SOUND: Record<string, Check> = { at: placeOf, volume: factor, pitch: factor, loop: check.flag };
const PARTICLES: Record<string, Check> = {
  at: placeOf,
  to: placeOf,
  count: factor,
  direction: check.point,
  color: check.name,
  scale: factor,
};

function placeOf(path: string, at: unknown): Place {
  if (at instanceof EntityHandle) return { position: at.position, entity: at.id };
  return placeOfAnchor(at) ?? { position: check.point(path, at) };
}

/** Hands a request to the room. Nobody hears the scene's `init`, so its requests wait for the first tick. */
export function send(stage: Stage, request: Request): void {
  const { state, room } = stage;
  const { source, type, data, player } = request;
  if (room.frame === 0) {
    state.requests.push({ ...request, data: check.copy("the data", data) });
  } else if (type === SAVE && !room.confirmed) {
    return;
  } else if (player === 0) {
    room.effect(source, type, data);
  } else {
    const seat = seatOf(state, player);
    if (seat) room.emit(type, data, seat.id);
  }
}

/** Rollback tells effects apart by source, type and count, so the source has all that makes one another's equal. */
function sourceOf(entity: string, name: string): string {
  const source = `${entity}/${caller().use}/${name}`;
  return source.length > MAX_SOURCE ? `${source.slice(0, MAX_SOURCE - 24)}${source.slice(-24)}` : source;
}

function audienceOf(stage: Stage, what: string, player: unknown): number {
  return player === undefined ? 0 : check.whole(`${what}: player`, player, 1, stage.blueprint.maxPlayers);
}

/** An effect belongs to the entity that it is at, so that one drone's does not renumber the rest of its batch's. */
function play(type: keyof SceneEvents, op: "play" | "emit", name: string, given: unknown): EffectHandle {
  const stage = writing();
  if (!stage) return "";
  const { state } = stage;
  const { node, behavior } = caller();
  const checks = type === "scene:audio" ? SOUND : PARTICLES;
  const what = `${checks === SOUND ? "audio" : "particles"}.${op}`;
  const known = Object.keys(checks);
  const options = check.object(`${what}: the options`, given ?? {}, [...known, "player"]);
  const data: check.Members & { at?: Place } = { op, name: check.name(`${what}: the name`, name) };
  for (const key of known) {
    const value = options[key] ?? (key === "at" && checks === PARTICLES ? node.handle : undefined);
    if (value !== undefined) data[key] = checks[key]?.(`${what}: ${key}`, value);
  }
  const player = audienceOf(stage, what, options.player);
  const { id, record } = data.at?.entity ? stage.node(data.at.entity) : node;
  let handle = "";
  if (op === "play") {
    const counter = behavior.confirmedOnly ? "finalEffects" : "effects";
    record[counter] = (record[counter] ?? 0) + 1;
    data.handle = handle = `${id}${behavior.confirmedOnly ? "!" : ":"}${record[counter]}`;
  }
  if (++state.effects <= MAX_EFFECTS) {
    send(stage, { source: sourceOf(id, name), type, data, player });
  } else if (state.effects === MAX_EFFECTS + 1) {
    stage.room.log(`this tick has ${MAX_EFFECTS} sounds and particles; "${name}" and the rest are left out`);
  }
  return handle;
}

function stop(type: keyof SceneEvents, handle: EffectHandle): void {
  const stage = writing();
  if (!stage || !check.text("stop: the handle", handle)) return;
  send(stage, { source: handle.slice(-MAX_SOURCE), type, data: { op: "stop", handle }, player: 0 });
}

export const audio = service<Audio>("ctx.audio", {
  play: (name, options) => play("scene:audio", "play", name, options),
  stop: (handle) => stop("scene:audio", handle),
});

export const particles = service<Particles>("ctx.particles", {
  emit(name, options) {
    play("scene:particles", "emit", name, options);
  },
  play: (name, options) => play("scene:particles", "play", name, options),
  stop: (handle) => stop("scene:particles", handle),
});

function tell(what: string, type: string, name: string, data: unknown, options: unknown): void {
  const stage = writing();
  if (!stage) return;
  const player = audienceOf(stage, what, check.object(`${what}: the options`, options ?? {}, ["player"]).player);
  send(stage, { source: sourceOf(caller().node.id, check.name(`${what}: the name`, name)), type, data, player });
}

export const save = service<Save>("ctx.save", {
  set: (key, value, options) => tell("save.set", SAVE, key, { op: "set", key, value }, options),
  remove: (key, options) => tell("save.remove", SAVE, key, { op: "remove", key }, options),
});

export const page = service<Page>("ctx.page", {
  emit(name, data, options) {
    if (/^(\$|scene:)/.test(name))
      check.refuse("page.emit: the name", name, "one that starts with neither $ nor scene:");
    tell("page.emit", name, name, data, options);
  },
  set(key, value) {
    const data = writing()?.room.shared.data;
    check.name("page.set: the key", key);
    if (data && value === undefined) delete data[key];
    else if (data) data[key] = check.copy("page.set: value", value, true);
  },
});
