// The same modules on the same frames, here and in the server's sandbox.

import { expect, test } from "vitest";
import { checkTrace, type Trace } from "../../conformance/testing/trace.ts";
import { tracesOf } from "../testing/traces.ts";
import { compile } from "./game.ts";

const UNRULY = "conformance/testing/unruly.ts";
const linesOf = (traces: Trace[]) => traces.flatMap(({ ticks }) => ticks.flatMap(({ lines }) => lines)).join("\n");

test("a module that misbehaves gives the server's snapshots and events on every tick", () => {
  const { code, traces } = tracesOf(UNRULY, Number(process.env.MATCHES ?? 4), 150, { bundled: true });
  const game = compile(code);
  for (const trace of traces) checkTrace(game, trace);
  for (const happening of [
    "$restart",
    "refused",
    "revoked",
    "fault in onInput",
    "fault in shared",
    "fault in private",
  ]) {
    expect(linesOf(traces)).toContain(happening);
  }
});

test("a room that keeps failing closes on the server's tick", () => {
  const { code, traces } = tracesOf(UNRULY, 1, 150, { doomed: true });
  checkTrace(code, traces[0]);
  expect(linesOf(traces)).toContain("closed true, faulted true");
});

test.each(["bolts", "shooter", "carball", "platformer"])(
  "%s gives the server's snapshots and events on every tick",
  (name) => {
    const { code, traces } = tracesOf(`examples/${name}/room.ts`, 1, 500);
    checkTrace(code, traces[0]);
    expect(traces[0].ticks).toHaveLength(500);
  },
);

test("crates gives them too, with its physics in Go on the server", () => {
  const { code, traces } = tracesOf("examples/crates/room.ts", 1, 100);
  checkTrace(code, traces[0]);
  expect(traces[0].ticks).toHaveLength(100);
});

test("a scene gives them too, without the queries that the server does in Go", () => {
  const { code, traces } = tracesOf("script/testdata/swarm.ts", 1, 120);
  checkTrace(code, traces[0]);
  expect(traces[0].ticks).toHaveLength(120);
});

test("physics worlds in state give them too, though the server's are Go's, with each result and refusal", () => {
  const { code, traces } = tracesOf("script/testdata/tumbling.ts", Number(process.env.MATCHES ?? 1), 120);
  const game = compile(code);
  for (const trace of traces) checkTrace(game, trace);
  expect(linesOf(traces)).not.toContain("fault in");
  for (const found of ["touched", "raycast", "shapeCast", "addJoint"])
    expect(linesOf(traces)).toContain(`event ${found}`);
});

test("a difference from the server is named by its entity and field", () => {
  const { code, traces } = tracesOf("examples/bolts/room.ts", 1, 5);
  const planted = code.replace("FULL_HP = 100", "FULL_HP = 99");
  expect(() => checkTrace(planted, traces[0])).toThrow(/tick 1, .*room.entities\[\\"p\d\\"\].hp/s);
});
