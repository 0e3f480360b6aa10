import { type ConnectOptions, checkMembers, joinAddresses, type Rule, TEXT } from "../client/options.ts";
import { MAX_CAPACITY, MAX_DEFINITION, MAX_NAME } from "../netcode/relay/messages.ts";
import type { Config } from "../netcode/relay/peer.ts";
import { type Layout, MAX_PARTS, newPose, type Pose, poseProblem } from "../netcode/relay/state.ts";
import type { Transport } from "../seats/protocol.ts";
import { bytesOf, textOf } from "../wire/bytes.ts";

/** Metres. */
const DEFAULT_RADIUS = 0.5;
const MAX_PAGE = 100;

/** Describes a game. One object serves `listLobbies` and `connectRelay`. */
export interface RelayGame {
  /** Servers' http(s) addresses, tried in turn. The default is the page's origin. */
  urls?: readonly string[];
  /** The game's namespace. Lobbies of other games are never listed. */
  game: string;
  /** The map, the physics and the layout must be the lobby's, or a join is refused. */
  map?: string;
  /** Any text that changes with the physical definitions, such as their hash. */
  physics?: string;
  layout: Layout;
  /** Those that this page can draw. The first stands in for any other. */
  outfits?: readonly string[];
  rigs?: readonly string[];
  /** Stands in for the anchors of an unknown rig, and for those that have not arrived. */
  idlePose?: readonly Pose[];
  /** Of each body's bounding sphere, in metres; 0.5 by default. */
  radii?: readonly number[];
}

export interface ListOptions extends RelayGame {
  /** Lobbies in a page, from 1 to 100; 20 by default. */
  limit?: number;
  /** The last page's `next`. */
  after?: string;
}

export interface NewLobby {
  name?: string;
  /** From 1 to 64; 10 by default. */
  maxPlayers?: number;
  /** Keeps it out of the list, so that only its code finds it. */
  private?: boolean;
}

/** It needs either `code` or `create`. */
export interface RelayOptions extends RelayGame {
  /** The lobby to join. Spaces and hyphens are ignored. */
  code?: string;
  create?: NewLobby;
  /** What other players see. A token's name takes the place of this one. */
  name?: string;
  outfit?: string;
  rig?: string;
  /** A token for the server's `Authenticate`, or a function that gives one. */
  auth?: ConnectOptions["auth"];
  /** `"webtransport"` tries that first, and falls back on WebSocket without a word. The default is `"ws"`. */
  transport?: Transport;
}

function text(limit: number): Rule {
  const holds = (value: unknown): boolean =>
    typeof value === "string" && bytesOf(value).length <= limit && textOf(bytesOf(value)) === value;
  return [`text of at most ${limit} bytes of UTF-8`, holds];
}

function whole(least: number, most: number): Rule {
  const holds = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
  return [`a whole number from ${least} to ${most}`, holds];
}

function listOf(wanted: string, holds: (item: never) => boolean): Rule {
  return [`an array of ${wanted}`, (value) => Array.isArray(value) && value.every((item) => holds(item as never))];
}

const OBJECT: Rule = ["an object", (value) => typeof value === "object"];

const GAME: Record<keyof RelayGame, Rule> = {
  urls: ["an array of addresses", Array.isArray],
  game: text(MAX_DEFINITION),
  map: text(MAX_DEFINITION),
  physics: text(MAX_DEFINITION),
  layout: OBJECT,
  outfits: listOf("strings", TEXT[1]),
  rigs: listOf("strings", TEXT[1]),
  idlePose: listOf("finite poses", (pose: Pose) => !poseProblem(pose)),
  radii: listOf("finite numbers, from 0 up", (radius: number) => Number.isFinite(radius) && radius >= 0),
};

const LIST: Record<keyof ListOptions, Rule> = { ...GAME, limit: whole(1, MAX_PAGE), after: TEXT };

const CONNECT: Record<keyof RelayOptions, Rule> = {
  ...GAME,
  code: TEXT,
  create: OBJECT,
  name: text(MAX_NAME),
  outfit: text(MAX_NAME),
  rig: text(MAX_NAME),
  auth: ["a token, or a function that gives one", (value) => typeof value === "string" || typeof value === "function"],
  transport: ['"ws" or "webtransport"', (value) => value === "ws" || value === "webtransport"],
};

const NEW_LOBBY: Record<keyof NewLobby, Rule> = {
  name: text(MAX_NAME),
  maxPlayers: whole(1, MAX_CAPACITY),
  private: ["true or false", (value) => typeof value === "boolean"],
};

/** A game with its defaults, and the addresses under which its servers' routes lie. */
export interface Settled extends Config {
  bases: readonly URL[];
}

function settle(call: string, options: RelayGame, rules: Record<string, Rule>): Settled {
  const refuse = (problem: string): never => {
    throw new TypeError(`${call}: ${problem}`);
  };
  checkMembers(call, options, rules);
  if (!options.game) refuse('option "game" is needed: the name that sets this game\'s lobbies apart');
  if (!options.layout) refuse('option "layout" is needed, such as { bodies: 12, anchors: 0 }');
  checkMembers(call, options.layout, { bodies: whole(0, MAX_PARTS), anchors: whole(0, MAX_PARTS) }, "layout.");
  const [bodies, anchors] = [options.layout.bodies ?? 0, options.layout.anchors ?? 0];
  const radii = options.radii ?? Array.from({ length: bodies }, () => DEFAULT_RADIUS);
  const idlePose = options.idlePose ?? Array.from({ length: anchors }, newPose);
  if (radii.length !== bodies) refuse(`there are ${radii.length} radii for ${bodies} bodies; give one for each`);
  if (idlePose.length !== anchors) refuse(`the idle pose has ${idlePose.length} anchors; the layout has ${anchors}`);
  let bases: URL[] = [];
  try {
    bases = joinAddresses(options.urls).map((join) => new URL("lobbies/", join));
  } catch (error) {
    refuse((error as Error).message.replace("connect: ", ""));
  }
  const [map, physics, outfits, rigs] = [options.map ?? "", options.physics ?? "", options.outfits, options.rigs];
  const layout = { bodies, anchors };
  return { bases, game: options.game, map, physics, layout, radii, idlePose, outfits: outfits ?? [], rigs: rigs ?? [] };
}

export function settleList(options: ListOptions): Settled {
  return settle("listLobbies", options, LIST);
}

export function settleConnect(options: RelayOptions): Settled {
  const settled = settle("connectRelay", options, CONNECT);
  if (options.create) checkMembers("connectRelay", options.create, NEW_LOBBY, "create.");
  if ((typeof options.code === "string") === !!options.create) {
    throw new TypeError('connectRelay: give either "code", to join a lobby, or "create", to make one');
  }
  return settled;
}
