import { expect, test } from "vitest";
import type { Grant } from "../seats/protocol.ts";
import { Core } from "./session.ts";

test("each connection that is never heard gets more patience", () => {
  const core = new Core(0, {}, 0);
  const attempts: number[] = [];
  for (let now = 0; attempts.length < 5; now += 100) {
    if (!core.tick(now)) continue;
    attempts.push(now);
    core.opened(now, { reconnectSeconds: 30 } as Grant, { send() {}, close() {} }, false);
  }
  expect(attempts).toEqual([0, 1500, 4500, 10_500, 16_500]);
});
