import type { Entity } from "../../field/entity.ts";
import type { Values } from "../../field/field.ts";
import { Schema } from "../../field/schema.ts";
import type { Input } from "../../sim/input.ts";
import { createTopdown } from "../../sim/settled.ts";
import { following, Reader } from "../../wire/reader.ts";
import { APPLIED_BITS, MAX_UNAPPLIED, NO_RULES, type Rules, type View, type Welcome } from "./authority.ts";
import { Courier } from "./courier.ts";
import { readHeader, readRecords } from "./decode.ts";
import { wordsOf } from "./inputcodec.ts";
import { Mirror, newest, type Remote } from "./mirror.ts";
import { Pace } from "./pace.ts";
import { Prediction } from "./prediction.ts";
import { checkLaunch, type Launch, Shots } from "./shots.ts";
import type { Telemetry } from "./telemetry.ts";
import { Timeline } from "./timeline.ts";
import type { WorldCopy } from "./worlds.ts";

/** A server that has applied no input for this long is out of reach, and more would only be shed. */
const MAX_WAITING_SECONDS = 2;

/** The part of a client that begins with the welcome: inputs up, states down, and the picture. */
export class Play {
  readonly welcome: Welcome;
  readonly schema: Schema;
  readonly mirror: Mirror;
  readonly timeline: Timeline;
  readonly own: Prediction;
  readonly courier: Courier;
  readonly shots: Shots;
  readonly copy: WorldCopy;
  rules = NO_RULES;
  /** How many have been sent, over all of the seat's links. */
  commands: number;
  /** The entities of the last frame, and the own body among them. */
  drawn: Entity[] = [];
  me: Entity | undefined;

  readonly #telemetry: Telemetry;
  readonly #pace: Pace;
  #fetching = false;
  /** The newest tick whose word on the inputs was taken. */
  #ackTick = 0;
  /** And on the body. */
  #bodyTick = 0;
  /** Buttons, since the last input. */
  #held = 0;
  /** Of the last frame. */
  #seen: View | undefined;
  /** The input at which it drew the own body. */
  #drawnSeq = 0;

  /** Throws if the welcome names fields or axes that no room would take. */
  constructor(welcome: Welcome, telemetry: Telemetry, copy: WorldCopy) {
    const { player, fields, axes, tickHz, seq } = welcome;
    this.welcome = welcome;
    this.copy = copy;
    this.commands = welcome.commands;
    this.schema = new Schema(fields, axes);
    this.mirror = new Mirror(welcome, this.schema);
    this.timeline = new Timeline(tickHz);
    this.own = new Prediction(this.schema, tickHz, seq);
    this.courier = new Courier(seq);
    this.shots = new Shots(player, this.mirror, this.timeline, telemetry);
    this.#telemetry = telemetry;
    this.#pace = new Pace(tickHz);
  }

