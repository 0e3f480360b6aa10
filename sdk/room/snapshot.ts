// A room between two ticks, as Go's room encodes it. The history that only a rewind needs is empty under rollback.

import { BITS, MAX_DATA, MAX_MAGNITUDE, MAX_NAME, TABLE } from "../field/field.ts";
import type { Schema } from "../field/schema.ts";
import { classOf } from "../value/classify.ts";
import type { Output } from "../value/output.ts";
import { readMarked } from "../value/revive.ts";
import { STATE_DEPTH, TAG_ARRAY, TAG_OBJECT } from "../value/value.ts";
import { ValueProblem } from "../value/write.ts";
import { NO_BYTES } from "../wire/bytes.ts";
import * as arg from "./args.ts";
import { type Round, sameSchema } from "./config.ts";
import { stored } from "./fields.ts";
import { Seat, type Strikes } from "./players.ts";
import { MAX_PULL } from "./shots.ts";
import type { Stage } from "./stage.ts";
import { MAX_STATE, type State } from "./state.ts";
import { Table } from "./table.ts";

/** A player's members, in their order. */
const OF_PLAYER = [
  "id",
  "uid",
  "name",
  "guest",
  "data",
  "spectator",
  "seat",
  "away",
  "team",
  "body",
  "viewpoint",
  "frozen",
  "inputs",
  "seq",
  "launches",
  "commands",
  "faults",
] as const;

/** The room's own numbers and texts, which are replaced and never changed. */
export const OF_ROOM = ["tick", "startedAt", "locked", "metadata", "reports", "faults", "closing"] as const;

type Simple = string | number | boolean | Uint8Array | ArrayLike<number>;

function writeSimple(out: Output, value: Simple): void {
  if (typeof value === "string") out.text(value);
  else if (typeof value === "number") out.number(value);
  else if (typeof value === "boolean") out.boolean(value);
  else if (value instanceof Uint8Array && value.length === 0) out.null();
  else if (value instanceof Uint8Array) out.bytes(value);
  else {
    out.head(TAG_ARRAY, value.length);
    for (let i = 0; i < value.length; i++) out.number(value[i] as number);
  }
}

/** Throws an `Error` that names the field, if the state holds something that could not be restored. */
export function writeSnapshot(stage: Stage, state: State): Uint8Array {
  const out = state.writer.begin(MAX_STATE);
  const member = (name: string, value: Simple): void => writeSimple(out.key(name), value);
  out.head(TAG_OBJECT, 2);
  out.key("room").head(TAG_OBJECT, 10);
  member("tick", stage.tick);
  member("startedAt", stage.startedAt);
  member("options", stage.round.options);
  member("random", stage.random.words);
  out.key("listing").head(TAG_OBJECT, 2);
  member("locked", stage.locked);
  member("metadata", stage.metadata);
  member("reports", stage.reports);
  member("faults", stage.faults);
  member("closing", stage.closing);
  out.key("players").head(TAG_ARRAY, stage.players.seats.length);
  for (const seat of stage.players.seats) {
    out.head(TAG_OBJECT, OF_PLAYER.length + 1);
    for (const name of OF_PLAYER) member(name, seat[name]);
    member("trail", []);
  }
  writeEntities(out.key("entities"), stage.table, stage.round.schema);
  out.key("state");
  try {
    state.write(STATE_DEPTH - 1);
    return state.writer.finish().take();
  } catch (thrown) {
    throw thrown instanceof ValueProblem ? new Error(`snapshot: ${ValueProblem.within(thrown, ".state")}`) : thrown;
  }
}

