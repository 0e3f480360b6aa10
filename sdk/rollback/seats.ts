import type { Schema } from "../field/schema.ts";
import { playerId } from "../netcode/authority/authority.ts";
import type { Command, Frame, Join, Leave } from "../room/frame.ts";
import type { Input } from "../sim/input.ts";
import { connectedPads, type Pad } from "./gamepads.ts";

/** A player at this machine. */
export class LocalSeat {
  readonly id: string;
  input: Input;
  /** The number of their last input. */
  seq = 0;
  commands: Command[] = [];
  /** The buttons held in any frame since their last input. */
  pressed = 0;

  constructor(id: string, input: Input) {
    this.id = id;
    this.input = input;
  }

  hold(input: Input): void {
    this.input = input;
    this.pressed |= input.buttons;
  }
}

/** Makes a room's frames from the page's own controls and its gamepads. */
export class LocalSeats {
  readonly first: LocalSeat;
  readonly #schema: Schema;
  readonly #controlsOf: ((pad: Pad, last: Input) => Partial<Input>) | false;
  /** By each gamepad's index. */
  readonly #pads = new Map<number, LocalSeat>();
  /** The gamepads that had a button down at the last look. Only a new press asks for a seat. */
  #down = new Set<number>();
  #joins: Join[] = [];
  #leaves: Leave[] = [];
  #joined = 0;

  constructor(
    schema: Schema,
    name: string | undefined,
    controlsOf: false | ((pad: Pad, last: Input) => Partial<Input>),
  ) {
    this.#schema = schema;
    this.#controlsOf = controlsOf;
    this.first = this.#join(name);
  }

  /** Reads every player's controls, in each frame of the page's. */
  look(input: Input): void {
    this.first.hold(this.#schema.cleanInput(input));
    if (!this.#controlsOf) return;
    const pads = connectedPads();
    for (const [index, { id }] of this.#pads) {
      if (pads.some((pad) => pad.index === index)) continue;
      this.#pads.delete(index);
      // In a frame leaves come before joins, so one who was never seated must not join.
      this.#joins = this.#joins.filter((join) => join.id !== id);
      this.#leaves.push({ player: id, reason: "left" });
    }
    const down = new Set(pads.filter((pad) => pad.buttons.some(({ pressed }) => pressed)).map(({ index }) => index));
    for (const pad of pads) {
      const pressed = down.has(pad.index) && !this.#down.has(pad.index);
      const seat = this.#pads.get(pad.index);
      if (seat) seat.hold(this.#schema.cleanInput(this.#controlsOf(pad, seat.input)));
      else if (pressed) this.#pads.set(pad.index, this.#join(undefined));
    }
    this.#down = down;
  }

  /** The next tick's. */
  frame(): Frame {
    const turns = [this.first, ...this.#pads.values()].map((seat) => {
      const { id, input, pressed, commands } = seat;
      seat.pressed = 0;
      seat.commands = [];
      return { player: id, inputs: [{ ...input, buttons: input.buttons | pressed, seq: ++seat.seq }], commands };
    });
    return { ...this.takeArrivals(), turns };
  }

  /** A frame with no inputs. */
  takeArrivals(): Frame {
    return { leaves: this.#leaves.splice(0), joins: this.#joins.splice(0) };
  }

  /** Frees the gamepad of a player whom the room has refused or removed. Its next press asks again. */
  release(player: string): void {
    for (const [index, { id }] of this.#pads) if (id === player) this.#pads.delete(index);
  }

  #join(name: string | undefined): LocalSeat {
    const id = playerId(++this.#joined);
    this.#joins.push({ id, uid: `local:${id}`, name: name ?? `Player ${this.#joined}`, guest: true });
    return new LocalSeat(id, this.#schema.cleanInput({}));
  }
}
