// A peer in virtual time, and a host that says just what a test tells it to.

import { Link } from "../../../link/link.ts";
import { concat, NO_BYTES } from "../../../wire/bytes.ts";
import { Writer } from "../../../wire/writer.ts";
import type { Guest } from "../guest.ts";
import { type Config, Peer } from "../peer.ts";
import { newPose, newState, type State } from "../state.ts";
import { Stream } from "../stream.ts";
import { groupsOf, quantise } from "../words.ts";

export const LAYOUT = { bodies: 2, anchors: 1 };
export const IDLE = { ...newPose(), position: { x: 0, y: 9, z: 0 } };
const CONFIG: Config = {
  ...{ game: "g", map: "m", physics: "p", layout: LAYOUT },
  ...{ outfits: ["plain", "red"], rigs: ["human"], idlePose: [IDLE], radii: [0.5, 0.5] },
};

/** Every part is at x, and the bodies move along it. */
export function stateAt(x: number, speed = 0): State {
  const state = newState(LAYOUT);
  for (const { position } of [state.root, ...state.bodies, ...state.anchors]) position.x = x;
  for (const { velocity } of state.bodies) velocity.x = speed;
  return state;
}

function written(write: (w: Writer) => void): Uint8Array {
  const w = new Writer();
  write(w);
  return w.bytes();
}

function writeSeat(w: Writer, id: number, slot: number, generation: number): void {
  w.long(id);
  w.uint(slot);
  w.low(generation, 4);
}

export class Rig {
  now = 5_000_000;
  readonly peer = new Peer(this.now, CONFIG, { name: "Me", outfit: "", rig: "" });
  guest!: Guest;
  congested = false;
  /** The sync payloads that the host was sent. */
  readonly uploads: Uint8Array[] = [];
  /** Whether the host acknowledges them. */
  acknowledges = true;
  #link!: Link;
  readonly #streams = new Map<number, Stream[]>();

  constructor() {
    this.connect();
  }

  connect(): void {
    const sync = (payload: Uint8Array) => this.uploads.push(payload) > 0 && this.acknowledges;
    const link = new Link(this.now, { message() {}, fate() {}, sync }, { period: 50, maxMessage: 5000, start: 0 });
    const send = (packet: Uint8Array) => !link.receive(this.now, packet.subarray(3));
    this.#link = link;
    this.guest = this.peer.join(this.now, 1, { send, congested: () => this.congested, close() {} });
    this.say(
      written((w) => {
        w.uint(2);
        writeSeat(w, 1, 0, 1);
        w.long(0);
      }),
    );
  }

  packet(payload: Uint8Array = NO_BYTES): Uint8Array {
    const inner = this.#link.send(this.now, payload);
    return concat([1, (inner.length + 3) & 0xff, (inner.length + 3) >> 8], inner);
  }

  deliver(payload?: Uint8Array): void {
    this.guest.receive(this.now, this.packet(payload));
    this.peer.flush(this.now);
  }

  say(message: Uint8Array): void {
    this.#link.queue(message);
    this.deliver();
  }

  /** The player's slot is their id. */
  introduce(id: number, outfit = "", rig = "", generation = 1): void {
    this.#streams.set(
      id,
      groupsOf(LAYOUT).map((group) => new Stream(group)),
    );
    this.say(
      written((w) => {
        w.uint(3);
        writeSeat(w, id, id, generation);
        for (const text of [`P${id}`, outfit, rig]) w.text(text);
      }),
    );
  }

  /** A payload with a new revision of each of a player's groups, whose clock is 4,000 s behind. */
  records(id: number, state: State, { baseline = 0, generation = 1, spoil = (_: Int32Array) => {} } = {}): Uint8Array {
    return written((w) => {
      for (const [group, stream] of (this.#streams.get(id) ?? []).entries()) {
        quantise(stream.group, state, stream.scratch);
        spoil(stream.scratch);
        w.bool(true);
        w.uint(id);
        w.low(generation, 4);
        w.uint(group);
        w.uint(0);
        stream.write(w, stream.store(stream.newest + 1, this.now - 4_000_000), baseline);
      }
      w.bool(false);
    });
  }

  /** Sends a player's states 50 ms apart, as they move at 10 m/s from 0 to a place. */
  glide(id: number, to: number): void {
    for (let x = 0; x <= to; x += 0.5) {
      this.now += 50;
      this.deliver(this.records(id, stateAt(x, 10)));
    }
  }

  /** How the peer draws a player, so many milliseconds from now. */
  sees(id: number, later = 0): State | undefined {
    const state = newState(LAYOUT);
    return this.peer.sample(this.now + later, id, state) ? state : undefined;
  }

  events(): string[] {
    return this.peer.roster.events.splice(0).map(({ type, data }) => `${type} ${data.player.name}`);
  }
}
