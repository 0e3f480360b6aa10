// The script's own part of a room: `ctx.state`, `ctx.shared`, and each player's private data.

import type { Ctx } from "../module/ctx.ts";
import { classOf } from "../value/classify.ts";
import { Copier } from "../value/copy.ts";
import { readMarked, revive } from "../value/revive.ts";
import { compareText } from "../value/text.ts";
import { STATE_DEPTH, TAG_OBJECT } from "../value/value.ts";
import { ValueProblem, Writer } from "../value/write.ts";
import type { Stage } from "./stage.ts";

/** Bytes. State that reaches objects by many paths can spell out to any size. */
export const MAX_STATE = 64 << 20;

/** The three parts, with the private data by player id. */
export type Parts = [state: unknown, shared: unknown, privates: Map<string, unknown>];

export class State {
  readonly writer: Writer;
  readonly #stage: Stage;
  readonly #ctx: Ctx;
  readonly #copier: Copier;

  constructor(stage: Stage, ctx: Ctx) {
    this.#stage = stage;
    this.#ctx = ctx;
    this.writer = new Writer(stage.game.codecs);
    this.#copier = new Copier(stage.game.codecs);
  }

  get #parts(): Parts {
    return [this.#ctx.state, this.#ctx.shared, this.#stage.players.private];
  }

  set([state, shared, privates]: Parts): void {
    this.#ctx.state = state as Ctx["state"];
    this.#ctx.shared = shared as Ctx["shared"];
    this.#stage.players.private = privates;
  }

  /** It throws if the other's is not plain data, and has then changed nothing. */
  copyFrom(other: State): void {
    this.set(this.#copier.copy(other.#parts, other.#stage.game.codecs));
  }

  /** Adds it to the value that `writer` has begun, or throws a `ValueProblem`. */
  write(depth: number): void {
    const { writer } = this;
    const [state, shared, privates] = this.#parts;
    const member = (name: string, value: unknown, ...path: string[]): void => {
      try {
        writer.out.key(name);
        writer.write(value, depth - path.length);
      } catch (thrown) {
        throw path.reduceRight(ValueProblem.within, thrown);
      }
    };
    writer.out.head(TAG_OBJECT, 3);
    member("state", state, ".state");
    member("shared", shared, ".shared");
    writer.out.key("private").head(TAG_OBJECT, privates.size);
    for (const id of [...privates.keys()].sort(compareText)) member(id, privates.get(id), ".private", `[${id}]`);
  }

  /** Makes the parts from what `write` wrote, parsed. */
  read(parsed: unknown): Parts {
    const saved = (parsed ?? {}) as Record<string, unknown>;
    if (!("state" in saved && "shared" in saved) || classOf(saved.private) !== "plain") {
      throw new Error("its state is not a script's");
    }
    const made = (value: unknown): unknown => revive(value, this.#stage.game.codecs);
    const privates = Object.entries(saved.private as object).map(([id, data]) => [id, made(data)] as const);
    return [made(saved.state), made(saved.shared), new Map(privates)];
  }

  /** Returns what undoes every change from now on. State that was left alone keeps its objects. */
  mark(): () => void {
    const before = this.#encodes() && this.writer.out.take();
    return () => {
      if (before && !(this.#encodes() && this.writer.out.equals(before))) this.set(this.read(readMarked(before)));
    };
  }

  #encodes(): boolean {
    try {
      this.writer.begin(MAX_STATE);
      this.write(STATE_DEPTH);
      this.writer.finish();
      return true;
    } catch (problem) {
      if (problem instanceof ValueProblem) return false;
      throw problem;
    }
  }
}
