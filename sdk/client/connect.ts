import type { GameTypes } from "../field/game.ts";
import type { Play } from "../netcode/authority/play.ts";
import { CODE_UNREACHABLE, type Request, type SessionError } from "../seats/protocol.ts";
import { createWorld } from "../sim/collide.ts";
import { Authority } from "./authority.ts";
import type { Model, Seat } from "./model.ts";
import { Network } from "./network.ts";
import { type ConnectOptions, checkOptions, joinAddresses, tokenOf } from "./options.ts";
import { setPrediction } from "./predict.ts";
import { recall } from "./reload.ts";
import { Seated } from "./seated.ts";
import { announced, Session } from "./session.ts";

const MAX_TRIES = 5;

/**
 * Asks a server for a seat, and resolves once the room's first state has come. A refusal rejects with a
 * `SessionError`, a bad world with a `WorldError`, and any other bad option with a `TypeError`.
 */
export function connect<Game extends GameTypes = GameTypes>(
  options: ConnectOptions<Game> = {},
): Promise<Session<Game>> {
  // Only the compiler knows of a game's types.
  return connectAt(options as ConnectOptions, 0) as Promise<Session<Game>>;
}

/** `start` is where the link's counters begin, as on the host: 0, except to test their wrap. */
export async function connectAt(options: ConnectOptions, start: number): Promise<Session> {
  checkOptions(options);
  const { urls, auth, predict, world: spec, ...rest } = options;
  const world = spec ? createWorld(spec) : undefined;
  const addresses = joinAddresses(urls);
  if (typeof WebSocket === "undefined") {
    throw new TypeError("connect: there is no WebSocket here; run Node 20 with --experimental-websocket");
  }
  const request = { ...rest, auth: await tokenOf(auth) };
  const network = await takeSeat(addresses, request, async (tried, asked) => {
    const network = new Network(tried, asked, world, start);
    await network.start();
    return network;
  });
  const { core, rollback } = network;
  const play = core.authority.play as Play;
  const seat = new Seated(network, (rollback?.client.ready() ?? play).welcome, request);
  if (rollback) return rollback.begin(seat, predict !== false);
  try {
    setPrediction(play, predict);
  } catch (error) {
    await new Session(seat, new Authority(core, play)).leave();
    throw new TypeError(`connect: option "predict.fields": ${(error as Error).message}`);
  }
  return sessionOn(seat, new Authority(core, play));
}

/**
 * The code for rollback imports it from here. A bundler then keeps the SDK's first load together, where it would
 * otherwise cut out the parts that rollback uses, at the cost of a kilobyte.
 */
export function sessionOn(seat: Seat, model: Model): Session {
  return announced(new Session(seat, model));
}

type Opener = (addresses: readonly string[], request: Request) => Promise<Network>;

/** Resumes the seat that the page held before it was loaded, or else asks for a new one. */
async function takeSeat(addresses: string[], request: Request, open: Opener): Promise<Network> {
  const recalled = recall(addresses, request);
  if (recalled) {
    const { version, transport } = request;
    try {
      return await open([recalled.address], { version, transport, resume: recalled.token });
    } catch (error) {
      // A seat that is gone calls for a fresh join. One that was only out of reach may still be there.
      if ((error as SessionError).code === CODE_UNREACHABLE) {
        recalled.putBack();
        addresses.splice(addresses.indexOf(recalled.address), 1);
        if (addresses.length === 0) throw error;
      }
    }
  }
  for (let tries = 1; ; tries++) {
    try {
      return await open(addresses, request);
    } catch (error) {
      // A room may lock between the promise of a seat and its first tick. One who would take any room gets another.
      const chosen = request.room || request.key || request.party;
      if ((error as SessionError).code !== "room_locked" || chosen || tries === MAX_TRIES) throw error;
    }
  }
}
