// The HUD and the screens, which live in the room's shared data.

import * as check from "./check.ts";
import { service } from "./engine.ts";
import { reading, writing } from "./running.ts";
import { lookUp, PROPERTIES, readScreen, setProperty } from "./screen.ts";
import type { Hud, Ui } from "./services.ts";
import type { Stage } from "./stage.ts";
import type { Screen, UiNode } from "./view.ts";

export const HUD = "hud";

function show(stage: Stage, on: object, key: string, value: string | number | null): void {
  const members = on as check.Members;
  if (value === null) delete members[key];
  else members[key] = typeof value === "string" ? lookUp(stage.blueprint.strings, value) : value;
}

function showStock(key: string, value: unknown, read: (path: string, value: unknown) => string | number): void {
  const stage = writing();
  if (stage) show(stage, stage.room.shared.hud, key, value === null ? null : read(`hud.${key}: the value`, value));
}

export const hud = service<Hud>("ctx.hud", {
  set(slot, value) {
    const stage = writing();
    if (value !== null && typeof value !== "string") check.number("hud.set: the value", value);
    if (stage) show(stage, stage.room.shared.hud.slots, check.name("hud.set: the slot", slot), value);
  },
  score: (points) => showStock("score", points, check.number),
  timer: (seconds) => showStock("timer", seconds, check.number),
  objective: (key) => showStock("objective", key, check.text),
});

function screenOf(path: string, { room }: Stage, name: string): Screen {
  const { screens } = room.shared;
  return Object.hasOwn(screens, name) ? (screens[name] as Screen) : check.unknownName(path, name, Object.keys(screens));
}

function findNode(node: UiNode, id: string): UiNode | undefined {
  if (node.id === id) return node;
  const { children } = node;
  for (let i = 0; children && i < children.length; i++) {
    const found = findNode(children[i] as UiNode, id);
    if (found) return found;
  }
  return undefined;
}

function idsIn({ id, children = [] }: UiNode): string[] {
  return [...(id ? [id] : []), ...children.flatMap(idsIn)];
}

export const ui = service<Ui>("ctx.ui", {
  screen(given) {
    const stage = writing();
    if (!stage) return;
    const screen = readScreen("ui.screen: screen", given, stage.blueprint.strings);
    stage.room.shared.screens[screen.screen] = screen;
  },
  set(target, property, value) {
    const stage = writing();
    if (!stage) return;
    const colon = check.text("ui.set: the node", target).indexOf(":");
    if (colon < 0) check.refuse("ui.set: the node", target, "screen:node-id");
    const { root } = screenOf("ui.set: the screen", stage, target.slice(0, colon));
    const id = target.slice(colon + 1);
    const node = findNode(root, id) ?? check.unknownName("ui.set: the node's id", id, idsIn(root));
    check.oneOf("ui.set: the property", property, PROPERTIES);
    setProperty("ui.set: the value", node, property, value, stage.blueprint.strings);
  },
  push(name) {
    const stage = writing();
    if (!stage || stage.room.shared.stack.includes(name)) return;
    stage.room.shared.stack.push(screenOf("ui.push: the screen", stage, name).screen);
  },
  pop(name) {
    const stage = writing();
    if (!stage || name === HUD) return;
    const { stack } = stage.room.shared;
    const at =
      name === undefined ? stack.length - 1 : stack.indexOf(screenOf("ui.pop: the screen", stage, name).screen);
    if (at > 0) stack.splice(at, 1);
  },
  stack: () => reading().room.shared.stack.slice(),
});
