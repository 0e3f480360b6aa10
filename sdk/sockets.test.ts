import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundle } from "./testing/bundle.ts";
import { startHost } from "./testing/host.ts";

function runNode(flags: string[], url: string, program = "program.ts") {
  const input = bundle(readFileSync(join(import.meta.dirname, "testing", program), "utf8"), "esm");
  return spawnSync(process.execPath, [...flags, "--input-type=module", "-", url], {
    input,
    encoding: "utf8",
    timeout: 40_000,
  });
}

test("two sessions in Node play on a real server, leave, and let the process end", async () => {
  const { status, stdout, stderr } = runNode(["--experimental-websocket"], await startHost(["-serve"]).read());
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    names: ["Ann", "Bob"],
    refusals: [
      'unknown_room: there is no room "NOSUCH"; it may have closed',
      "unauthorized: the token is not one of ours",
      "bad_options: bad options: speed must not be negative",
    ],
    rooms: [0, 1, 0],
    shouts: ["hi".repeat(2000)],
    endings: ["left", "left"],
  });
});

test("two sessions in Node fetch a game from a real server, and play it under rollback", async () => {
  const url = await startHost(["-serve", `-module=${join(import.meta.dirname, "testing", "brawl.ts")}`]).read();
  const { status, stdout, stderr } = runNode(["--experimental-websocket"], url, "rollbackprogram.ts");
  expect(status, stderr).toBe(0);
  const end = ["left", true, 0];
  expect(JSON.parse(stdout)).toEqual({ said: ["hi"], ends: [end, end] });
});

test("sessions in Node list and find rooms, join as a party, outlive a lock, and supersede a login", async () => {
  const url = await startHost(["-serve"]).read();
  const { status, stdout, stderr } = runNode(["--experimental-websocket"], url, "matchprogram.ts");
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    together: true,
    listed: [[true, 1]],
    found: [2, "none"],
    refusal: "bad_request",
    joins: 2,
    first: "superseded",
  });
});

test("Node without WebSocket is told which flag it needs", async () => {
  const { stderr } = runNode(["--no-experimental-websocket"], await startHost(["-serve"]).read());
  expect(stderr).toContain("TypeError: connect: there is no WebSocket here; run Node 20 with --experimental-websocket");
});
