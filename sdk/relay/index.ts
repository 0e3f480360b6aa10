// `sametick/relay`: plays in a lobby where each player simulates their own actor. docs/relay-sdk.md is its reference.

export type { Reason } from "../netcode/relay/messages.ts";
export type { BodyProxy } from "../netcode/relay/proxies.ts";
export type { Player } from "../netcode/relay/roster.ts";
export { type Body, type Layout, newState, type Pose, type State } from "../netcode/relay/state.ts";
export type { Telemetry } from "../netcode/relay/telemetry.ts";
export { SessionError, type Transport } from "../seats/protocol.ts";
export type { Status, StatusChange } from "../session/session.ts";
export type { Quat, Vec3 } from "../sim/physics/types.ts";
export { type Lobby, type LobbyPage, listLobbies } from "./lobbies.ts";
export type { ListOptions, NewLobby, RelayGame, RelayOptions } from "./options.ts";
export { captureBody, ProxyBodies } from "./proxybodies.ts";
export { connectRelay, type Relay, type RelayEvents } from "./relay.ts";
