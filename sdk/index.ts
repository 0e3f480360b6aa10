// `sametick`: plays on a Sametick server from a page, or from Node. docs/sdk.md is its reference.

export { connect, connect as connectAuthority } from "./client/connect.ts";
export type { EventInfo, Listener, ListenOptions } from "./client/events.ts";
export type { ListOptions, RoomListing, RoomPage } from "./client/listing.ts";
export type { Confirmed, Sync } from "./client/model.ts";
export type { ConnectOptions, Token } from "./client/options.ts";
export type { Prediction, PredictionStatus } from "./client/predict.ts";
export type { Room } from "./client/reload.ts";
export { findRoom, listRooms } from "./client/rooms.ts";
export type { Refusal, SendOptions, Session } from "./client/session.ts";
export type { Entity } from "./field/entity.ts";
export type { GameTypes } from "./field/game.ts";
export type { Player } from "./netcode/authority/authority.ts";
export type { Controls, Step, StepInput } from "./netcode/authority/movement.ts";
export type { Launch } from "./netcode/authority/shots.ts";
export type { Telemetry } from "./netcode/authority/telemetry.ts";
export type { Mismatch } from "./netcode/rollback/rollback.ts";
export { type Party, SessionError, type Transport } from "./seats/protocol.ts";
export type { Status, StatusChange } from "./session/session.ts";
export { type World, WorldError, type WorldSpec } from "./sim/collide.ts";
export type { Input } from "./sim/input.ts";
