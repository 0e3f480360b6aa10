import { createWorld, decodeWorld, type World } from "../../sim/collide.ts";
import { concat, NO_BYTES } from "../../wire/bytes.ts";
import { Writer } from "../../wire/writer.ts";
import { MESSAGE_ASK_WORLD } from "./authority.ts";

/** Above the encoding of the largest world. */
const MAX_WORLD_BYTES = 4_194_304;

/** The world that a client moves in: its own, or else the server's. */
export class WorldCopy {
  world = createWorld();
  /** The hash of the room's. */
  roomHash = this.world.hash;
  /** The server's is on its way. */
  arriving = false;
  #own = false;
  #pieces: Uint8Array = NO_BYTES;
  readonly #send: (message: Uint8Array) => void;

  constructor(send: (message: Uint8Array) => void) {
    this.#send = send;
  }

  /** Takes a world of the client's own, in place of the server's. */
  set(world: World): void {
    this.#own = true;
    this.#take(world);
  }

  /** Takes the hash of a round's world, and asks for that if it is needed. */
  follow(hash: number): void {
    const changed = hash !== this.roomHash;
    this.roomHash = hash;
    if (this.#own || !changed) return;
    const known = [this.world, createWorld()].find((world) => world.hash === hash);
    this.#take(known ?? this.world);
    if (known) return;
    this.arriving = true;
    const w = new Writer();
    w.low(MESSAGE_ASK_WORLD, 8);
    w.low(hash, 32);
    this.#send(w.bytes());
  }

  /** Takes a piece of the server's. Throws if they make no world, or another. */
  read(body: Uint8Array): void {
    if (body.length === 0 || this.#pieces.length > MAX_WORLD_BYTES) throw new RangeError("a bad world");
    if (!this.arriving) return; // `set` came first
    this.#pieces = concat(this.#pieces, body.subarray(1));
    if (!body[0]) return;
    const world = decodeWorld(this.#pieces);
    if (world.hash !== this.roomHash) throw new RangeError(`a world whose hash is not ${this.roomHash}`);
    this.#take(world);
  }

  #take(world: World): void {
    this.world = world;
    this.arriving = false;
    this.#pieces = NO_BYTES;
  }
}
