// The SDK in Node, against the lobbies of the real server.

import { createHmac } from "node:crypto";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { PhysicsWorld3D } from "../sdk/movers/index.ts";
import {
  captureBody,
  connectRelay,
  listLobbies,
  newState,
  ProxyBodies,
  type Relay,
  type RelayOptions,
} from "../sdk/relay/index.ts";
import { build, start } from "./testing/program.ts";
import { COMMAND, startDev } from "./testing/server.ts";
import { eventually } from "./testing/view.ts";

const GAME = { game: "trial", map: "yard", physics: "1", layout: { bodies: 1, anchors: 0 } };

beforeAll(async () => void (await build(COMMAND)));

async function serve(...flags: string[]) {
  const server = await start<{ url: string }>(COMMAND, [
    "serve",
    "--lobbies",
    "trial",
    "--addr",
    "127.0.0.1:0",
    "--json",
    "--max-load",
    "1",
    ...flags,
  ]);
  return { ...server, game: { ...GAME, urls: [server.lines[0].url] } };
}

async function join(options: RelayOptions): Promise<Relay & { heard: string[] }> {
  const relay = await connectRelay(options);
  onTestFinished(() => relay.leave());
  const heard: string[] = [];
  relay.on("$joined", ({ player }) => heard.push(`+${player.name}`));
  relay.on("$left", ({ player, reason }) => heard.push(`-${player.name} ${reason}`));
  relay.on("$message", ({ player, data }) => heard.push(`${player.name}: ${data.length} × ${data.at(-1)}`));
  relay.on("$status", ({ status, code }) => heard.push(code || status));
  return Object.assign(relay, { heard });
}

function everyFrame(frame: () => void): void {
  const timer = setInterval(frame, 16);
  onTestFinished(() => clearInterval(timer));
}

function watchSockets(): WebSocket[] {
  const sockets: WebSocket[] = [];
  const Real = WebSocket;
  globalThis.WebSocket = class extends Real {
    constructor(url: string | URL) {
      super(url);
      sockets.push(this);
    }
  };
  onTestFinished(() => void Object.assign(globalThis, { WebSocket: Real }));
  return sockets;
}

/** A loaded machine may make a peer reconnect, which loses no player. */
const news = ({ heard }: { heard: string[] }) => heard.filter((line) => !line.includes("connect"));

test("lobbies are listed by the page and joined by code, and each refusal gives its reason", async () => {
  const { game } = await serve();
  const name = "<b>Zoë</b> 🛹 مرحبا";
  const ann = await join({ ...game, create: { name, maxPlayers: 2 }, name });
  const hidden = await join({ ...game, create: { private: true } });
  await join({ ...game, map: "roof", create: { name: "Up" } });
  const first = await listLobbies({ ...game, limit: 1 });
  const { code } = ann.lobby;
  expect(first.lobbies).toEqual([{ code, name, map: "yard", players: 1, maxPlayers: 2, host: "server" }]);
  const second = await listLobbies({ ...game, limit: 1, after: first.next });
  expect(second).toEqual({ lobbies: [expect.objectContaining({ name: "Up", mismatch: "map_mismatch" })] });

  const refusal = (change: object) => join({ ...game, code, ...change }).catch((error) => error.code);
  expect(await refusal({ map: "roof" })).toBe("map_mismatch");
  expect(await refusal({ layout: { bodies: 2, anchors: 0 } })).toBe("physics_mismatch");
  expect(await refusal({ game: "other" })).toBe("unknown_game");
  const bob = await join({ ...game, code: code.replace(/^.../, "$& - "), name: "Bob" });
  expect(await refusal({})).toBe("lobby_full");
  await eventually(() => [news(ann), news(bob)]).toEqual([["+Bob"], [`+${name}`]]);
  await bob.leave();
  await eventually(() => news(ann)).toEqual(["+Bob", "-Bob left"]);
  expect(bob).toMatchObject({ status: "closed", players: [], error: { code: "left" } });
  expect((await join({ ...game, code: hidden.lobby.code })).seat).toBe(1);
});

