import { element } from "./dom.ts";
import type { Hud } from "./hud.ts";

/** A labelled bar of the HUD, for health or a cooldown. The first one gets a row to itself. */
export class Gauge {
  readonly #bar = element("i", "");
  readonly #label = element("b", "");

  constructor(hud: Hud) {
    hud.gauges.append(element("div", "gauge", this.#bar, this.#label));
  }

  /** `share` is from 0 to 1. */
  show(label: string, share: number, colour: string): void {
    if (this.#label.textContent !== label) this.#label.textContent = label;
    this.#bar.style.transform = `scaleX(${share})`;
    this.#bar.style.color = colour;
  }
}
