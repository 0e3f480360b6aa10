import type { Ctx } from "sametick/module";
import { expect, test } from "vitest";
import { Room } from "../../sdk/room/room.ts";
import { FINISH, SECTIONS, WIDTH } from "./course.ts";
import { standing } from "./racer.ts";
import game from "./room.ts";
import type { Platformer } from "./rules.ts";

const RUN = { moveX: 1 };
const LEAP = { moveX: 1, buttons: 1 };

/** A room past its countdown, whose first section is the given one. Its racers are a, b and so on. */
function race(first = "hills", ids = ["a"], countdown = 180) {
  let ctx: Ctx<Platformer>;
  const init = (given) => {
    ctx = given;
    game.init(given);
  };
  const room = new Room({ ...game, init }, { seed: 1 });
  const heard = [];
  const step = (frame) => {
    const { faults, events } = room.step(frame);
    expect(faults).toEqual([]);
    heard.push(...events.map(({ type }) => type));
  };
  const play = (ticks, inputs = {}) => {
    for (let i = 0; i < ticks; i++) step({ turns: ids.map((player) => ({ player, inputs: [inputs[player] ?? {}] })) });
  };
  const racer = (id = "a") => room.entities().find((entity) => entity.id === id);
  const until = (done, inputs = {}) => {
    for (let ticks = 0; !done(); ticks++) {
      if (ticks > 6000) expect.fail(`still waiting, with ${JSON.stringify(racer())}`);
      play(1, typeof inputs === "function" ? inputs() : inputs);
    }
  };
  const put = (id, x, y = 0) => Object.assign(ctx.state.racers[id], { body: { ...standing(x), y } });
  step({ joins: ids.map((id) => ({ id })) });
  play(countdown - 1);
  ctx.shared.course[0] = first;
  return { ctx, room, heard, step, play, until, put, racer };
}

test("nobody runs before the countdown ends", () => {
  const { ctx, play, racer } = race("hills", ["a"], 1);
  play(179, { a: RUN });
  expect([racer().x, ctx.shared.phase]).toEqual([-500, "race"]);
  play(10, { a: RUN });
  expect(racer().x).toBe(-500 + 2 + 4 + 6 + 8 + 10 + 12 + 4 * 14);
});

test("a held jump clears three tiles once, and a tap is a hop", () => {
  const { play, racer } = race();
  const heights = (ticks, input) => Array.from({ length: ticks }, () => play(1, { a: input }) ?? racer().y);
  const held = heights(80, { buttons: 1 });
  expect([Math.max(...held), Math.max(...held.slice(36))]).toEqual([306, 0]);
  play(1);
  play(1, { a: { buttons: 1 } });
  expect(Math.max(...heights(30, {}))).toBe(34 + 10 + 8 + 6 + 4 + 2);
});

test.each(Object.keys(SECTIONS))("a runner who jumps at the leaps crosses %s, whenever they come", (name) => {
  for (let late = 0; late < 260; late += 53) {
    const { play, until, put, racer, heard } = race(name);
    play(late);
    put("a", 0);
    const leaps = [...SECTIONS[name].leaps];
    let hold = 0;
    const keys = () => {
      if (racer().x >= leaps[0]) hold = leaps.shift() && 18;
      return { a: hold-- > 0 ? LEAP : RUN };
    };
    until(() => racer().x >= WIDTH || heard.includes("fell"), keys);
    expect(heard, `${late} ticks late`).not.toContain("fell");
  }
});

test("the ferry carries a racer who stands still over the lava", () => {
  const { room, until, put, play, racer } = race("ferry");
  until(() => room.tick % 260 === 240);
  put("a", 1000, 5);
  play(130);
  expect(racer()).toMatchObject({ x: 2300, y: 0 });
});

test("a fall costs the section, and half a second", () => {
  const { heard, until, play, racer } = race("stones");
  until(() => heard.includes("fell"), { a: RUN });
  play(30, { a: LEAP });
  expect(racer()).toMatchObject({ x: 150, y: 0, epoch: 2 });
  play(1, { a: RUN });
  expect(racer().x).toBe(152);
});

test("the boost under the deck is for whoever drops through", () => {
  const { until, put, play, racer, heard } = race("deck", ["a", "b"]);
  put("a", 1400, 400);
  put("b", 1300, 400);
  play(1, { a: { moveY: -1 } });
  until(() => racer().x > 2300, { a: RUN, b: RUN });
  expect([racer("a"), racer("b")]).toMatchObject([
    { y: 0, vx: 22 },
    { y: 400, vx: 14 },
  ]);
  expect(heard.filter((type) => type === "boosted")).toHaveLength(1);
});

test("landing on a rival dazes them, and throws the lander up", () => {
  const { until, put, play, racer, heard } = race("hills", ["a", "b"]);
  put("a", 200, 300);
  put("b", 230);
  until(() => heard.includes("stomped"));
  play(10, { a: RUN, b: LEAP });
  expect(racer("a").y).toBeGreaterThan(250);
  expect(racer("b")).toMatchObject({ x: 230, y: 0, mstate: 2 });
});

test("places earn points, stragglers have ten seconds, and 15 points take the cup", () => {
  const { ctx, room, until, put, play, racer } = race("hills", ["a", "b", "c"]);
  const courses = new Set();
  const points = () => ["a", "b", "c"].map((id) => racer(id).points);
  for (const won of [1, 2, 3]) {
    until(() => ctx.shared.phase === "race");
    courses.add(ctx.shared.course.join());
    put("a", FINISH);
    put("b", FINISH + 1);
    play(1);
    const crossed = room.tick;
    until(() => ctx.shared.phase === "result");
    expect([room.tick - crossed, points(), ctx.shared.champion]).toEqual([
      600,
      [3 * won, 5 * won, 0],
      won < 3 ? "" : "b",
    ]);
  }
  until(() => ctx.shared.phase === "ready");
  expect([points(), racer("b").x, racer("b").place, courses.size]).toEqual([[0, 0, 0], -500, 0, 3]);
});

test("a latecomer starts at the last racer's checkpoint, and a race waits for no leaver", () => {
  const { ctx, step, put, play, racer } = race();
  put("a", 2 * WIDTH + 200);
  play(1);
  step({ joins: [{ id: "z" }] });
  expect(racer("z").x).toBe(2 * WIDTH + 150);
  put("a", FINISH);
  play(1);
  expect(ctx.shared.phase).toBe("race");
  step({ leaves: [{ player: "z", reason: "left" }] });
  expect([ctx.shared.phase, racer("z")]).toEqual(["result", undefined]);
});
