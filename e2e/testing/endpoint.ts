import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Delivery<Data> {
  /** The Webhook-Id header. */
  id: string;
  /** Whether its signature is the secret's. */
  signed: boolean;
  /** What the endpoint answered. */
  status: number;
  report: { id: string; game: string; room: string; name: string; data: Data };
}

/** A studio's backend on loopback, until the end of the test. It fails its first so many requests. */
export async function startEndpoint<Data>(failures: number) {
  const key = randomBytes(24);
  const deliveries: Delivery<Data>[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signature } = request.headers;
    const wanted = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
    const status = deliveries.length < failures ? 503 : 204;
    deliveries.push({ id: String(id), signed: signature === `v1,${wanted}`, status, report: JSON.parse(body) });
    response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/reports`;
  return { url, secret: `whsec_${key.toString("base64")}`, deliveries };
}
