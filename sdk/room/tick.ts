// One tick of a room: which hooks run, in what order, and what becomes of one that fails.

import { named } from "../field/schema.ts";
import type { Ctx, LeaveReason, Player } from "../module/ctx.ts";
import type { InputData } from "../module/types.ts";
import { cleanInput, hold } from "../sim/input.ts";
import { describe } from "../value/classify.ts";
import { readMessage } from "../value/revive.ts";
import { mend } from "../value/text.ts";
import { NO_BYTES } from "../wire/bytes.ts";
import { Mover } from "./body.ts";
import { type Command, type Frame, type FrameInput, type Join, type Leave, Outcome, type Turn } from "./frame.ts";
import { share } from "./mail.ts";
import { Seat, type Strikes } from "./players.ts";
import { isOfData, wordsFor } from "./refuse.ts";
import type { Stage } from "./stage.ts";
import type { State } from "./state.ts";
import { Table } from "./table.ts";

/** How long a fault counts. The third that counts removes the player, or closes the room. */
const STRIKE_SECONDS = 10;
const NONE: readonly never[] = [];

export class Ticker {
  readonly #stage: Stage;
  readonly #ctx: Ctx;
  readonly #state: State;
  readonly #mover = new Mover();
  #runs = 0;

  constructor(stage: Stage, ctx: Ctx, state: State) {
    this.#stage = stage;
    this.#ctx = ctx;
    this.#state = state;
  }

  /** Runs `init`, and `onJoin` for those who are already seated. */
  begin(): void {
    const stage = this.#stage;
    stage.startedAt = stage.tick;
    stage.initing = true;
    this.#guard("init", undefined, () => stage.game.module.init?.(this.#ctx));
    stage.initing = false;
    for (const seat of stage.players.seats) this.#greet(seat);
  }

  step(frame: Frame): void {
    const stage = this.#stage;
    const { players } = stage;
    const { module } = stage.game;
    this.#beginTick(!frame.predicted);
    for (const leave of frame.leaves ?? NONE) {
      const seat = players.find(leave.player);
      if (seat) this.#unseat(seat, leave);
    }
    for (const join of frame.joins ?? NONE) this.#seat(join);
    for (const { name, data } of frame.messages ?? NONE) {
      this.#guard("onMessage", undefined, () => module.onMessage?.(this.#ctx, name, readMessage(data)));
    }
    const turns = players.seats.map((seat) => {
      let own: Turn | undefined;
      for (const turn of frame.turns ?? NONE) if (turn.player === seat.id) own = turn;
      if (own) seat.away = own.away ?? false;
      return own;
    });
    for (const [i, seat] of players.seats.entries()) {
      for (const input of turns[i]?.inputs ?? NONE) if (!seat.leave) this.#apply(seat, input);
      for (const command of turns[i]?.commands ?? NONE) if (!seat.leave) this.#command(seat, command);
    }
    this.#guard("step", undefined, () => module.step?.(this.#ctx));
    if (frame.close) stage.close("the server closed the room");
    this.#endTick();
  }

