// Shows `ctx.hud` and `ctx.ui` as elements. They are changed in place, so a button keeps its focus and its click.

import type { SceneShared, Screen, StockHud, UiNode } from "../behavior/view.ts";

/** In a layer, so that any rule of the page's wins. */
export const STYLE = `@layer sametick {
.sametick, .sametick > * { position: absolute; inset: 0; }
.sametick { overflow: hidden; pointer-events: none; user-select: none; color: #fff; font: 16px/1.4 system-ui, sans-serif; }
body > .sametick { position: fixed; }
.sametick > canvas { width: 100%; height: 100%; }
.sametick [hidden] { display: none !important; }
.sametick-screen { position: absolute; inset: 0; display: grid; place-items: center; pointer-events: auto; background: #0006; }
.sametick-screen[data-click-through] { place-items: start; padding: 12px; pointer-events: none; background: none; }
.sametick-screen[data-screen="hud"] { place-items: start center; background: none; }
.sametick-panel, .sametick-column, .sametick-row { display: flex; flex-direction: column; gap: 4px; }
.sametick-row { flex-direction: row; align-items: center; justify-content: space-between; gap: 16px; }
.sametick-panel { padding: 12px 16px; border-radius: 8px; background: #000c; }
.sametick-text { unicode-bidi: isolate; overflow-wrap: anywhere; }
.sametick-button { padding: 6px 16px; font: inherit; pointer-events: auto; cursor: pointer; }
.sametick-bar { accent-color: currentcolor; }
.sametick-hud { align-items: center; gap: 0; text-shadow: 0 1px 3px #000; }
.sametick-timer, .sametick-score { font-size: 2em; font-weight: 700; font-variant-numeric: tabular-nums; }
}`;

const TAGS: Record<string, string> = { text: "span", button: "button", bar: "progress" };

function clock(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function stockHud({ timer, score, objective, slots }: StockHud): Screen {
  const line = (name: string, value: string | number | undefined, id?: string): UiNode => ({
    type: "text",
    id,
    class: `sametick-${name}`,
    text: `${value ?? ""}`,
    visible: value !== undefined,
  });
  const children = [
    line("timer", timer === undefined ? undefined : clock(timer)),
    line("score", score),
    line("objective", objective),
    ...Object.entries(slots).map(([slot, value]) => line("slot", value, slot)),
  ];
  return { format: 1, screen: "hud", clickThrough: true, root: { type: "column", class: "sametick-hud", children } };
}

export class Screens {
  readonly element: HTMLElement = document.createElement("div");
  /** By name. */
  readonly #layers = new Map<string, HTMLElement>();
  #shown: unknown;
  #live = false;

  constructor(send: (command: string) => void) {
    this.element.addEventListener("click", ({ target }) => {
      const command = (target as Element).closest("button")?.dataset.command;
      if (command !== undefined) send(command);
    });
  }

  /** Buttons work only while `live`. `shared` is empty until the room's has come. */
  show(shared: Partial<SceneShared>, live: boolean): void {
    if (shared === this.#shown && live === this.#live) return;
    this.#shown = shared;
    this.#live = live;
    const { stack = [], screens = {}, hud = { slots: {} } } = shared;
    for (const [name, layer] of this.#layers) {
      if (stack.includes(name)) continue;
      layer.remove();
      this.#layers.delete(name);
    }
    const shown = stack.map((name) => screens[name] ?? stockHud(hud));
    shown.forEach(({ screen, clickThrough = false, root }, index) => {
      const layer = this.#layers.get(screen) ?? document.createElement("div");
      this.#layers.set(screen, layer);
      const there = this.element.children[index] ?? null;
      if (there !== layer) this.element.insertBefore(layer, there);
      setAttribute(layer, "class", "sametick-screen");
      setAttribute(layer, "data-screen", screen);
      layer.toggleAttribute("data-click-through", clickThrough);
      layer.inert = shown.slice(index + 1).some((above) => !above.clickThrough);
      fill(layer, [root], !live);
    });
  }
}

function fill(parent: HTMLElement, nodes: UiNode[], disabled: boolean): void {
  nodes.forEach((node, index) => {
    const tag = TAGS[node.type] ?? "div";
    const there = parent.children[index] as HTMLElement | undefined;
    const element = there?.localName === tag ? there : document.createElement(tag);
    if (!there) parent.append(element);
    else if (there !== element) there.replaceWith(element);
    patch(element, node, disabled || node.disabled === true);
  });
  while (parent.children.length > nodes.length) parent.lastElementChild?.remove();
}

function patch(element: HTMLElement, node: UiNode, disabled: boolean): void {
  const { type, text = "" } = node;
  setAttribute(element, "class", `sametick-${type} ${node.class ?? ""}`.trim());
  setAttribute(element, "data-id", node.id);
  element.toggleAttribute("hidden", node.visible === false);
  element.style.color = ""; // a colour that the browser does not know would leave the last
  element.style.color = node.color ?? "";
  if (type === "button") {
    setAttribute(element, "type", "button");
    setAttribute(element, "data-command", node.command);
    element.toggleAttribute("disabled", disabled);
  }
  if (type === "bar") {
    setAttribute(element, "value", `${node.value ?? 0}`);
    setAttribute(element, "aria-label", node.text);
  } else if (element.localName === "div") {
    fill(element, node.children ?? [], disabled);
  } else if (element.textContent !== text) {
    element.textContent = text;
  }
}

function setAttribute(element: Element, name: string, value: string | undefined): void {
  if (value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}
