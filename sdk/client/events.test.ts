import { expect, test } from "vitest";
import { Dispatcher, type News } from "./events.ts";

/** Listens in each way, and returns what to give news to. That returns what was heard. */
function listening() {
  const events = new Dispatcher();
  const heard: string[] = [];
  for (const at of [undefined, "view", "confirmed"] as const) {
    const undo = (data: unknown) => heard.push(`${at ?? "now"} undoes ${data}`);
    events.add("hit", (data) => heard.push(`${at ?? "now"} hears ${data}`), { at, undo });
  }
  return (viewTick: number, ...news: Omit<News, "type" | "tick">[]) => {
    events.run(() => news.map((one) => ({ type: "hit", tick: 5, id: "a", ...one })), viewTick);
    return heard.splice(0);
  };
}

test("a final event is heard once in each way", () => {
  expect(listening()(5, { data: 1 })).toEqual(["now hears 1", "confirmed hears 1", "view hears 1"]);
});

test("a predicted event is heard at once, and with its final data when it is confirmed", () => {
  const give = listening();
  expect(give(5, { data: 1, fate: "predicted" })).toEqual(["now hears 1", "view hears 1"]);
  expect(give(6, { data: 2, fate: "confirmed" })).toEqual(["confirmed hears 2"]);
});

test("a withdrawn event is undone by those who heard it, and by no other", () => {
  const seen = listening();
  seen(5, { data: 1, fate: "predicted" });
  expect(seen(6, { data: null, fate: "withdrawn" })).toEqual(["now undoes 1", "view undoes 1"]);
  const unseen = listening();
  unseen(4, { data: 1, fate: "predicted" });
  expect(unseen(6, { data: null, fate: "withdrawn" })).toEqual(["now undoes 1"]);
});
