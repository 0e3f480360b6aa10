import { element, setText } from "./dom.ts";
import { OWN_COLOUR } from "./theme.ts";

const CHARGING = "#7180a6";

/** A labelled bar of the HUD, for health or a cooldown. Among the HUD's `gauges`, the first gets a row to itself. */
export class Gauge {
  readonly #bar = element("i", "");
  readonly #label = element("b", "");

  constructor(parent: HTMLElement) {
    parent.append(element("div", "gauge", this.#bar, this.#label));
  }

  /** `share` is from 0 to 1. */
  show(label: string, share: number, colour: string): void {
    setText(this.#label, label);
    this.#bar.style.transform = `scaleX(${share})`;
    this.#bar.style.color = colour;
  }

  /** A cooldown, which lights up once its charge is 1. */
  showCharge(label: string, charge: number): void {
    this.show(label, charge, charge < 1 ? CHARGING : OWN_COLOUR);
  }
}
