import { element } from "./dom.ts";
import { type Hud, phrase } from "./hud.ts";
import type { Look } from "./looks.ts";

export interface Score extends Look {
  /** One for each column. */
  figures: number[];
}

/** The table of players. It may be shown every frame: it touches the page only when something changed. */
export class Scoreboard {
  readonly #rows = element("tbody", "");
  #shown = "";

  constructor(hud: Hud, columns: string[]) {
    const head = element("tr", "", ...["Player", ...columns].map((column) => element("th", "", column)));
    hud.side.prepend(element("div", "scores panel", element("table", "", element("thead", "", head), this.#rows)));
  }

  show(scores: Score[]): void {
    const key = JSON.stringify(scores);
    if (key === this.#shown) return;
    this.#shown = key;
    this.#rows.replaceChildren(...scores.map(row));
  }
}

function row(score: Score): HTMLElement {
  const figures = score.figures.map((figure) => element("td", "", String(figure)));
  const made = element("tr", "", element("td", "", phrase(score)), ...figures);
  made.classList.toggle("own", score.own);
  made.classList.toggle("away", score.away);
  return made;
}
