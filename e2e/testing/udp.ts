import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";

export interface Firewall {
  /** Drops every datagram, without a word to either end. */
  blocking: boolean;
  /** Datagrams from the page, so far. */
  passed: number;
  dropped: number;
}

const LOOPBACK = "127.0.0.1";

/** Stands between a page and WebTransport's port, from the page's next join until the end of the test. */
export async function startFirewall(page: Page): Promise<Firewall> {
  const firewall: Firewall = { blocking: false, passed: 0, dropped: 0 };
  const front = createSocket("udp4");
  /** By the port of the page's connection. */
  const backs = new Map<number, Socket>();
  let serverPort = 0;
  front.on("message", (datagram, { port }) => {
    firewall[firewall.blocking ? "dropped" : "passed"]++;
    if (firewall.blocking) return;
    let back = backs.get(port);
    if (!back) {
      back = createSocket("udp4").on("message", (reply) => firewall.blocking || front.send(reply, port, LOOPBACK));
      backs.set(port, back.bind(0, LOOPBACK));
    }
    back.send(datagram, serverPort, LOOPBACK);
  });
  await once(front.bind(0, LOOPBACK), "listening");
  onTestFinished(async () => {
    await page.unrouteAll({ behavior: "ignoreErrors" });
    for (const socket of [front, ...backs.values()]) socket.close();
  });
  await page.route(/\/(join|lobbies\/create)$/, async (route) => {
    const response = await route.fetch();
    const json = await response.json();
    if (json.webtransport) [serverPort, json.webtransport.port] = [json.webtransport.port, front.address().port];
    await route.fulfill({ response, json });
  });
  return firewall;
}
