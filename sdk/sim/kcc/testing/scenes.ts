// Plays the scenes that Go's tests play. sim/kcc/scenes_test.go describes them.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

export const FLAT = { minX: -100, maxX: 100, minY: 0, maxY: 1000, minZ: -100, maxZ: 100 };
export const AT_REST = {
  x: 0,
  y: 0,
  vx: 0,
  vy: 0,
  grounded: true,
  coyoteFrames: 0,
  jumpBufferFrames: 0,
  wallSlideSide: 0,
} as const;

/** Frozen all the way down, so a step that wrote to an argument would throw. */
const scenes = JSON.parse(
  readFileSync(new URL("../../../../sim/kcc/testdata/scenes.json", import.meta.url), "utf8"),
  (_, value) => Object.freeze(value),
);

export function playScenes(mover: string, start: object, step): void {
  const seen = new Set();
  test.each(scenes.filter((scene) => (scene.only ?? mover) === mover))("$name", (scene) => {
    let body = { ...start, ...scene.body };
    let frame = 0;
    for (const want of scene.frames) {
      const next = () =>
        step(
          Object.freeze(body),
          { moveX: 0, moveZ: 0, ...want.input },
          { ...FLAT, ...scene.world },
          ++frame,
          scene.options,
        );
      if (want.error) return expect(next).toThrow(new RangeError(want.error));
      for (let i = 0; i < (want.times ?? 1); i++) {
        const result = next();
        body = result.body;
        for (const event of result.events) seen.add(event);
        if ("events" in want) expect(result.events.join(" "), `frame ${frame}`).toBe(want.events);
        if ("landed" in want) expect(result.landed, `frame ${frame}`).toBe(want.landed);
        expect(Object.values(body).filter((value) => value === undefined || Object.is(value, -0))).toEqual([]);
      }
      for (const [name, value] of Object.entries(want.body ?? {})) {
        if (typeof value === "number") expect(body[name], `frame ${frame}: ${name}`).toBeCloseTo(value, 12);
        else expect(body[name] ?? "", `frame ${frame}: ${name}`).toBe(value);
      }
    }
  });
  test("the scenes cause thirteen events", () => expect(seen.size).toBe(13));
}
