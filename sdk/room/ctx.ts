import { MAX_DATA, MAX_NAME } from "../field/field.ts";
import type { Ctx } from "../module/ctx.ts";
import { classOf, ownValue } from "../value/classify.ts";
import { Copier } from "../value/copy.ts";
import { readMessage } from "../value/revive.ts";
import { byteLength } from "../value/text.ts";
import * as arg from "./args.ts";
import { type Round, sameSchema } from "./config.ts";
import { entitiesOf } from "./entities.ts";
import type { Header } from "./frame.ts";
import { MAX_OPTIONS } from "./game.ts";
import { emit, encodeWithin, report } from "./mail.ts";
import type { Seat } from "./players.ts";
import { refuse, refuseData } from "./refuse.ts";
import { projectilesOf, rewindOf, worldQueriesOf } from "./shots.ts";
import type { Stage } from "./stage.ts";

/** Bytes. */
const MAX_METADATA = 4 << 10;
const MAX_SOURCE = 256;

/** A hook's access to its room. Every room takes its getters from here, which gives all one shape. */
class Context {
  readonly #stage: Stage;
  readonly #copier: Copier;

  static readonly #getters = Object.entries<(this: Context) => unknown>({
    tick(): number {
      return this.#stage.tick;
    },
    frame(): number {
      return this.#stage.tick - this.#stage.startedAt;
    },
    confirmed(): boolean {
      return this.#stage.confirmed;
    },
    math(): unknown {
      return this.#stage.round.math;
    },
    players(): unknown[] {
      const stage = this.#stage.within("players");
      stage.seated ??= stage.players.seats.map((seat) => stage.players.hand(seat));
      return stage.seated;
    },
    options(): unknown {
      return readMessage(this.#stage.within("options").round.options) ?? {};
    },
    config(): unknown {
      return this.#copier.copy(this.#stage.within("config").round.config);
    },
  });

  constructor(stage: Stage, fixed: object) {
    this.#stage = stage;
    this.#copier = new Copier(stage.game.codecs);
    for (const [name, get] of Context.#getters) Object.defineProperty(this, name, { get, enumerable: true });
    for (const name of ["state", "shared"]) {
      Object.defineProperty(this, name, { value: {}, enumerable: true, writable: true });
    }
    for (const [name, value] of Object.entries(fixed)) {
      Object.defineProperty(this, name, { value: Object.freeze(value), enumerable: true });
    }
    Object.preventExtensions(this);
  }
}

export function contextOf(stage: Stage, header: Header): Ctx {
  return new Context(stage, {
    dt: 1 / stage.round.config.tickHz,
    entities: entitiesOf(stage),
    projectiles: projectilesOf(stage),
    rewind: rewindOf(stage),
    world: worldQueriesOf(stage),
    room: { id: header.id ?? "", code: header.code ?? "" },
    log: stage.log,
    ...callsOf(stage),
  }) as unknown as Ctx;
}

function callsOf(stage: Stage): object {
  const { players } = stage;
  return {
    random: (): number => stage.within("ctx.random").random.next(),
    between(from: unknown, to: unknown): number {
      stage.within("ctx.between");
      const low = arg.number("between: low", from);
      return low + (arg.number("between: high", to) - low) * stage.random.next();
    },
    player(id: unknown): unknown {
      stage.within("ctx.player");
      return id === undefined || id === null ? undefined : players.hand(players.given("player: the id", id));
    },
    team(team: unknown): unknown[] {
      stage.within("ctx.team");
      return players.team(arg.integer("team", team)).map((seat) => players.hand(seat));
    },
    emit(type: unknown, data: unknown, to: unknown): void {
      stage.within("ctx.emit");
      const name = arg.text("emit: the type", type, MAX_NAME);
      emit(stage, name, data, stage.acting?.id ?? "", to === undefined ? undefined : listenersOf(stage, to));
    },
    effect(from: unknown, type: unknown, data: unknown): void {
      stage.within("ctx.effect");
      const source = arg.text("effect: the source", from, MAX_DATA);
      const name = arg.text("effect: the type", type, MAX_NAME);
      if (arg.isLonger(source, MAX_SOURCE)) {
        refuse(`effect: the source is ${byteLength(source)} bytes long; the limit is ${MAX_SOURCE}`);
      }
      emit(stage, name, data, source);
    },
    kick(player: unknown): void {
      const seat = stage.within("ctx.kick").players.given("kick: the player", player);
      stage.checkWritable("kick");
      seat?.dismiss("the game removed you from the room");
    },
    close(): void {
      stage.within("ctx.close").checkWritable("close");
      stage.close("the match has ended");
    },
    lock(on: unknown = true): void {
      stage.within("ctx.lock");
      const locked = arg.boolean("lock: on", on);
      stage.checkWritable("lock");
      stage.locked = locked;
    },
    setMetadata(data: unknown): void {
      stage.within("ctx.setMetadata").checkWritable("metadata");
      stage.metadata = encodeWithin(stage, "metadata", data, MAX_METADATA);
    },
    report(name: unknown, data: unknown): void {
      report(stage.within("ctx.report"), arg.text("report: the name", name, MAX_DATA), data);
    },
    restart(options: unknown): void {
      stage.within("ctx.restart").checkWritable("restart");
      if (stage.startedAt === stage.tick) refuse("restart: the round is only just starting");
      const encoded =
        options === undefined ? stage.round.options : encodeWithin(stage, "restart", options, MAX_OPTIONS);
      stage.next = nextRound(stage, encoded);
    },
  };
}

function listenersOf({ players }: Stage, to: unknown): Seat[] {
  if (classOf(to) === "plain") {
    arg.only("emit: to", to, ["team"]);
    return players.team(arg.integer("team", ownValue(to as object, "team")));
  }
  const listed =
    classOf(to) === "array"
      ? Array.from(arg.items("emit: to", to), (one) => players.given("emit: a listener", one))
      : [players.given("emit: to", to)];
  return listed.filter((seat) => seat !== undefined);
}

/** Sets a round up from within a hook, and refuses one that the room cannot go on to. */
function nextRound(stage: Stage, options: Uint8Array): Round {
  const { run, round } = stage;
  let next: Round;
  try {
    stage.run = 0; // setup is given no ctx
    next = stage.game.setUp(options);
  } catch (error) {
    refuseData(`restart: ${(error as Error).message}`);
  } finally {
    stage.run = run;
  }
  const [was, now] = [round.config, next.config];
  if (now.tickHz !== was.tickHz || now.precision !== was.precision || !sameSchema(next, round)) {
    refuseData("restart: config.tickHz, precision, fields and inputs are fixed for a room's life");
  }
  if (
    now.rollback.inputDelay !== was.rollback.inputDelay ||
    now.rollback.maxPrediction !== was.rollback.maxPrediction
  ) {
    refuseData("restart: config.sync and config.rollback are fixed for a room's life");
  }
  const last = stage.players.seats.at(-1)?.seat ?? 0;
  if (now.maxPlayers < last) {
    refuseData(`restart: config.maxPlayers would be ${now.maxPlayers}, and seat ${last} is taken`);
  }
  return next;
}
