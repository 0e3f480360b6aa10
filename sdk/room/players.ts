import { readMessage } from "../value/revive.ts";
import { NO_BYTES } from "../wire/bytes.ts";
import * as arg from "./args.ts";
import type { Join, Leave } from "./frame.ts";
import { makeLive } from "./live.ts";
import { quoted } from "./refuse.ts";

/** The ticks of the last two faults, the older first. */
export type Strikes = readonly [number, number];

export const NO_STRIKES: Strikes = [0, 0];

/** Someone who holds a seat, or asks for one. Each member is replaced and never changed, so a shallow copy is whole. */
export class Seat {
  id: string;
  uid: string;
  name: string;
  guest: boolean;
  data: Uint8Array;
  spectator: boolean;
  seat = 0;
  away = false;
  team = 0;
  body = "";
  viewpoint = "";
  frozen = false;
  inputs = 0;
  seq = 0;
  /** By inputs numbered `seq`. */
  launches = 0;
  commands = 0;
  faults = NO_STRIKES;
  /** Their private data as last accepted. */
  private = NO_BYTES;
  /** Of this tick's events that were not for everyone. */
  heardEvents = 0;
  heardBytes = 0;
  /** Set when they are to go at the tick's end. */
  leave: Leave | undefined = undefined;

  constructor(join: Join) {
    this.id = join.id;
    this.uid = join.uid ?? "";
    this.name = join.name ?? "";
    this.guest = join.guest ?? false;
    this.data = join.data ?? NO_BYTES;
    this.spectator = join.spectator ?? false;
  }

  copy(): Seat {
    return Object.assign(new Seat(this), this);
  }

  dismiss(message: string): void {
    this.leave ??= { player: this.id, reason: "revoked", message };
  }
}

/** A room's players, and the objects that a script knows them by. */
export class Players {
  /** In seat order. */
  seats: Seat[] = [];
  /** Whom the running hook is about. They may have no seat. */
  subject: Seat | undefined;
  /** Each `player.private` that has been asked for, by their id. */
  private = new Map<string, unknown>();
  readonly #clock: { readonly run: number };
  readonly #handles = new Map<string, Player>();

  constructor(clock: { readonly run: number }) {
    this.#clock = clock;
  }

  find(id: string): Seat | undefined {
    for (const seat of this.seats) if (seat.id === id) return seat;
    return undefined;
  }

  /** The seated player that an argument is, or is the id of. */
  given(what: string, value: unknown): Seat | undefined {
    return this.find(arg.id(what, value, arg.A_PLAYER));
  }

  team(team: number): Seat[] {
    return this.seats.filter((seat) => seat.team === team);
  }

  hand(seat: Seat | undefined): object | undefined {
    if (!seat) return undefined;
    const player = this.#handles.get(seat.id) ?? new Player(seat.id, this);
    this.#handles.set(seat.id, player);
    return player;
  }

  need(id: string): Seat {
    if (this.#clock.run === 0)
      throw new TypeError(`the player ${quoted(id)} can be used only in hooks that are given ctx`);
    const seat = this.subject?.id === id ? this.subject : this.find(id);
    if (seat) return seat;
    throw new TypeError(`the player ${quoted(id)} has left; keep their id, and ask ctx.player in each hook`);
  }

  /** Undefined is none. */
  setPrivate(id: string, value: unknown): void {
    if (value === undefined) this.private.delete(id);
    else this.private.set(id, value);
  }

  /** Drops the object of one who has no seat. */
  release(id: string): void {
    this.#handles.delete(id);
  }
}

type Read = (seat: Seat, players: Players) => unknown;
type Write = (seat: Seat, value: unknown, players: Players) => unknown;

function entityId(name: string, value: unknown): string {
  if (value === undefined || value === null) return "";
  return arg.liveId(value, arg.AN_ENTITY) ?? arg.text(name, value, arg.MAX_ID);
}

/** Private data is made when it is first asked for, so that a game without any has none in its snapshots. */
function readPrivate({ id }: Seat, players: Players): unknown {
  if (!players.private.has(id)) players.private.set(id, {});
  return players.private.get(id);
}

const MEMBERS: Record<string, [Read, Write?]> = {
  id: [(seat) => seat.id],
  seat: [(seat) => seat.seat],
  uid: [(seat) => seat.uid],
  guest: [(seat) => seat.guest],
  name: [(seat) => seat.name],
  away: [(seat) => seat.away],
  data: [(seat) => readMessage(seat.data) ?? {}],
  spectator: [(seat) => seat.spectator],
  team: [(seat) => seat.team, (seat, value) => Object.assign(seat, { team: arg.integer("team", value) })],
  body: [(seat) => seat.body, (seat, value) => Object.assign(seat, { body: entityId("body", value) })],
  viewpoint: [
    (seat) => seat.viewpoint,
    (seat, value) => Object.assign(seat, { viewpoint: entityId("viewpoint", value) }),
  ],
  frozen: [(seat) => seat.frozen, (seat, value) => Object.assign(seat, { frozen: arg.boolean("frozen", value) })],
  private: [readPrivate, (seat, value, players) => players.setPrivate(seat.id, value)],
};

/** It stands for an id, which can be read even when the rest has gone. */
class Player {
  readonly #id: string;
  readonly #players: Players;

  static readonly #accessors: PropertyDescriptorMap = Object.fromEntries(
    Object.entries(MEMBERS).map(([name, [read, write]]) => [
      name,
      {
        enumerable: true,
        get(this: Player): unknown {
          return name === "id" ? this.#id : read(this.#players.need(this.#id), this.#players);
        },
        set(this: Player, value: unknown): void {
          const seat = this.#players.need(this.#id);
          if (!write) throw new TypeError(`a player's ${name} is read-only`);
          write(seat, value, this.#players);
        },
      },
    ]),
  );

  constructor(id: string, players: Players) {
    this.#id = id;
    this.#players = players;
    Object.defineProperties(this, Player.#accessors);
  }
}

makeLive(Player.prototype, arg.A_PLAYER, "Keep your own data in ctx.state");
