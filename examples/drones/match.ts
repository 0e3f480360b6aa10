// The seats, the clock and the score. It runs on confirmed ticks only, so none of them is ever taken back.

import type { Behavior, BehaviorCtx, CommandData, Seat } from "sametick/behavior";
import { type Kill, type Phase, SEATS, TICK_HZ } from "./rules.ts";

const COUNTDOWN_SECONDS = 3;
/** The next round starts after these, if nobody asks sooner. */
const RESULTS_SECONDS = 20;

interface State {
  phase: Phase;
  /** Ticks left of the phase. */
  left: number;
  /** By seat, from seat 1. */
  scores: number[];
}

interface Props {
  edge: number;
  seconds: number;
}

type Ctx = BehaviorCtx<State, Props>;

export const match = {
  confirmedOnly: true,

  init(ctx) {
    ctx.state.scores = SEATS.map(() => 0);
    ctx.page.set("edge", ctx.props.edge);
    ctx.page.set("scores", ctx.state.scores);
    ctx.ui.push("scores");
    enter(ctx, "countdown", COUNTDOWN_SECONDS);
    for (const seat of ctx.players.list()) setSeat(ctx, seat, true);
  },

  update(ctx) {
    const s = ctx.state;
    if (--s.left % TICK_HZ !== 0) return;
    const seconds = s.left / TICK_HZ;
    ctx.hud.timer(seconds);
    if (seconds > 0) {
      if (seconds <= COUNTDOWN_SECONDS) ctx.audio.play("count");
    } else if (s.phase === "countdown") {
      ctx.audio.play("start");
      enter(ctx, "play", ctx.props.seconds);
    } else if (s.phase === "play") {
      ctx.audio.play("finish");
      enter(ctx, "results", RESULTS_SECONDS);
      showResults(ctx);
    } else {
      ctx.session.restart();
    }
  },

  onEvent(ctx, { name, data }) {
    const s = ctx.state;
    if (name === "drone-down" && s.phase === "play") {
      const { by, points } = data as Kill;
      setScore(ctx, by, (s.scores[by - 1] ?? 0) + points);
    } else if (name === "player-joined" || name === "player-left") {
      setSeat(ctx, data as Seat, name === "player-joined");
    } else if (name === "command" && (data as CommandData).name === "rematch" && s.phase === "results") {
      ctx.session.restart();
    }
  },
} satisfies Behavior<State, Props>;

function enter(ctx: Ctx, phase: Phase, seconds: number): void {
  ctx.state.phase = phase;
  ctx.state.left = seconds * TICK_HZ;
  ctx.hud.timer(seconds);
  ctx.hud.objective(phase);
  ctx.page.set("phase", phase);
  for (const player of SEATS) ctx.events.emitTo(`player#${player}`, "phase", phase);
}

function nameOf({ name, player }: Seat): string {
  return name || `Player ${player}`;
}

function setSeat(ctx: Ctx, seat: Seat, filled: boolean): void {
  const { player } = seat;
  ctx.events.emitTo(`player#${player}`, filled ? "seat" : "unseat");
  ctx.ui.set(`scores:seat${player}`, "visible", filled);
  ctx.ui.set(`scores:name${player}`, "text", nameOf(seat));
  setScore(ctx, player, 0);
}

function setScore(ctx: Ctx, player: number, score: number): void {
  ctx.state.scores[player - 1] = score;
  ctx.page.set("scores", ctx.state.scores);
  ctx.ui.set(`scores:score${player}`, "text", score);
}

function showResults({ state, players, ui, save, session }: Ctx): void {
  const seats = players.list().map((seat) => ({ ...seat, score: state.scores[seat.player - 1] ?? 0 }));
  const best = Math.max(...seats.map(({ score }) => score));
  const [winner, rival] = seats.filter(({ score }) => score === best);
  for (const seat of seats) {
    ui.set(`results:seat${seat.player}`, "visible", true);
    ui.set(`results:name${seat.player}`, "text", nameOf(seat));
    ui.set(`results:score${seat.player}`, "text", seat.score);
    save.set("last-score", seat.score, { player: seat.player });
  }
  const verdict = winner && !rival ? `${nameOf(winner)} wins` : "A draw";
  ui.set("results:winner", "text", seats.length === 1 ? `You scored ${best}` : verdict);
  ui.pop("scores");
  ui.push("results");
  session.report("round", { scores: seats.map(({ id, score }) => ({ id, score })) });
}
