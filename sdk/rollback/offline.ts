import type { News } from "../client/events.ts";
import type { Confirmed, Model } from "../client/model.ts";
import type { PredictionStatus } from "../client/predict.ts";
import type { Entity } from "../field/entity.ts";
import type { Schema } from "../field/schema.ts";
import { SECOND } from "../link/time.ts";
import { type Player, shotId } from "../netcode/authority/authority.ts";
import { LONGEST_FRAME } from "../netcode/authority/pace.ts";
import { checkLaunch, type Launch } from "../netcode/authority/shots.ts";
import { Telemetry } from "../netcode/authority/telemetry.ts";
import { encodeCommand } from "../netcode/command.ts";
import type { Frame } from "../room/frame.ts";
import type { GameSource } from "../room/game.ts";
import { Room } from "../room/room.ts";
import { SessionError } from "../seats/protocol.ts";
import type { Status } from "../session/session.ts";
import type { World } from "../sim/collide.ts";
import type { Input } from "../sim/input.ts";
import { encode } from "../value/encode.ts";
import { readMessage } from "../value/revive.ts";
import { standardControls } from "./gamepads.ts";
import type { OfflineOptions } from "./options.ts";
import { entitiesOf, Picture } from "./picture.ts";
import { Roster } from "./roster.ts";
import { LocalSeats } from "./seats.ts";

/** A room in the page, whose every tick is final. It runs only during frames. */
export class Offline implements Model {
  readonly id: string;
  readonly room = { id: "offline", code: "" };
  readonly spectator = false;
  readonly tickHz: number;
  readonly schema: Schema;
  readonly telemetry = new Telemetry();
  error: SessionError | undefined;

  readonly #room: Room;
  readonly #seats: LocalSeats;
  readonly #picture: Picture;
  readonly #roster = new Roster();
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
      ...this.room,
      seed: seed ?? Math.floor(Math.random() * Number.MAX_SAFE_INTEGER),
      options: options === undefined ? undefined : encode(options, Infinity),
    };
    this.#room = new Room(game, header, console.log);
    this.tickHz = this.#room.config.tickHz;
    this.schema = this.#room.schema;
    this.#picture = new Picture(this.schema, this.tickHz, this.telemetry);
    this.#seats = new LocalSeats(this.schema, name, gamepads ?? standardControls);
    this.id = this.#seats.first.id;
    this.#step(this.#seats.takeArrivals());
    if (this.error) throw this.error;
    this.#roster.capture(this.#room, this.id);
    this.#picture.aim(this.#share, 0);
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
    this.#picture.aim(this.#share, waited);
    this.telemetry.frames++;
    this.telemetry.inputsSent = this.telemetry.inputsApplied = this.#seats.first.seq;
    if (this.error) this.#onChange();
    return this.#room.tick - before;
  }

  #step(frame: Frame): void {
    const { tick, events, leaves, faults } = this.#room.step(frame);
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
    this.#picture.show(this.#room, this.id, restarted);
    for (const { player, reason, message = "" } of leaves) {
      if (player === this.id) this.#close(reason, message);
      else this.#seats.release(player);
    }
  }

  #close(code: string, message: string): void {
    this.error = new SessionError(code, message);
    this.#news.push({ type: "$status", data: { status: "closed", code, message }, tick: 0 });
  }

  takeNews(): News[] {
    return [...this.#roster.capture(this.#room, this.id), ...this.#news.splice(0)];
  }

  watch(onChange: () => void): void {
    this.#onChange = onChange;
  }

  entities(): Entity[] {
    return this.#picture.drawn;
  }

  me(): Entity | undefined {
    return this.#picture.me;
  }

  /** The game's own launch is drawn as soon as a prediction would be, so there is only its id to give. */
  predictProjectile(launch: Launch): string {
    checkLaunch(launch);
    return shotId(this.id, false, this.#seats.first.seq + 1, this.#foretold++);
  }

  send(name: string, data: unknown, projectiles: readonly Launch[]): string[] {
    for (const launch of projectiles) checkLaunch(launch);
    this.#seats.first.commands.push({ name, data: encodeCommand(name, data) });
    const number = ++this.#commands;
    return projectiles.map((_, index) => shotId(this.id, true, number, index));
  }

  /** The room is here, so its own world is the one. */
  setWorld(): void {}

  leave(): void {
    if (this.#seats.first.commands.length > 0 && !this.error) this.#step(this.#seats.frame());
    if (!this.error)
      this.#step({ leaves: [{ player: this.id, reason: "left", message: "you left the room" }], close: true });
    this.#onChange();
  }

  get players(): readonly Player[] {
    return this.#roster.players;
  }

  get shared(): unknown {
    return this.#roster.documents.shared;
  }

  get private(): unknown {
    return this.#roster.documents.private;
  }

  get tick(): number {
    return this.#room.tick;
  }

  get viewTick(): number {
    return this.#room.tick - 1 + this.#share;
  }

  get confirmed(): Confirmed {
    return { tick: this.tick, shared: this.shared, entities: () => entitiesOf(this.#room) };
  }

  get world(): World {
    return this.#room.world;
  }

  get prediction(): PredictionStatus {
    const active = this.me() !== undefined;
    return { active, reason: active ? undefined : "no_body", world: this.world.hash, roomWorld: this.world.hash };
  }

  get status(): Status {
    return this.error ? "closed" : "connected";
  }
}