  /** Takes a round's rules. It rejects if they name a preset that this client lacks, or cannot fetch. */
  async adopt(rules: Rules): Promise<void> {
    const { preset, params } = rules;
    this.rules = rules;
    this.copy.follow(rules.world);
    const atHand = preset === "topdown" && !params.turnStick;
    this.own.movement.preset = atHand ? createTopdown(params) : undefined;
    this.#fetching = preset !== "" && !atHand;
    this.enterWorld();
    if (!this.#fetching) return;
    // The presets that collide are an eighth of the SDK, so only a room that has one fetches them.
    const { createPreset } = await import("../../sim/preset.ts");
    if (this.rules !== rules) return;
    this.own.movement.preset = createPreset(preset, params);
    this.#fetching = false;
    this.enterWorld();
  }

  /** Says that the round's world, or the code that moves in it, is on its way. */
  loading(): boolean {
    return this.#fetching || this.copy.arriving;
  }

  /** Moves the prediction into the client's world, which has changed. */
  enterWorld(): void {
    const { world, roomHash } = this.copy;
    this.own.movement.enter(world);
    this.own.otherWorld = this.#fetching || (world.hash !== roomHash && this.own.movement.usesWorld());
    this.own.stale = true;
  }

  /** Brings the own body up to date with what has arrived. Each frame starts with it. */
  replay(): void {
    const outcome = this.own.replay();
    if (outcome?.corrected) this.#telemetry.corrections++;
    if (outcome?.snapped && this.me) this.#telemetry.snaps++;
  }

  /** Draws a projectile that the game will launch for the next input, and returns the id that the launch will get. */
  predict(launch: Launch): string {
    if (this.welcome.spectator) throw new RangeError("a spectator launches nothing");
    checkLaunch(launch);
    const number = this.own.sent + 1;
    return this.shots.predict(launch, { command: false, number, index: this.shots.countFor(number) });
  }

  /** Makes the inputs that are due, and returns how many. */
  makeInputs(elapsed: number, controls: Partial<Input>): number {
    const { own, welcome, schema } = this;
    if (welcome.spectator) return 0;
    const input = schema.cleanInput(controls);
    this.#held |= input.buttons;
    const room = Math.min(MAX_UNAPPLIED, MAX_WAITING_SECONDS * welcome.tickHz) - own.pending.length;
    const made = Math.min(this.#pace.due(elapsed, own.sent), room);
    for (let i = 0; i < made; i++) {
      const next = { ...input, buttons: input.buttons | this.#held };
      this.#held = 0;
      const view = next.buttons & this.rules.rewound ? this.viewAfter(own.sent + 1) : undefined;
      this.courier.push(wordsOf(next, schema.axes), view);
      own.push(next);
    }
    if (made === room && own.pending.length > made) own.stand();
    this.#telemetry.inputsSent += made;
    return made;
  }

  /** What the last frame showed, for something that follows an input. */
  viewAfter(seq: number): View | undefined {
    return this.#seen && { ...this.#seen, own: this.own.active() ? seq - this.#drawnSeq : 0 };
  }

  /** Takes a state packet, and says whether it could be used. */
  takeState(now: number, payload: Uint8Array): boolean {
    const { own, timeline } = this;
    const r = new Reader(payload);
    const header = readHeader(r, timeline.newest());
    const { tick } = header;
    const records = readRecords(r, tick, this.mirror);
    const applied = following(header.applied, APPLIED_BITS, own.applied);
    if (!r.done() || tick <= 0 || (tick > this.#ackTick && applied > own.sent)) {
      this.#telemetry.badPackets++;
      return false;
    }
    if (!this.mirror.apply(records)) return false;
    if (timeline.add(now, tick, header.complete)) this.#telemetry.states++;
    if (tick > this.#ackTick) {
      this.#ackTick = tick;
      this.#telemetry.inputsApplied += applied - own.applied;
      this.courier.serverHas(applied);
      own.acknowledge(applied);
      if (header.stance) own.setStance(header.stance);
      this.#pace.report(applied, header.slack);
      this.shots.judgeInputs(header, applied);
    }
    if (header.fresh && tick === this.#ackTick && tick > this.#bodyTick) {
      this.#bodyTick = tick;
      const body = this.mirror.body();
      if (body) own.compare(body);
      else own.body = undefined;
    }
    return true;
  }

  draw(now: number, elapsed: number, roundTrip: number): void {
    const { mirror, timeline } = this;
    const telemetry = this.#telemetry;
    telemetry.frames++;
    if (!timeline.advance(now, elapsed, roundTrip)) telemetry.framesStarved++;
    telemetry.jitterMs = timeline.clock.jitter;
    telemetry.viewDelayMs = timeline.delay;
    this.#seen = timeline.view();
    this.#drawnSeq = this.own.sent - 1 + this.#pace.phase;
    this.shots.advance(elapsed, roundTrip);
    this.drawn = [];
    this.me = undefined;
    const body = mirror.body();
    for (const { entity: e } of mirror.slots) {
      if (!e || e.shadowed) continue;
      const entity = this.schema.entityOf(e.id, e.parts, this.#drawEntity(e, elapsed));
      this.drawn.push(entity);
      if (e === body) this.me = entity;
    }
    this.shots.drawPredicted(this.drawn);
  }

  #drawEntity(e: Remote, elapsed: number): Values {
    if (e.parts.t0 > 0) return this.shots.draw(e);
    if (e === this.own.body && this.own.active()) return this.own.draw(newest(e), this.#pace.phase, elapsed);
    return this.timeline.draw(e, this.schema.fields);
  }
}
