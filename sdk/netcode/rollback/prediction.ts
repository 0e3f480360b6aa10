import { Picture } from "../../rollback/picture.ts";
import type { Frame, FrameInput, Turn } from "../../room/frame.ts";
import type { Room } from "../../room/room.ts";
import type { ConfirmedRoom, Seat } from "./confirmed.ts";
import type { Pace } from "./pace.ts";
import type { Uplink } from "./uplink.ts";

/** How fast a picture that the prediction window has held back follows the clock again. */
const CATCH_UP_RATE = 1.06;
/** The most of the way through a tick that a predicted picture gets. */
const ALMOST = 0.999;

/** The room that runs ahead of the confirmed one on guesses, and its picture. Its methods throw if the game cannot be run. */
export class Prediction {
  readonly picture: Picture;
  /** The tick of the picture. */
  shown = 0;
  /** How far the picture is from the tick before to that one. */
  share = 1;
  /** Only the confirmed room is drawn. */
  off = false;
  readonly #seat: Seat;
  readonly #confirmed: ConfirmedRoom;
  readonly #uplink: Uplink;
  readonly #room: Room;
  /** The confirmed room's version, as of the last copy. */
  #copied = -1;
  /** The last tick of this run in which the room restarted. */
  #restartedAt = 0;

  constructor(seat: Seat, confirmed: ConfirmedRoom, uplink: Uplink) {
    this.#seat = seat;
    this.#confirmed = confirmed;
    this.#uplink = uplink;
    this.#room = confirmed.open();
    this.picture = new Picture(this.#room.schema, this.#room.config.tickHz, seat.telemetry);
  }

  /** The predicted room, or the confirmed one if that has changed since the last frame. */
  get newest(): Room {
    return !this.off && this.#copied === this.#confirmed.version ? this.#room : this.#confirmed.room;
  }

  showConfirmed(): void {
    const { room } = this.#confirmed;
    this.picture.show(room, this.#seat.welcome.player, true);
    this.picture.aim(1, 0);
    this.shown = room.tick;
    this.share = 1;
  }

  /** Runs the room up to the tick that a time is in, from the confirmed room if that has changed. */
  advance(wanted: number, elapsed: number, pace: Pace): void {
    const { effects, telemetry, welcome } = this.#seat;
    const { room: confirmed, version } = this.#confirmed;
    const [room, base] = [this.#room, confirmed.tick];
    const limit = base + confirmed.config.rollback.maxPrediction + ALMOST;
    if (wanted > limit) telemetry.framesStarved++;
    const goal = Math.min(wanted, limit);
    const was = this.shown + Math.min(this.share, ALMOST);
    const reach = Math.max(was + CATCH_UP_RATE * pace.ticks(elapsed), goal - pace.large);
    const at = Math.min(Math.max(was, base, Math.min(goal, reach)), limit);
    const target = Math.floor(at);
    if (this.#copied !== version) {
      room.copyFrom(confirmed);
      this.#copied = version;
      this.#restartedAt = 0;
      telemetry.rollbacks++;
      effects.beginRun();
      if (this.shown >= base) {
        this.#runTo(Math.min(this.shown, target));
        this.picture.correct(room, welcome.player);
      }
    }
    for (let tick = Math.max(this.shown + 1, target - 1, base); tick <= target; tick++) {
      this.#runTo(tick);
      this.picture.show(room, welcome.player, this.#restartedAt === tick);
    }
    effects.endRun();
    this.shown = target;
    this.share = at - target;
    telemetry.ticksAhead = target - base;
    this.picture.aim(this.share, elapsed);
  }

  /** Steps the room up to a tick, or until it closes. */
  #runTo(last: number): void {
    for (let tick = this.#room.tick + 1; tick <= last; tick++) {
      const { events } = this.#room.step(this.#guess(tick));
      if (events.some(({ type }) => type === "$restart")) this.#restartedAt = tick;
      this.#seat.effects.guess(tick, events);
    }
  }

  /** Each other player does what they last did, and nobody comes or goes. */
  #guess(tick: number): Frame {
    const { log, welcome } = this.#seat;
    const base = this.#confirmed.room.tick;
    const last = log.at(base)?.frame.turns;
    const turns = this.#room.players.map(({ id, away, inputs }): Turn => {
      const own = id === welcome.player ? this.#uplink : undefined;
      const input: FrameInput | undefined =
        own?.inputAt(tick) ?? last?.find(({ player }) => player === id)?.inputs?.[0];
      const commands = own?.commands.filter((command) => Math.max(command.tick, base + 1) === tick);
      return { player: id, away, inputs: [{ ...input, seq: inputs + 1 }], commands };
    });
    return { predicted: true, turns };
  }
}
