import { newState, type Player, type Relay } from "sametick/relay";
import type { Object3D } from "three";
import type { Score } from "../../kit/scoreboard.ts";
import { GAME, scoreOf } from "./game.ts";
import { colourOf, SkaterModel } from "./scene.ts";

export const phraseOf = ({ name, outfit }: Player): { name: string; colour: string } => ({
  name,
  colour: colourOf(outfit),
});

/** Keeps a model in the scene for each other player. */
export class Others {
  readonly #root: Object3D;
  readonly #state = newState(GAME.layout);
  readonly #shown = new Map<number, { model: SkaterModel; score: number }>();

  constructor(root: Object3D) {
    this.#root = root;
  }

  /** Draws them, and returns their lines of the scoreboard. */
  show(relay: Relay | undefined, now: number): Score[] {
    const gone = new Map(this.#shown);
    const others = relay?.players.filter(({ id }) => id !== relay.id) ?? [];
    const scores = others.map((player): Score => {
      const shown = gone.get(player.id) ?? { model: new SkaterModel(player.name, colourOf(player.outfit)), score: 0 };
      if (!gone.delete(player.id)) {
        this.#shown.set(player.id, shown);
        this.#root.add(shown.model);
      }
      shown.model.visible = relay?.sample(player.id, this.#state, now) ?? false;
      if (shown.model.visible) {
        shown.model.show(this.#state);
        shown.score = scoreOf(this.#state.flags);
      }
      return { ...phraseOf(player), own: false, away: !shown.model.visible, figures: [shown.score] };
    });
    for (const [id, { model }] of gone) {
      this.#shown.delete(id);
      model.discard();
    }
    return scores;
  }
}
