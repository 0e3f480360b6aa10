import { element } from "./dom.ts";
import { STYLE } from "./style.ts";

const FEED_LINES = 4;

/** A piece of a line of the HUD: plain words, or a player's name in their colour. */
export type Phrase = string | { name: string; colour: string };

export function phrase(piece: Phrase): HTMLElement {
  if (typeof piece === "string") return element("span", "", piece);
  // In a bdi, a name that reads right to left cannot reorder the words around it.
  const name = element("bdi", "name", piece.name);
  name.style.color = piece.colour;
  return name;
}

/** What lies over the stage: the title, the room's code, the controls, and short messages. */
export class Hud {
  readonly root: HTMLElement;
  /** The top right corner, above the feed. */
  readonly side: HTMLElement;
  /** The bottom edge. */
  readonly gauges: HTMLElement = element("div", "gauges panel");
  readonly #help = element("div", "help panel");
  readonly #room = element("div", "");
  readonly #feed = element("div", "feed");
  readonly #toast = element("div", "toast");

  constructor(title: string, help: Record<string, string>) {
    this.showHelp(help);
    this.side = element("div", "side", this.#feed);
    this.root = element(
      "div",
      "hud",
      element("div", "title panel", element("h1", "", title), this.#room),
      this.#help,
      this.side,
      this.gauges,
      this.#toast,
    );
    document.head.append(element("style", "", STYLE));
    document.body.append(this.root);
  }

  /** `help` maps each control's label to what it does. */
  showHelp(help: Record<string, string>): void {
    this.#help.replaceChildren(
      ...Object.entries(help).flatMap(([key, action]) => [element("kbd", "", key), phrase(action)]),
    );
  }

  /** Shows the room's code, as a link that brings a friend in. */
  showRoom(code: string): void {
    const link = element("a", "", code);
    link.href = `?${new URLSearchParams({ room: code })}`;
    link.target = "_blank";
    link.title = "Send this link to a friend, or open it for a second player";
    this.#room.replaceChildren("Room ", link);
  }

  /** Adds a link under the title. */
  offer(label: string, address: string): void {
    const link = element("a", "", label);
    link.href = address;
    this.#room.after(element("div", "", link));
  }

  /** Adds a line to the feed, for a few seconds. */
  report(...line: Phrase[]): void {
    this.#feed.prepend(fading("panel", line));
    if (this.#feed.childElementCount > FEED_LINES) this.#feed.lastElementChild?.remove();
  }

  /** Shows a line large, for a moment. */
  announce(...line: Phrase[]): void {
    this.#toast.replaceChildren(fading("", line));
  }
}

function fading(className: string, line: Phrase[]): HTMLElement {
  const made = element("div", className, ...line.map(phrase));
  made.addEventListener("animationend", () => made.remove());
  return made;
}
