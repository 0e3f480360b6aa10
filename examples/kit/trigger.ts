/** Inputs to wait beyond the game's cooldown: the server does not count an input that it never got. */
const SLACK = 1;

/**
 * The page's copy of a cooldown that the game counts in inputs. It holds its button for just the
 * input that fires, so the page predicts the shots that the server will launch, and no others.
 */
export class Trigger {
  /** Whether the next input fires. */
  armed = false;
  readonly #wait: number;
  #sinceShot: number;

  constructor(cooldownInputs: number) {
    this.#wait = cooldownInputs + SLACK;
    this.#sinceShot = this.#wait;
  }

  /** How much of the cooldown has passed, from 0 to 1. */
  get charge(): number {
    return Math.min(1, this.#sinceShot / this.#wait);
  }

  /** Call it before a frame. It returns true once a shot: that is the moment to predict it. */
  pull(): boolean {
    if (this.armed || this.#sinceShot < this.#wait) return false;
    this.armed = true;
    return true;
  }

  /** Call it after every frame, with how many inputs that sent. It returns true if the first of them fired. */
  advance(sent: number): boolean {
    const fired = this.armed && sent > 0;
    if (fired) {
      this.armed = false;
      this.#sinceShot = 0;
    }
    this.#sinceShot += sent;
    return fired;
  }
}
