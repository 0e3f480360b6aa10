// Who sits where, which figure they drive, and what they are pressing.

import type { InputData } from "../module/types.ts";
import { turnInput } from "../sim/turned.ts";
import type { BehaviorCtx, Seat } from "./behavior.ts";
import * as check from "./check.ts";
import { service } from "./engine.ts";
import { reading } from "./running.ts";
import type { Players, SeatInput } from "./services.ts";
import type { Node, Stage } from "./stage.ts";
import type { SceneState, SeatRecord } from "./state.ts";

export function isScripted({ record, template }: Node): boolean {
  return record.scripted ?? template.controller?.scripted ?? false;
}

export function isOff({ record, template }: Node): boolean {
  return record.off ?? template.controller?.off ?? false;
}

function newSeat(player: number, id: string, waiting: boolean, axes: number[]): SeatRecord {
  const still = { moveX: 0, moveY: 0, moveZ: 0, yaw: 0, pitch: 0, buttons: 0, pressed: 0, released: 0 };
  return { player, id, waiting, ...still, axes };
}

const EMPTY_SEAT = newSeat(0, "", true, []);

/** A seat that is filled. */
export function seatOf({ seats }: SceneState, player: number): SeatRecord | undefined {
  for (let i = 0; i < seats.length; i++) {
    const seat = seats[i] as SeatRecord;
    if (seat.player === player && !seat.waiting) return seat;
  }
  return undefined;
}

/** Gives a seat's player its figure as their body, if the seat drives it, and tells pages who sits where. */
export function bindSeat(stage: Stage, player: number): void {
  const { state, room } = stage;
  const seat = seatOf(state, player);
  const holder = seat && room.player(seat.id);
  const figure = stage.byId.get(state.figures[player - 1] ?? "");
  const driven = holder !== undefined && figure !== undefined && !isScripted(figure);
  if (figure) stage.body(figure.id).owner = driven ? holder.id : "";
  if (holder) {
    holder.viewpoint = figure?.id ?? "";
    holder.frozen = driven && isOff(figure);
  }
  const others = room.shared.seats.filter((info) => info.player !== player);
  if (holder) others.push({ player, id: holder.id, name: holder.name, entity: figure?.id ?? "" });
  room.shared.seats = others.sort((a, b) => a.player - b.player);
}

function announce(stage: Stage, name: string, player: number): void {
  const info = stage.room.shared.seats.find((other) => other.player === player);
  if (info) stage.state.events.push({ name, data: { ...info }, from: "", to: "" });
}

/** Notes a player of the room. Their seat is not filled until `fillSeat`. */
export function addSeat({ state, blueprint }: Stage, player: number, id: string): SeatRecord {
  const seat = newSeat(
    player,
    id,
    true,
    (blueprint.config.inputs ?? []).map(() => 0),
  );
  state.seats.splice(state.seats.filter((other) => other.player < player).length, 0, seat);
  return seat;
}

/** A seat that outlives a restart is no news. */
export function fillSeat(stage: Stage, seat: SeatRecord, isNews: boolean): void {
  seat.waiting = false;
  bindSeat(stage, seat.player);
  if (isNews) announce(stage, "player-joined", seat.player);
}

export function emptySeat(stage: Stage, player: number): void {
  const { state } = stage;
  announce(stage, "player-left", player);
  state.seats = state.seats.filter((seat) => seat.player !== player);
  bindSeat(stage, player);
  const figure = stage.byId.get(state.figures[player - 1] ?? "");
  if (figure && !isScripted(figure)) figure.handle.velocity = [0, 0, 0]; // nothing steps it now, so pages must not
}

/** Under authority a tick may bring several inputs, and a press in any of them counts. */
export function recordInput(seat: SeatRecord, input: InputData, axes: readonly string[]): void {
  const { buttons } = input;
  seat.pressed |= buttons & ~seat.buttons;
  seat.released |= seat.buttons & ~buttons;
  seat.buttons = buttons;
  seat.moveX = input.moveX;
  seat.moveY = input.moveY;
  seat.moveZ = input.moveZ;
  seat.yaw = input.yaw;
  seat.pitch = input.pitch;
  for (let i = 0; i < axes.length; i++) seat.axes[i] = Reflect.get(input, axes[i] as string);
}

interface Controls {
  input: SeatInput;
  camera: BehaviorCtx["camera"];
}

/** By seat. They hold nothing but its number. */
const controls: Controls[] = [];

export function inputOf(player: number): Controls {
  controls[player] ??= newControls(() => seatOf(reading().state, player) ?? EMPTY_SEAT);
  return controls[player];
}

function newControls(seat: () => SeatRecord): Controls {
  const input = service<SeatInput>("ctx.input", {
    get moveX() {
      return seat().moveX;
    },
    get moveY() {
      return seat().moveY;
    },
    get moveZ() {
      return seat().moveZ;
    },
    get worldX() {
      return turnInput(seat()).moveX;
    },
    get worldY() {
      return turnInput(seat()).moveY;
    },
    get yaw() {
      return seat().yaw;
    },
    get pitch() {
      return seat().pitch;
    },
    get buttons() {
      return seat().buttons;
    },
    held: (buttons) => (seat().buttons & bits(buttons)) !== 0,
    pressed: (buttons) => (seat().pressed & bits(buttons)) !== 0,
    released: (buttons) => (seat().released & bits(buttons)) !== 0,
    axis(name) {
      const names = reading().blueprint.config.inputs ?? [];
      return seat().axes[names.indexOf(check.oneOf("input.axis: the name", name, names))] ?? 0;
    },
  });
  const camera = service("ctx.camera", {
    get viewYaw() {
      return seat().yaw;
    },
    get viewPitch() {
      return seat().pitch;
    },
  });
  return { input, camera };
}

function bits(buttons: number): number {
  return typeof buttons === "number" ? buttons : check.refuse("the button", buttons, "its bit, such as 8");
}

export const players = service<Players>("ctx.players", {
  list: (): Seat[] => reading().room.shared.seats.map((info) => ({ ...info })),
  input: (player) => inputOf(check.whole("players.input: the player", player, 1, reading().blueprint.maxPlayers)).input,
});
