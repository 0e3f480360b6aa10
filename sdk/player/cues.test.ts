import { expect, test } from "vitest";
import { Dispatcher, type News } from "../client/events.ts";
import { Cues } from "./cues.ts";
import { mix, SAMPLE_RATE } from "./tones.ts";

function listen() {
  const events = new Dispatcher();
  const started: string[] = [];
  const ended: string[] = [];
  const cues = new Cues({ on: events.add.bind(events) }, "scene:audio", {
    start: ({ name }) => started.push(name) && name,
    end: (name) => ended.push(name),
  });
  const tell = (type: string, id: string, fate: News["fate"], data: unknown) =>
    events.run(() => [{ type, id, fate, data, tick: 1 }], 1);
  return {
    cues,
    started,
    ended,
    play: (name: string, handle: string, fate?: News["fate"]) =>
      tell("scene:audio", name, fate, { op: "play", name, handle }),
    stop: (id: string, handle: string, fate?: News["fate"]) => tell("scene:audio", id, fate, { op: "stop", handle }),
    restart: (fate?: News["fate"]) => tell("$restart", "restart", fate, null),
    audible() {
      const names: string[] = [];
      cues.keep((name, held) => held || names.push(name) > 0);
      return names;
    },
  };
}

test("a guess plays at once and once, and ends if it is undone", () => {
  const { play, audible, started, ended } = listen();
  play("right", "a:1", "predicted");
  play("wrong", "a:2", "predicted");
  expect(audible()).toEqual(["right", "wrong"]);
  play("right", "a:1", "confirmed");
  play("wrong", "a:2", "withdrawn");
  expect([started, ended, audible()]).toEqual([["right", "wrong"], ["wrong"], ["right"]]);
});

test("a stop that is a guess only holds a loop, which goes on if the stop is undone", () => {
  const { play, stop, audible, ended } = listen();
  play("engine", "a:1");
  play("music", "b:1");
  stop("early", "a:1", "predicted");
  expect(audible()).toEqual(["music"]);
  stop("early", "a:1", "withdrawn");
  expect([audible(), ended]).toEqual([["engine", "music"], []]);
  stop("final", "a:1");
  expect([audible(), ended]).toEqual([["music"], ["engine"]]);
});

test("a stop finds its loop by the confirmed handle, and lets go of one that only a guess gave that handle", () => {
  const { play, stop, audible, ended } = listen();
  play("engine", "a:2", "predicted");
  play("siren", "a:1", "predicted");
  stop("stop", "a:1", "predicted");
  play("engine", "a:1", "confirmed");
  play("siren", "a:2", "confirmed");
  stop("stop", "a:1", "confirmed");
  expect([audible(), ended]).toEqual([["siren"], ["engine"]]);
});

test("a restart ends the old round's loops once it is final, and spares the new round's of the same handle", () => {
  const { play, restart, audible, ended } = listen();
  play("old", "match:1");
  restart("predicted");
  expect(audible()).toEqual([]);
  restart("withdrawn");
  expect(audible()).toEqual(["old"]);
  restart("predicted");
  play("new", "match:1", "predicted");
  restart("confirmed");
  expect([audible(), ended]).toEqual([["new"], ["old"]]);
});

test("closing ends all, and hears no more", () => {
  const { cues, play, started, ended } = listen();
  play("music", "a:1");
  cues.close();
  play("late", "a:2");
  expect([started, ended]).toEqual([["music"], ["music"]]);
});

test("a tone starts after its delay, has its pitch and volume, and fades away", () => {
  const samples = mix([{ hz: 100, seconds: 1, delay: 0.5, volume: 0.5 }]);
  const peak = (from: number, to: number) =>
    samples.slice(from * SAMPLE_RATE, to * SAMPLE_RATE).reduce((most, level) => Math.max(most, level), 0);
  const falls = samples.filter((level, i) => level < 0 && samples[i - 1] >= 0).length;
  expect([samples.length, falls, peak(0, 0.5)]).toEqual([1.5 * SAMPLE_RATE, 100, 0]);
  expect(peak(0.5, 0.6)).toBeCloseTo(0.5, 1);
  expect(peak(1.45, 1.5)).toBeLessThan(0.01);
});