  #beginTick(confirmed: boolean): void {
    const stage = this.#stage;
    const ofInit = stage.tick === 0 ? stage.outcome.reports : NONE;
    stage.outcome = new Outcome(++stage.tick);
    stage.outcome.reports.push(...ofInit);
    stage.confirmed = confirmed;
    stage.launches = 0;
    stage.toldEvents = 0;
    stage.toldBytes = 0;
    for (const seat of stage.players.seats) {
      seat.heardEvents = 0;
      seat.heardBytes = 0;
    }
    stage.handles.sweep();
  }

  /** Does what hooks have put off. Each hook that this runs may put off more. */
  #endTick(): void {
    const stage = this.#stage;
    for (let toldClose = false; ; ) {
      const { seats } = stage.players;
      const kicked = seats.find((seat) => seat.leave);
      if (kicked?.leave) {
        this.#unseat(kicked, kicked.leave);
      } else if (stage.closing && !toldClose) {
        toldClose = true;
        this.#guard("onClose", undefined, () => stage.game.module.onClose?.(this.#ctx));
        share(stage, this.#ctx); // players keep the last word, and not what their own leaving makes of it
      } else if (stage.closing && seats[0]) {
        this.#unseat(seats[0], { player: seats[0].id, reason: "closing", message: stage.closing });
      } else if (!stage.closing && stage.next) {
        this.#restart();
      } else break;
    }
    stage.outcome.closed = stage.closing !== "";
    if (!stage.closing) share(stage, this.#ctx);
  }

  #restart(): void {
    const stage = this.#stage;
    stage.table.clear();
    for (const seat of stage.players.seats) {
      Object.assign(seat, { body: "", viewpoint: "", frozen: false, private: NO_BYTES });
    }
    this.#state.set([{}, {}, new Map()]);
    stage.round = stage.next ?? stage.round;
    stage.next = undefined;
    stage.locked = false;
    stage.metadata = NO_BYTES;
    stage.outcome.events.push({ type: "$restart", data: stage.round.options, to: undefined, source: "" });
    this.begin();
  }

  #apply(seat: Seat, given: FrameInput): void {
    const stage = this.#stage;
    const { movement, schema } = stage.round;
    const clean = cleanInput(seat.frozen ? { yaw: given.yaw, pitch: given.pitch } : given);
    if ((given.seq ?? 0) > seat.seq) {
      seat.seq = given.seq ?? 0;
      seat.launches = 0;
    }
    const { moveX, moveY, moveZ, yaw, pitch, buttons } = clean;
    const input: InputData = { seq: seat.seq, count: ++seat.inputs, moveX, moveY, moveZ, yaw, pitch, buttons };
    for (const axis of schema.axes) named(input)[axis] = seat.frozen ? 0 : hold(named(given)[axis], 1);
    const body = movement && stage.bodyOf(seat);
    if (body) this.#mover.move(body, movement, clean, this.#ctx.dt);
    this.#arm(false, seat.seq, seat.launches);
    this.#guard("onInput", seat, () => stage.game.module.onInput?.(this.#ctx, seat.id, input));
    seat.launches = stage.shot.index;
  }

  #command(seat: Seat, { name, data, skipped = 0 }: Command): void {
    seat.commands += 1 + skipped;
    this.#arm(true, seat.commands, 0);
    this.#guard("onCommand", seat, () =>
      this.#stage.game.module.onCommand?.(this.#ctx, seat.id, name, readMessage(data)),
    );
  }

  /** Makes the next hook's launches its player's shots. */
  #arm(command: boolean, number: number, index: number): void {
    const { shot } = this.#stage;
    shot.fired = true;
    shot.command = command;
    shot.number = number;
    shot.index = index;
  }

  /** Lets a player in, if there is a seat and the game admits them. A spectator is only asked about. */
  #seat(join: Join): void {
    const { players, outcome } = this.#stage;
    if (players.find(join.id)) return;
    const seat = new Seat(join);
    let free = 0;
    while (players.seats[free]?.seat === free + 1) free++;
    if (!seat.spectator) seat.seat = free + 1;
    const message = this.#admit(seat);
    if (message) outcome.leaves.push({ player: seat.id, reason: "refused", message });
    if (message || seat.spectator) {
      players.release(seat.id);
      return;
    }
    players.seats.splice(free, 0, seat);
    this.#greet(seat);
  }

  /** Returns why a newcomer may not come in, or "". */
  #admit(seat: Seat): string {
    const stage = this.#stage;
    const { module } = stage.game;
    // The round that this tick ends in must hold them too.
    const seats = Math.min(stage.round.config.maxPlayers, stage.next?.config.maxPlayers ?? Infinity);
    if (!seat.spectator && stage.players.seats.length >= seats) return `all ${seats} seats are taken`;
    if (!seat.spectator && stage.locked) return "the room is locked";
    if (!module.onAdmit) return "";
    let refusal = "the game failed while admitting you";
    const undo = this.#mark(seat);
    stage.admitting = true;
    this.#guard("onAdmit", seat, () => {
      try {
        const answer: unknown = module.onAdmit?.(this.#ctx, this.#about(seat)) ?? "";
        if (typeof answer !== "string") {
          throw new TypeError(`onAdmit returned ${describe(answer)}; return a string to refuse, or nothing to admit`);
        }
        refusal = mend(answer);
      } finally {
        undo();
      }
    });
    stage.admitting = false;
    return refusal;
  }

  /** Returns what undoes all that `onAdmit` can write without a call to refuse. */
  #mark(newcomer: Seat): () => void {
    const { random, table, players } = this.#stage;
    const words = random.words.slice();
    const seats = [newcomer, ...players.seats].map((seat) => [seat, seat.copy()] as const);
    const entities = new Table(table.blank.numbers.length);
    entities.copyFrom(table);
    const undoState = this.#state.mark();
    return () => {
      random.words.set(words);
      table.copyFrom(entities);
      for (const [seat, was] of seats) Object.assign(seat, was);
      undoState();
    };
  }

  #greet(seat: Seat): void {
    this.#guard("onJoin", seat, () => this.#stage.game.module.onJoin?.(this.#ctx, this.#about(seat)));
  }

  #unseat(seat: Seat, leave: Leave): void {
    const { players, outcome, game } = this.#stage;
    players.seats.splice(players.seats.indexOf(seat), 1);
    outcome.leaves.push(leave);
    // A player's fault can leave state that onLeave trips over. That must not count against the room, or joining three
    // times could close it.
    const blamed = seat.faults[1] > 0 ? seat : undefined;
    this.#guard("onLeave", blamed, () =>
      game.module.onLeave?.(this.#ctx, this.#about(seat), leave.reason as LeaveReason),
    );
    players.private.delete(seat.id);
    players.release(seat.id);
  }

  /** Hands the running hook the player whom it is about, who may have no seat. */
  #about(seat: Seat): Player {
    const { players } = this.#stage;
    players.subject = seat;
    return players.hand(seat) as Player;
  }

  /** Runs a hook for a player or for the room, and then settles what it wrote. */
  #guard(hook: string, acting: Seat | undefined, call: () => unknown): void {
    const stage = this.#stage;
    let message: string | undefined;
    let cause: unknown;
    stage.acting = acting;
    stage.run = ++this.#runs;
    try {
      call();
    } catch (thrown) {
      stage.game.unwind();
      message = wordsFor(thrown);
      cause = thrown;
    }
    stage.run = 0;
    stage.shot.fired = false;
    stage.seated = undefined;
    stage.players.subject = undefined;
    const problem = this.#mover.mend();
    stage.table.settle();
    message ??= problem;
    if (message === undefined) return;
    stage.outcome.faults.push({ tick: stage.tick, hook, player: acting?.id ?? "", message, cause });
    if (acting) {
      if (this.#strike(acting)) acting.dismiss("what you sent kept making the game fail");
    } else if (!isOfData(cause) && this.#strike(stage) && !stage.closing) {
      stage.outcome.faulted = true;
      stage.close(`the game kept failing in ${hook}`);
    }
  }

  /** Counts a fault, and says whether it is the third. */
  #strike(record: { faults: Strikes }): boolean {
    const { tick, round } = this.#stage;
    const [older, newer] = record.faults;
    record.faults = [newer, tick];
    return older > 0 && tick - older < STRIKE_SECONDS * round.config.tickHz;
  }
}
