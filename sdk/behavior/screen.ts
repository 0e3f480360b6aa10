// Reads a screen into what pages are sent.

import * as check from "./check.ts";
import type { Screen, UiNode } from "./view.ts";

export type Strings = ReadonlyMap<string, string>;

const TYPES = ["panel", "row", "column", "text", "button", "bar"];
export const PROPERTIES = ["text", "value", "visible", "disabled", "color", "class"] as const;
const MEMBERS = ["type", "id", ...PROPERTIES, "command", "data", "children"];
/** Two levels of a message for each, and a page reads 32. */
const MAX_DEPTH = 12;

export function lookUp(strings: Strings, key: string): string {
  return strings.get(key) ?? `[[${key}]]`;
}

export function setProperty(path: string, node: UiNode, property: string, value: unknown, strings: Strings): void {
  if (property === "text") {
    const text = typeof value === "number" ? String(value) : check.text(path, value);
    node.text = node.data?.literal || typeof value === "number" || text === "" ? text : lookUp(strings, text);
  } else if (property === "value") {
    node.value = check.number(path, value);
  } else if (property === "visible" || property === "disabled") {
    node[property] = check.flag(path, value);
  } else if (property === "color" || property === "class") {
    node[property] = check.text(path, value);
  }
}

export function readScreen(path: string, given: unknown, strings: Strings): Screen {
  const data = check.object(path, given, ["format", "screen", "clickThrough", "root"]);
  if (data.format !== 1) check.refuse(`${path}.format`, data.format, "1");
  const name = check.name(`${path}.screen`, data.screen);
  if (name.includes(":")) check.refuse(`${path}.screen`, name, "a name without a colon");
  const ids = new Set<string>();

  function readNode(at: string, entry: unknown, depth: number): UiNode {
    if (depth > MAX_DEPTH) throw new TypeError(`${path} has nodes nested over ${MAX_DEPTH} deep`);
    const members = check.object(at, entry, MEMBERS);
    const node: UiNode = { type: check.oneOf(`${at}.type`, members.type, TYPES) };
    if (members.id !== undefined) {
      node.id = check.name(`${at}.id`, members.id);
      if (ids.has(node.id)) throw new TypeError(`${at}.id is "${node.id}", which another node of the screen has`);
      ids.add(node.id);
    }
    const { literal } = check.object(`${at}.data`, members.data ?? {}, ["literal"]);
    if (check.flag(`${at}.data.literal`, literal ?? false)) node.data = { literal: true };
    for (const key of PROPERTIES) {
      if (members[key] !== undefined) setProperty(`${at}.${key}`, node, key, members[key], strings);
    }
    if (members.command !== undefined) node.command = check.name(`${at}.command`, members.command);
    if (members.children !== undefined) {
      const children = check.list(`${at}.children`, members.children);
      node.children = children.map((child, i) => readNode(`${at}.children[${i}]`, child, depth + 1));
    }
    return node;
  }

  const screen: Screen = { format: 1, screen: name, root: readNode(`${path}.root`, data.root, 1) };
  if (check.flag(`${path}.clickThrough`, data.clickThrough ?? false)) screen.clickThrough = true;
  return screen;
}