function writeEntities(out: Output, table: Table, { added }: Schema): void {
  const custom = added
    .map(({ name }, i) => ({ name, at: TABLE.length + i }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const otherMembers = 10;
  out.head(TAG_ARRAY, table.count);
  for (const row of table.list()) {
    out.head(TAG_OBJECT, TABLE.length + otherMembers);
    out.key("id").text(row.id);
    out.key("kind").text(row.kind);
    out.key("owner").text(row.owner);
    for (let i = 0; i < TABLE.length; i++) out.key(TABLE[i]?.name as string).number(row.numbers[i] as number);
    out.key("data").text(row.data);
    out.key("t0").number(row.t0);
    out.key("g").number(row.g);
    out.key("src").text(row.src);
    if (custom.length === 0) out.key("custom").null();
    else out.key("custom").head(TAG_OBJECT, custom.length);
    for (const { name, at } of custom) out.key(name).number(row.numbers[at] as number);
    out.key("audience").head(TAG_OBJECT, 3);
    out.key("scope").number(row.audience.scope);
    out.key("team").number(row.audience.team);
    out.key("players").text(row.audience.players);
    out.key("past").head(TAG_ARRAY, 0);
  }
}

type Saved = Record<string, unknown>;

/** Checks all of a snapshot, and only then puts it in the room. */
export function readSnapshot(stage: Stage, state: State, snapshot: Uint8Array): void {
  const root = readMarked(snapshot) as Saved | null;
  // The first format has no such member.
  if (root?.format !== undefined)
    throw new Error("a later release wrote it, and this one reads only snapshots of format 1");
  if (classOf(root?.room) !== "plain") throw new Error("it is not a room's snapshot");
  const saved = root?.room as Saved;
  const round = stage.game.setUp(like("options", NO_BYTES, saved.options));
  if (!sameSchema(round, stage.round)) throw new Error("its fields or axes are not this room's");
  const flat = { ...saved, ...(saved.listing as Saved) };
  const own = Object.fromEntries(OF_ROOM.map((name) => [name, like(name, stage[name], flat[name])]));
  const { tick, startedAt } = own as Pick<Stage, "tick" | "startedAt">;
  const random = like("random", [...stage.random.words], saved.random);
  const [players, entities] = [listOf("players", saved.players), listOf("entities", saved.entities)];
  const { maxPlayers, maxEntities } = round.config;
  if (!(startedAt >= 0 && startedAt <= tick) || players.length > maxPlayers || entities.length > maxEntities) {
    throw new Error("its tick, players or entities are past this room's limits");
  }
  const seats = readPlayers(players, round);
  const table = readEntities(entities, round, tick);
  state.set(state.read(root?.state));
  Object.assign(stage, own);
  stage.round = round;
  stage.random.words.set(random);
  stage.players.seats = seats;
  stage.table.copyFrom(table);
}

/** Returns a saved value, if it is of the same type as a sample. */
function like<Value extends Simple | Strikes>(name: string, sample: Value, saved: unknown): Value {
  const value = sample instanceof Uint8Array ? (saved ?? NO_BYTES) : saved;
  const fits = Array.isArray(sample)
    ? Array.isArray(value) && value.length === sample.length && value.every(Number.isSafeInteger)
    : typeof value === typeof sample && value instanceof Uint8Array === sample instanceof Uint8Array;
  if (!fits || (typeof value === "number" && !Number.isSafeInteger(value))) {
    throw new Error(`its ${name} is missing, or of the wrong type`);
  }
  return value as Value;
}

function listOf(name: string, saved: unknown): Saved[] {
  if (Array.isArray(saved) && saved.every((item) => classOf(item) === "plain")) return saved;
  throw new Error(`its ${name} are not a list of objects`);
}

function readPlayers(players: Saved[], { config }: Round): Seat[] {
  const seats: Seat[] = [];
  for (const saved of players) {
    const seat = new Seat({ id: "" });
    for (const name of OF_PLAYER) Object.assign(seat, { [name]: like(`player's ${name}`, seat[name], saved[name]) });
    const inOrder = seat.seat > (seats.at(-1)?.seat ?? 0) && seat.seat <= config.maxPlayers;
    if (!inOrder || seats.some(({ id }) => id === seat.id)) {
      throw new Error(`player "${seat.id}" is listed twice, or out of seat order`);
    }
    seats.push(seat);
  }
  return seats;
}

function readEntities(entities: Saved[], { schema }: Round, tick: number): Table {
  const table = new Table(schema.fields.length);
  for (const saved of entities) {
    const id = arg.text("an entity's id", saved.id, arg.MAX_ID);
    if (id === "" || table.find(id)) throw new Error(`the entity id "${id}" is empty or listed twice`);
    const what = (name: string): string => `entity "${id}": ${name}`;
    const row = table.add(id, table.blank);
    for (const [i, { name, unit }] of schema.fields.entries()) {
      row.numbers[i] = stored(
        what(name),
        unit,
        i < TABLE.length ? saved[name] : (saved.custom as Saved | null)?.[name],
      );
    }
    row.kind = arg.text(what("kind"), saved.kind, MAX_NAME);
    row.owner = arg.text(what("owner"), saved.owner, MAX_NAME);
    row.data = arg.text(what("data"), saved.data, MAX_DATA);
    row.src = arg.text(what("src"), saved.src, MAX_DATA);
    row.t0 = like(what("t0"), 0, saved.t0);
    row.g = arg.number(what("g"), saved.g);
    const audience = (saved.audience ?? {}) as Saved;
    row.audience = {
      scope: stored(what("audience"), BITS, audience.scope),
      team: arg.integer(what("team"), audience.team),
      players: arg.text(what("audience"), audience.players, MAX_MAGNITUDE),
    };
    if (row.t0 < 0 || row.t0 > tick || (row.t0 > 0 && row.owner !== "") || !(row.g >= 0 && row.g <= MAX_PULL)) {
      throw new Error(what("its launch is out of range"));
    }
  }
  return table;
}
