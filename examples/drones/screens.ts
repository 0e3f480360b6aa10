// The texts and the screens. The match fills them in.

import type { Screen, UiNode } from "sametick/behavior";
import { colourOf, SEATS } from "./rules.ts";

export const STRINGS = {
  countdown: "Get ready",
  play: "Wreck the most drones",
  results: "Until the next round",
  again: "Play again",
};

function literal(id: string, className: string): UiNode {
  return { type: "text", id, class: className, text: "", data: { literal: true } };
}

function rows(): UiNode[] {
  return SEATS.map((player) => ({
    type: "row",
    id: `seat${player}`,
    class: "seat",
    color: colourOf(player),
    visible: false,
    children: [literal(`name${player}`, "name"), literal(`score${player}`, "points")],
  }));
}

export const SCREENS: Screen[] = [
  { format: 1, screen: "scores", clickThrough: true, root: { type: "panel", children: rows() } },
  {
    format: 1,
    screen: "results",
    root: {
      type: "panel",
      children: [literal("winner", "winner"), ...rows(), { type: "button", text: "again", command: "rematch" }],
    },
  },
];
