import { expect, onTestFinished, test, vi } from "vitest";
import { Network } from "./network.ts";
import { listRooms } from "./rooms.ts";

/** No server answers but the one named slow, which takes 3 s. It returns who was asked when, and the refusal's code. */
async function amongFrozen(call: () => Promise<unknown>) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const began = Date.now();
  const asked: string[] = [];
  vi.stubGlobal("fetch", async (address: string, { signal }: { signal: AbortSignal }) => {
    const { host } = new URL(address);
    asked.push(`${host} ${(Date.now() - began) / 1000}s`);
    await new Promise((resolve, reject) => {
      if (host === "slow") setTimeout(resolve, 3000);
      signal.addEventListener("abort", () => reject(signal.reason));
    });
    return Response.json({ code: "node_lost", message: "" }, { status: 410 });
  });
  const ending = call().catch((error) => error.code);
  await vi.dynamicImportSettled();
  await vi.advanceTimersByTimeAsync(13_000);
  return [asked.join(", "), await ending];
}

test.each([
  ["first second slow", "token", "first 0s, second 2s, slow 4s", "node_lost"],
  ["first second slow", undefined, "first 0s, second 2s, slow 4s", "node_lost"],
  ["slow last", undefined, "slow 0s, last 2s, slow 7s", "node_lost"],
  ["first last", undefined, "first 0s, last 2s, first 7s", "unreachable"],
  ["first last", "token", "first 0s, last 2s", "unreachable"],
])("frozen servers are passed over soon, and a slow one is still heard (%s, %s)", async (hosts, resume, ...want) => {
  const urls = hosts.split(" ").map((host) => `http://${host}`);
  expect(await amongFrozen(() => new Network(urls, { protocol: 1, resume }, undefined, 0).start())).toEqual(want);
  if (!resume) expect(await amongFrozen(() => listRooms({ urls }))).toEqual(want);
});
