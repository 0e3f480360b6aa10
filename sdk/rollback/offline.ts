import type { News } from "../client/events.ts";
import type { Confirmed, Model, Seat } from "../client/model.ts";
import { SECOND } from "../link/time.ts";
import { shotId } from "../netcode/authority/authority.ts";
import { LONGEST_FRAME } from "../netcode/authority/pace.ts";
import { checkLaunch, type Launch } from "../netcode/authority/shots.ts";
import { Telemetry } from "../netcode/authority/telemetry.ts";
import { Meter } from "../netcode/command.ts";
import type { Frame } from "../room/frame.ts";
import type { GameSource } from "../room/game.ts";
import { Room } from "../room/room.ts";
import { SessionError } from "../seats/protocol.ts";
import type { Status } from "../session/session.ts";
import type { Input } from "../sim/input.ts";
import { encode } from "../value/encode.ts";
import { readMessage } from "../value/revive.ts";
import { standardControls } from "./gamepads.ts";
import { LocalModel } from "./model.ts";
import type { OfflineOptions } from "./options.ts";
import { entitiesOf, Picture } from "./picture.ts";
import { LocalSeats } from "./seats.ts";

const NAMES = { id: "offline", code: "" };

/** A room in the page, whose every tick is final. It runs only during frames. */
export class Offline extends LocalModel implements Model, Seat {
  readonly id: string;
  readonly room = NAMES;
  readonly spectator = false;
  readonly tickHz: number;
  readonly telemetry: Telemetry;
  error: SessionError | undefined;

  readonly #room: Room;
  readonly #seats: LocalSeats;
  readonly #meter = new Meter();
  #news: News[] = [];
  #onChange = (): void => {};
  #framedAt: number | undefined;
  /** How far the picture is from the tick before the last to the last. */
  #share = 0;
  #commands = 0;
  /** The shots foretold for the next input. */
  #foretold = 0;

  constructor(game: GameSource, { name, options, seed, gamepads }: OfflineOptions) {
    const header = {
      ...NAMES,
      seed: seed ?? Math.floor(Math.random() * Number.MAX_SAFE_INTEGER),
      options: options === undefined ? undefined : encode(options, Infinity),
    };
    const room = new Room(game, header, console.log);
    const telemetry = new Telemetry();
    super(room, new Picture(room.schema, room.config.tickHz, telemetry));
    this.#room = room;
    this.tickHz = room.config.tickHz;
    this.telemetry = telemetry;
    this.#seats = new LocalSeats(this.schema, name, gamepads ?? standardControls);
    this.id = this.#seats.first.id;
    this.#step(this.#seats.takeArrivals());
    if (this.error) throw this.error;
    this.capture(room, this.id);
    this.picture.aim(this.#share, 0);
  }

  playing(): boolean {
    return !this.error;
  }

  frame(_: number, steady: number, input: Input): number {
    const waited = steady - (this.#framedAt ?? steady);
    const before = this.#room.tick;
    this.#framedAt = steady;
    this.#seats.look(input);
    this.#share += waited > LONGEST_FRAME ? 1 : (waited * this.tickHz) / SECOND;
    for (; this.#share >= 1 && !this.error; this.#share--) {
      this.#step(this.#seats.frame());
      this.#foretold = 0;
    }
    if (this.error) this.#share = 1;
    this.picture.aim(this.#share, waited);
    this.telemetry.frames++;
    this.telemetry.inputsSent = this.telemetry.inputsApplied = this.#seats.first.seq;
    if (this.error) this.#onChange();
    return this.#room.tick - before;
  }

  #step(frame: Frame): void {
    const { tick, events, leaves, faults, faulted } = this.#room.step(frame);
    for (const { hook, message, cause } of faults) {
      console.error(
        `sametick: fault in ${hook} at tick ${tick}: ${message}`,
        ...(cause instanceof Error ? [cause] : []),
      );
    }
    // One screen serves every seat, so it hears what any of them is told.
    for (const { type, data } of events) this.#news.push({ type, data: readMessage(data) ?? null, tick });
    this.telemetry.events += events.length;
    this.telemetry.states++;
    const restarted = events.some(({ type }) => type === "$restart");
    this.picture.show(this.#room, this.id, restarted);
    for (const { player, reason, message = "" } of leaves) {
      if (player === this.id) this.#close(faulted && reason === "closing" ? "fault" : reason, message);
      else this.#seats.release(player);
    }
    const secret = this.error ? undefined : this.#room.secret();
    if (secret) this.#close("fault", `${secret}, but offline, as under rollback, nothing can be kept from a player`);
  }

  #close(code: string, message: string): void {
    this.error = new SessionError(code, message);
    this.#news.push({ type: "$status", data: { status: "closed", code, message }, tick: 0 });
  }

  takeNews(): News[] {
    return [...this.takeChanges(this.#room, this.id), ...this.#news.splice(0)];
  }

  watch(onChange: () => void): void {
    this.#onChange = onChange;
  }

  /** The game's own launch is drawn as soon as a prediction would be, so there is only its id to give. */
  predictProjectile(launch: Launch): string {
    checkLaunch(launch);
    return shotId(this.id, false, this.#seats.first.seq + 1, this.#foretold++);
  }

  send(name: string, data: unknown, projectiles: readonly Launch[]): string[] {
    this.#seats.first.commands.push({ name, data: this.#meter.admit(performance.now(), name, data, projectiles) });
    const number = ++this.#commands;
    return projectiles.map((_, index) => shotId(this.id, true, number, index));
  }

  leave(): void {
    if (this.#seats.first.commands.length > 0 && !this.error) this.#step(this.#seats.frame());
    if (!this.error)
      this.#step({ leaves: [{ player: this.id, reason: "left", message: "you left the room" }], close: true });
    this.#onChange();
  }

  get tick(): number {
    return this.#room.tick;
  }

  get viewTick(): number {
    return this.#room.tick - 1 + this.#share;
  }

  get confirmed(): Confirmed {
    return { tick: this.tick, shared: this.documents.shared, entities: () => entitiesOf(this.#room) };
  }

  get status(): Status {
    return this.error ? "closed" : "connected";
  }
}
