import type { Control, Controls } from "../../kit/controls.ts";
import { element, setText } from "../../kit/dom.ts";
import type { Hud } from "../../kit/hud.ts";
import type { Item, Seat } from "./rules.ts";

const WARES: { item: Item; key: Control; label: string; effect: string }[] = [
  { item: "blade", key: "Digit1", label: "1 Blade", effect: "+4 damage" },
  { item: "plate", key: "Digit2", label: "2 Plate", effect: "+30 health" },
  { item: "potion", key: "Digit3", label: "3 Potion", effect: "heals 70" },
];

/** The player's gold, which nobody else is sent, and what it buys. */
export class Shop {
  readonly #session: Seat;
  readonly #gold = element("output", "");
  readonly #offers = WARES.map((ware) => {
    const price = element("span", "");
    return { ...ware, price, button: element("button", "", price, element("small", "", ware.effect)) };
  });

  constructor(hud: Hud, session: Seat) {
    this.#session = session;
    for (const { item, button } of this.#offers) button.addEventListener("click", () => this.#buy(item));
    hud.root.append(element("div", "shop panel", this.#gold, ...this.#offers.map(({ button }) => button)));
  }

  read(controls: Controls): void {
    for (const { item, key } of WARES) if (controls.pressed(key)) this.#buy(item);
  }

  show(): void {
    const { gold, prices } = this.#session.private;
    setText(this.#gold, `${gold} gold`);
    for (const { item, label, price, button } of this.#offers) {
      setText(price, `${label} · ${prices[item]}`);
      button.disabled = gold < prices[item] || this.#session.shared.phase !== "playing";
    }
  }

  #buy(item: Item): void {
    if (this.#session.status === "connected") this.#session.send("buy", { item });
  }
}
