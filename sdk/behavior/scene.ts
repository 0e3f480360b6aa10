// A scene as a room's hooks.

import type { RoomModule } from "../module/room.ts";
import { Blueprint } from "./blueprint.ts";
import * as check from "./check.ts";
import { send } from "./effects.ts";
import { deliver, deliverAll, fireTimers, keepEvents } from "./events.ts";
import { disposeAll, populate, updateAll } from "./lifecycle.ts";
import type { SceneData } from "./scenedata.ts";
import { addSeat, emptySeat, fillSeat, recordInput } from "./seats.ts";
import { Stage } from "./stage.ts";
import type { Room, SceneRoomTypes } from "./state.ts";
import { HUD } from "./ui.ts";

const NO_AXES: readonly string[] = [];

/** The scenes that one function's options made, and that are kept for the next room. */
const REMEMBERED_SCENES = 8;

type Options = Readonly<Record<string, unknown>>;

/**
 * Declares a scene, and checks it. Make what it returns the module's default export. A function makes the scene from
 * a room's options, which cannot be trusted: throw an `Error` to turn them down. Loading calls it with `{}`.
 */
export function defineScene(scene: SceneData | ((options: Options) => SceneData)): RoomModule {
  const standard = new Blueprint(typeof scene === "function" ? scene({}) : scene);
  const blueprints = new Map<string, Blueprint>();
  const stages = new WeakMap<Room, Stage>();

  function blueprintFor(options: Options): Blueprint {
    const key = JSON.stringify(options);
    if (typeof scene !== "function" || key === "{}") return standard;
    const blueprint = blueprints.get(key) ?? new Blueprint(scene(options));
    if (blueprints.size === REMEMBERED_SCENES) blueprints.clear();
    blueprints.set(key, blueprint);
    return blueprint;
  }

  function stageOf(room: Room): Stage {
    const stage = stages.get(room) ?? new Stage(blueprintFor(room.options), room);
    stages.set(room, stage);
    return stage;
  }

  function enter(room: Room, body: (stage: Stage) => void): void {
    stageOf(room).enter(body);
  }

  const module: RoomModule<SceneRoomTypes> = {
    contract: 1,
    config: standard.config,
    world: standard.world,
    setup(options) {
      const { config, world } = blueprintFor(options);
      return config === standard.config ? undefined : { config, world: world ?? {} };
    },
    init(room) {
      reset(room, blueprintFor(room.options));
      enter(room, begin);
    },
    onJoin(room, { id, seat }) {
      if (room.state.seats.some((other) => other.id === id)) return;
      enter(room, (stage) => {
        const added = addSeat(stage, seat, id);
        if (!stage.blueprint.joinByPress) fillSeat(stage, added, true);
      });
    },
    onLeave(room, { seat }) {
      enter(room, (stage) => emptySeat(stage, seat));
    },
    onInput(room, id, input) {
      const seat = room.state.seats.find((other) => other.id === id);
      if (!seat) return;
      recordInput(seat, input, stageOf(room).blueprint.config.inputs ?? NO_AXES);
      if (seat.waiting && (input.buttons || input.moveX || input.moveY))
        enter(room, (stage) => fillSeat(stage, seat, true));
    },
    // It is delivered here and not queued, so that what it makes a behaviour throw counts against its sender.
    onCommand(room, id, name, data) {
      const command = { player: room.player(id)?.seat ?? 0, name, data };
      enter(room, (stage) => deliver(stage, { name: "command", data: command, from: "", to: "" }));
    },
    onMessage(room, name, data) {
      room.state.events.push({ name: "message", data: { name, data }, from: "", to: "" });
    },
    step(room) {
      enter(room, step);
    },
    onClose(room) {
      enter(room, disposeAll);
    },
  };
  return module as unknown as RoomModule;
}

function reset(room: Room, blueprint: Blueprint): void {
  room.state = {
    seed: (room.random() * 4294967296) | 0,
    entities: [],
    behaviors: [],
    seats: [],
    figures: Array.from({ length: blueprint.maxPlayers }, () => ""),
    events: [],
    timers: [],
    lastTimer: 0,
    serials: {},
    requests: [],
    effects: 0,
    backlog: false,
    swept: true,
    restarting: false,
  };
  const screens = Object.fromEntries(blueprint.screens.map((screen) => [screen.screen, check.copy("", screen)]));
  room.shared = { hud: { slots: {} }, screens, stack: [HUD], seats: [], animations: {}, data: {} };
}

function begin(stage: Stage): void {
  const { room, waiting } = stage;
  for (const { id, seat } of room.players) {
    const added = addSeat(stage, seat, id);
    if (!waiting.includes(seat)) fillSeat(stage, added, false);
  }
  populate(stage);
  keepEvents(stage);
}

function step(stage: Stage): void {
  const { state, room } = stage;
  if (state.requests.length > 0) for (const request of state.requests.splice(0)) send(stage, request);
  updateAll(stage);
  fireTimers(stage);
  deliverAll(stage);
  keepEvents(stage);
  for (const seat of state.seats) seat.pressed = seat.released = 0;
  if (state.restarting) {
    stage.waiting = state.seats.filter((seat) => seat.waiting).map(({ player }) => player);
    room.restart();
    disposeAll(stage);
  }
  state.effects = 0;
}