test("the largest layout and the longest messages pass through the Go host, on a network that loses packets", async () => {
  const { url } = await startDev("skatepark", "--bots", "0", "--latency", "30", "--jitter", "20", "--loss", "5");
  const game = { ...GAME, urls: [url], layout: { bodies: 128, anchors: 128 } };
  const ann = await join({ ...game, create: {}, name: "Ann" });
  const bob = await join({ ...game, code: ann.lobby.code, name: "Bob" });
  const [own, seen] = [newState(game.layout), newState(game.layout)];
  let frames = 0;
  everyFrame(() => {
    own.flags = Math.min(++frames, 90);
    for (const [i, part] of [...own.bodies, ...own.anchors].entries()) part.position.x = i + own.flags / 8;
    ann.publish(own);
  });
  await eventually(() => news(ann)).toEqual(["+Bob"]);
  // The allowance grows back with time, so none passes between these.
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  const sent = [1, 2, 3, 4].map((n) => ann.send(new Uint8Array(4096).fill(n), n === 2 ? bob.id : undefined));
  clock.mockRestore();
  expect(sent).toEqual([true, true, true, false]);
  expect(() => ann.send(new Uint8Array(4097))).toThrow("the limit is 4096");
  await eventually(() => news(bob)).toEqual(["+Ann", "Ann: 4096 × 1", "Ann: 4096 × 2", "Ann: 4096 × 3"]);
  await eventually(() => frames > 90 && bob.sample(ann.id, seen) && JSON.stringify(seen) === JSON.stringify(own)).toBe(
    true,
  );
  expect(bob.telemetry).toMatchObject({ players: 2, badPackets: 0, missingBaselines: 0 });
  expect(ann.telemetry.roundTripMs).toBeGreaterThan(20);
});

test("a contact with the last of nine remote actors moves the local body in the solver", async () => {
  const game = { ...(await serve()).game, layout: { bodies: 33, anchors: 0 } };
  const me = await join({ ...game, create: {} });
  const others: Relay[] = [];
  for (let i = 0; i < 9; i++) others.push(await join({ ...game, code: me.lobby.code }));
  const [own, theirs] = [newState(game.layout), newState(game.layout)];
  for (const body of own.bodies.slice(1)) body.disabled = true;
  // Each stands 3 m aside. Only the last one's last body touches, from the left and moving right.
  everyFrame(() => {
    for (const [i, other] of others.entries()) {
      for (const body of theirs.bodies)
        Object.assign(body, { position: { x: 0, y: 0, z: 3 }, velocity: { x: 2, y: 0, z: 0 } });
      if (i === 8) theirs.bodies[32].position = { x: -0.99, y: 0, z: 0 };
      other.publish(theirs);
    }
  });
  const world = new PhysicsWorld3D({ gravity: { x: 0, y: 0, z: 0 } });
  const part = { shape: { type: "sphere", radius: 0.5 } } as const;
  const ball = world.addBody(part);
  const proxyBodies = new ProxyBodies(world, Array(33).fill(part));
  await eventually(() => others.every(({ id }) => me.sample(id, newState(game.layout)))).toBe(true);
  await eventually(() => {
    proxyBodies.update(me.proxies(own.bodies));
    return world.bodies().length;
  }).toBe(2);
  world.step();
  const touched = world.contactEvents().map(({ a, b }) => proxyBodies.proxyOf(a) ?? proxyBodies.proxyOf(b));
  expect(touched).toMatchObject([{ id: others[8].id, index: 32, key: 9 * 33 + 32 }]);
  // Equal masses share the speed, and any overlap adds to it.
  captureBody(world, ball, own.bodies[0]);
  expect(own.bodies[0].velocity.x).toBeGreaterThan(0.9);
  expect(own.bodies[0].position.x).toBeGreaterThan(0.01);
});

