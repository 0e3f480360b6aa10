/** How far a frame's time may be from the page's clock. A timestamp of requestAnimationFrame is a frame old at most. */
const TOLERANCE = 50;

/** Turns the times that a caller gives to `frame` into times on the page's monotonic clock. */
export class FrameClock {
  #offset = 0;
  #last = -Infinity;

  /** Keeps the caller's steady spacing for as long as it agrees with `now`. It never runs backward. */
  read(given: number | undefined, now: number): number {
    let at = now;
    if (typeof given === "number" && Number.isFinite(given)) {
      if (Math.abs(given + this.#offset - now) <= TOLERANCE) at = given + this.#offset;
      else this.#offset = now - given;
    }
    this.#last = Math.max(this.#last, at);
    return this.#last;
  }
}
