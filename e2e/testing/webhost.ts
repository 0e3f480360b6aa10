import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

const TYPES: Record<string, string> = { js: "text/javascript", css: "text/css", wasm: "application/wasm" };

/** A web host on loopback that knows nothing of games, until the end of the test. */
export async function startHost(answer: (path: string) => Promise<string | Buffer>): Promise<string> {
  const host = createServer(async ({ url = "" }, response) => {
    const body = await answer(url).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[url.split(".").at(-1) ?? ""] ?? "text/html" });
    response.end(body);
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void host.close());
  return `http://127.0.0.1:${(host.address() as AddressInfo).port}`;
}