test("a peer whose socket closes or goes deaf gets its seat back; a server that stops says so, and is then unreachable", async () => {
  const { game, stop } = await serve();
  const sockets = watchSockets();
  const bob = await join({ ...game, create: {}, name: "Bob" });
  const ann = await join({ ...game, code: bob.lobby.code, name: "Ann" });
  const [{ id }, own, seen] = [ann, newState(game.layout), newState(game.layout)];
  everyFrame(() => ann.publish(own));
  for (const cut of [(socket: WebSocket) => socket.close(), (socket: WebSocket) => (socket.onmessage = null)]) {
    await eventually(() => ann.status).toBe("connected");
    const told = ann.heard.length;
    cut(sockets.at(-1) as WebSocket);
    await eventually(() => ann.heard.slice(told)).toEqual(expect.arrayContaining(["reconnecting", "connected"]));
    own.flags++;
    await eventually(() => bob.sample(id, seen) && seen.flags).toBe(own.flags);
  }
  expect([ann.id, news(ann), news(bob)]).toEqual([id, ["+Bob"], ["+Ann"]]);
  await stop();
  await eventually(() => ann.error).toMatchObject({ code: "host_left", message: "the server has closed the lobby" });
  await expect(listLobbies(game)).rejects.toMatchObject({ code: "unreachable" });
});

test("servers are tried in turn, and a seat resumes at a node that its grant named", async () => {
  const { game } = await serve();
  const [url] = game.urls;
  const [real, sockets] = [fetch, watchSockets()];
  let frontIsUp = true;
  // The front stands for another node, which passes the request on.
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation(async (address, request) => {
    if (!String(address).includes("/front/")) return real(address, request);
    if (!frontIsUp) throw new Error("it has gone");
    const grant = await (await real(String(address).replace("/front", ""), request)).json();
    return Response.json({ ...grant, websocket: `${url}/connect`, nodes: [`${url}/lobbies/join`] });
  });
  onTestFinished(() => spy.mockRestore());
  const ann = await join({ ...game, urls: [`${url}/nothing`, `${url}/front`], create: {} });
  frontIsUp = false;
  sockets.at(-1)?.close();
  await eventually(() => ann.telemetry.reconnects > 0 && ann.status).toBe("connected");
  expect([ann.id, ann.players.length]).toEqual([1, 1]);
});

test("a token gets a peer in under its name, is asked for again to reconnect, and is waited for only 30 s", async () => {
  const secret = "a secret of the test, and long enough";
  const signed = [{ alg: "HS256" }, { sub: "ann", name: "Ann", aud: "sametick", exp: 4e9 }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const token = `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
  const { game } = await serve("--jwt-secret", secret);
  await expect(join({ ...game, create: {} })).rejects.toMatchObject({ code: "unauthorized" });
  const { code } = (await join({ ...game, create: {}, auth: token })).lobby;
  await expect(join({ ...game, code, auth: `${signed}.AAAA` })).rejects.toMatchObject({ code: "unauthorized" });

  const [sockets, auth] = [watchSockets(), vi.fn(async () => token)];
  const ann = await join({ ...game, code, auth, name: "Zed" });
  expect(ann.players.find(({ id }) => id === ann.id)?.name).toBe("Ann");
  auth.mockClear().mockRejectedValueOnce(new Error("the sign-in service is down"));
  sockets.at(-1)?.close();
  await eventually(() => auth.mock.calls.length >= 2 && ann.status).toBe("connected");

  auth.mockClear().mockReturnValue(new Promise(() => {}));
  sockets.at(-1)?.close();
  await eventually(() => auth.mock.calls.length).toBe(1);
  const lostAt = performance.now();
  const clock = vi.spyOn(performance, "now").mockReturnValue(lostAt + 20_000);
  onTestFinished(() => clock.mockRestore());
  await eventually(() => clock.mock.calls.length).toBeGreaterThan(20);
  expect(ann.status).toBe("reconnecting");
  clock.mockReturnValue(lostAt + 30_000);
  await eventually(() => ann.heard.at(-1)).toBe("unreachable");
  clock.mockRestore();
  expect(ann).toMatchObject({ status: "closed", players: [] });
});
