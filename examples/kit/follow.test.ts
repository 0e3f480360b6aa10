import type { Session } from "sametick";
import { expect, test } from "vitest";
import { follower } from "./follow.ts";
import type { Hud } from "./hud.ts";

test("a spectator follows a player until a click or until they leave, and then the next", () => {
  const players = [{ id: "ada" }, { id: "bob" }, { id: "cy" }];
  const entities = () => [{ id: "ball", owner: "" }, ...players.map(({ id }) => ({ id: `${id}'s car`, owner: id }))];
  const session = { spectator: true, players, entities } as unknown as Session;
  const canvas = new EventTarget();
  const followed = follower(session, canvas, { showHelp() {} } as unknown as Hud);

  expect([followed()?.id, followed()?.id]).toEqual(["ada's car", "ada's car"]);
  canvas.dispatchEvent(new Event("click"));
  expect(followed()?.id).toBe("bob's car");
  players.shift();
  expect(followed()?.id).toBe("bob's car");
  players.shift();
  expect(followed()?.id).toBe("cy's car");
  players.shift();
  expect(followed()).toBeUndefined();
});
