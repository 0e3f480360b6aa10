const COLLAPSED_KEY = "sametick:overlay-collapsed";

const STYLE = `
:host { all: initial; position: fixed; right: 12px; bottom: 12px; z-index: 2147483647; }
details {
  box-sizing: border-box; width: 224px; padding: 5px 10px; border: 1px solid #ffffff1c; border-radius: 8px;
  background: #0a0f1ee0; color: #93a0c0; font: 11px/1.55 system-ui, sans-serif; user-select: none;
  font-variant-numeric: tabular-nums;
}
summary { color: #f2f6ff; font-weight: 600; cursor: pointer; }
summary span { float: right; }
details[open] summary span { display: none; }
dl { display: grid; grid-template-columns: auto 1fr; margin: 3px 0 5px; padding-bottom: 5px; border-bottom: 1px solid #ffffff1c; }
dd, output { margin: 0; color: #f2f6ff; text-align: right; }
label { display: grid; grid-template-columns: 48px 1fr 46px; align-items: center; gap: 4px; }
input { width: 100%; margin: 2px 0; accent-color: #4de1ff; color-scheme: dark; cursor: pointer; }
p { margin: 0; color: #ff8095; overflow-wrap: anywhere; }
`;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Adds the overlay's frame to the page, in a shadow root, out of reach of the page's styles. */
export function createPanel(headline: HTMLElement, ...content: HTMLElement[]): void {
  const panel = element("details", element("summary", "Network", headline), ...content);
  panel.open = true;
  try {
    const storage = sessionStorage;
    panel.open = storage.getItem(COLLAPSED_KEY) !== "true";
    panel.addEventListener("toggle", () => storage.setItem(COLLAPSED_KEY, String(!panel.open)));
  } catch {
    // A browser that blocks cookies forbids storage too. The panel then opens with each reload.
  }

  const host = document.createElement("sametick-overlay");
  const root = host.attachShadow({ mode: "open" });
  root.append(element("style", STYLE), panel);
  // A press on the overlay is not a shot.
  for (const type of ["pointerdown", "mousedown"]) panel.addEventListener(type, (event) => event.stopPropagation());
  // What the mouse has used gives the focus back, or the game's arrows and Space would work it.
  panel.addEventListener("pointerup", () => {
    if (root.activeElement instanceof HTMLElement) root.activeElement.blur();
  });
  // Beside the body, it survives a page that replaces all of the body's children.
  document.documentElement.append(host);
}
