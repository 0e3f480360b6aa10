import { expect, onTestFinished, test, vi } from "vitest";
import { Network } from "./network.ts";

test.each([
  ["a resume", "token", [0, 2000, 4000]],
  ["a new join", undefined, [0, 5000, 10_000]],
])("%s passes over nodes that are frozen", async (_, resume, want) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const began = Date.now();
  const asked: number[] = [];
  vi.stubGlobal("fetch", async (address: string, { signal }: { signal: AbortSignal }) => {
    asked.push(Date.now() - began);
    if (address === "last") return Response.json({ code: "node_lost", message: "" }, { status: 410 });
    await new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  });
  const network = new Network(["first", "second", "last"], { protocol: 1, resume }, undefined, 0);
  const ending = network.start().catch((error) => error.code);
  await vi.advanceTimersByTimeAsync(11_000);
  expect([asked, await ending]).toEqual([want, "node_lost"]);
});
