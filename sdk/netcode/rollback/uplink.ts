import { MAX_SYNC } from "../../link/packet.ts";
import type { Command } from "../../room/frame.ts";
import type { Input } from "../../sim/input.ts";
import { concat } from "../../wire/bytes.ts";
import { Writer } from "../../wire/writer.ts";
import { MESSAGE_COMMAND } from "../authority/authority.ts";
import { type InputWords, wordsOf } from "../authority/inputcodec.ts";
import type { Seat } from "./confirmed.ts";
import { writeUp } from "./packets.ts";
import { KEEP_SECONDS } from "./rollback.ts";

/** In a packet. */
const MAX_INPUTS = 64;
/** How long a command that no frame has confirmed is predicted. The host may have dropped it. */
const COMMAND_SECONDS = 2;

interface OwnCommand extends Command {
  number: number;
  tick: number;
}

/** The player's own inputs and commands, until the host has confirmed them. */
export class Uplink {
  /** The tick of the newest input. */
  made = 0;
  commands: OwnCommand[] = [];
  readonly #seat: Seat;
  /** For the ticks up to `made`. */
  readonly #inputs: { input: Input; words: InputWords }[] = [];
  /** The host has the inputs up to this tick. */
  #acked = 0;
  /** Buttons, since the last input. */
  #held = 0;
  /** Commands, over all of the seat's links. */
  #numbered: number;

  constructor(seat: Seat) {
    this.#seat = seat;
    this.#numbered = seat.welcome.commands;
  }

  inputAt(tick: number): Input | undefined {
    return this.#inputs[this.#inputs.length - 1 - (this.made - tick)]?.input;
  }

  /** Makes an input for each tick that the clock has reached, and returns how many. */
  makeInputs(clean: Input, clock: number, heard: number, told: number): number {
    const { tickHz, axes } = this.#seat.welcome;
    const inputs = this.#inputs;
    if (this.made < heard - Math.floor(tickHz / 4)) {
      // The host has long stood in for those between.
      inputs.length = 0;
      this.made = this.#acked = heard;
    }
    const before = this.made;
    for (this.#held |= clean.buttons; this.made < Math.floor(clock); this.made++) {
      const input = { ...clean, buttons: clean.buttons | this.#held };
      this.#held = 0;
      inputs.push({ input, words: wordsOf(input, axes) });
    }
    const needed = Math.min(Math.max(this.made - Math.min(this.#acked, told), 0), KEEP_SECONDS * tickHz);
    inputs.splice(0, inputs.length - needed);
    return this.made - before;
  }

  /** Notes that the inputs up to a tick need not be sent again. */
  hostHas(tick: number): void {
    this.#acked = Math.max(this.#acked, Math.min(tick, this.made));
  }

  /** Queues a command for the tick of the next input, and returns its number. */
  send(name: string, data: Uint8Array, heard: number): number {
    const tick = Math.max(this.made, heard) + 1;
    this.commands.push({ name, data, tick, number: ++this.#numbered });
    const w = new Writer();
    w.low(MESSAGE_COMMAND, 8);
    w.long(tick);
    w.text(name);
    this.#seat.tell(concat(w.bytes(), data));
    return this.#numbered;
  }

  /** Forgets the commands that have run, and those that never will. */
  settle(): void {
    const { log, welcome } = this.#seat;
    const oldest = log.received - COMMAND_SECONDS * welcome.tickHz;
    if (this.commands.length > 0)
      this.commands = this.commands.filter(({ number, tick }) => number > log.ran && tick >= oldest);
  }

  /** A packet's sync payload. With inputs, it has as many as fit of the newest that the host is not known to have. */
  payload(withInputs: boolean, heard: number, told: number): Uint8Array {
    const { log } = this.#seat;
    const missing = log.missing(heard);
    const all = this.#inputs;
    for (let count = withInputs ? Math.min(this.made - this.#acked, all.length, MAX_INPUTS) : 0; ; count >>= 1) {
      const inputs = all.slice(all.length - count).map(({ words }) => words);
      const payload = writeUp({ received: log.received, told, missing, inputs, last: this.made });
      if (payload.length <= MAX_SYNC) return payload;
    }
  }
}
